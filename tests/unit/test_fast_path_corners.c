/* The fast path against plain stepping, on programs that go to its limits. */
#include "sim/compiler.h"
#include "sim/fast/slot.h"
#include "tests/unit/support/pair.h"
#include "tests/unit/support/same_state.h"
#include "tests/unit/support/suite.h"

#define ARMV7 "-march=armv7ve+simd -mfloat-abi=softfp"

/* Each loops for ever. The padding puts all of it in the half that may be hand-written. */
static const char *const loops[] = {
    /* A jump to the address in lr is no call. */
    "1: adr r3, 2f; mov lr, pc; bx r3; 2: b 1b",
    "1: mov lr, pc; ldr pc, 3f; 2: b 1b; 3: .word 2b",
    /* The longest blocks, of the instructions that take most slots or fewest. */
    "1: .rept 300; stmia r10, {r0-r9,r11,r12,lr,pc}; ldmia r10, {r0-r9,r11,r12}; .endr; b 1b",
    "1: .rept 300; cmp r0, r0; stmiaeq r10!, {r0-r9}; ldmdbeq r10!, {r0-r9}; .endr; b 1b",
    "1: .rept 300; b .+4; .endr; b 1b",
    "1: add r0, #1; .rept 100; tst r0, #64; .rept 6; strne r0, [r10]; .endr; .endr; b 1b",
    "1: .set at, 0; .rept 60; str r0, [sp, #at]; ldr r1, [sp, #at]; .set at, at+4; .endr; b 1b",
    /* A switch with more cases than are read ahead. */
    "1: add r0, #1; ubfx r1, r0, #0, #9; eor r1, #255; add pc, pc, r1, lsl #2; nop;"
    ".rept 512; b 1b; .endr",
    /* A switch that returns. */
    "1: bl 2f; 3: b 1b; 2: add r0, #1; and r1, r0, #1; ldr pc, [pc, r1, lsl #2]; nop;"
    ".word 3b, 2b",
    /* Calls that never return, calls that return past their caller, and a longjmp. */
    "1: bl 1b",
    "1: bl 2f; b 1b; 2: push {r4, lr}; bl 3f; pop {r4, pc}; 3: add r0, #1; tst r0, #31; bxne lr;"
    "pop {r4, pc}",
    "mov r4, sp; adr r5, 1f; 1: mov r0, #40; bl 2f; 2: push {r4, lr}; subs r0, #1; blne 2b;"
    "mov sp, r4; bx r5",
    /* A routine that usually returns, but sometimes skips an instruction of its caller. */
    "1: bl 2f; add r1, #1; b 1b; 2: add r0, #1; tst r0, #31; addeq lr, #4; bx lr",
    /* Flags that are owed when a division leaves. */
    "1: add r0, #1; and r1, r0, #15; cmp r0, #0; beq 1b; udiv r2, r0, r1; subs r3, #1;"
    "sdiv r2, r0, r1; bne 1b",
    /* FPSCR changes between runs of one trace. */
    "vmov.f32 s0, #3.0; 1: add r0, #1; vmov s1, r0; vcvt.f32.s32 s1, s1; vdiv.f32 s2, s1, s0;"
    "vmla.f32 s3, s2, s2; vcmp.f32 s2, s3; vmrs APSR_nzcv, fpscr; tst r0, #63; bne 1b;"
    "lsl r1, r0, #16; and r1, #0x3c00000; vmsr fpscr, r1; b 1b",
    /* A call by register that now and then goes elsewhere. */
    "1: add r0, #1; tst r0, #31; adrne r3, 2f; adreq r3, 3f; blx r3; b 1b; 2: add r1, #1; 3: bx lr",
    /* A stub that moves its base, and sometimes returns. */
    "adr r1, 3f; adr r2, 4f; stm r10, {r1, r2}; 1: bl 2f; 4: b 1b; 2: add r0, #1; and r12, r0, #4;"
    "add r12, r10; sub r12, #8; ldr pc, [r12, #8]!; 3: bx lr",
};

static Pair *start(unsigned mix, const char *loop)
{
    g_autofree char *source = g_strdup_printf(
        "0: .irp n, 0,1,2,3,4,5,6,7,8,9,11,12; mov r\\n, #0; .endr; movw r10, #0; movt r10, #8\n"
        "%s\n.space .-0b",
        loop);
    return pair_assemble(mix, ARMV7, source);
}

START_TEST(corners_run_alike)
{
    g_autoptr(Pair) pair = start(_i % 2 ? WITH_HAND : 0, loops[_i / 2]);
    for (uint64_t count = 1; count < 400; count++) {
        pair_run_slice(pair, count);
        pair_run(pair, count + 250);
    }
    ck_assert_int_eq(pair->machines[FAST]->stop.reason, STOP_NONE);
}
END_TEST

/* The store is in a trace by the time that it reaches the code. */
START_TEST(a_trace_overwrites_itself)
{
    g_autoptr(Pair) pair =
        start(WITH_WRITABLE_CODE | (_i ? WITH_HAND : 0),
              "adr r4, 2f; ldr r5, 2f; 1: add r0, #1; tst r0, #63; moveq r6, r4; movne r6, r10;"
              "eoreq r5, #3; str r5, [r6]; bl 2f; b 1b; 2: add r1, #1; bx lr");
    pair_run(pair, 100000);
    ck_assert_int_eq(pair->machines[FAST]->stop.reason, STOP_NONE);
}
END_TEST

/* The routine saves r4 and fails to restore it, after a loop that writes it in two places. */
START_TEST(a_write_in_a_trace_is_blamed_alike)
{
    g_autofree char *source = g_strdup_printf(
        "1: bl 2f; b 1b; 2: push {r4, lr}; mov r0, #200; 3: tst r0, #%d; b%s 4f; mov r4, #1; b 5f;"
        "4: mov r4, #2; 5: sub r0, #1; cmp r0, #%d; bne 3b; pop {r1, pc}; .space .-1b",
        _i & 1 ? 1 : 7, _i & 2 ? "eq" : "ne", _i / 4);
    g_autoptr(Pair) pair = pair_assemble(WITH_HAND, ARMV7, source);
    pair_run(pair, 5000);
    ck_assert_uint_gt(pair->machines[FAST]->log.count, 0);
}
END_TEST

/* The load vouches for the store, and both are unaligned by the time that they reach the code. */
START_TEST(an_unaligned_load_lets_no_store_through)
{
    g_autoptr(Pair) pair =
        start(WITH_UNALIGNED, "add r11, r10, #1; 1: ldr r1, [r11]; add r1, #1; str r1, [r11];"
                              "add r0, #1; cmp r0, #200; bne 1b; adr r11, 1b + 1; b 1b");
    pair_run(pair, 5000);
    ck_assert_int_ne(pair->machines[FAST]->stop.reason, STOP_NONE);
}
END_TEST

/* The call is the last hand-written instruction, so it returns to code that is not checked. */
START_TEST(a_call_returns_to_compiled_code)
{
    g_autoptr(Pair) pair =
        pair_assemble(WITH_HAND, ARMV7, "1: nop; nop; nop; bl 2f; bl 2f; b 1b; 2: nop; bx lr");
    for (uint64_t count = 300; count < 400; count++) {
        pair_run_slice(pair, count);
        assert_same_state(pair->machines[STEPPED], pair->machines[FAST]);
    }
    ck_assert_int_eq(pair->machines[FAST]->stop.reason, STOP_NONE);
}
END_TEST

/* It is full under a call, whose frame must not return into slots that are used again. */
START_TEST(a_full_cache_is_emptied)
{
    g_autoptr(Pair) pair =
        pair_assemble(0, ARMV7,
                      "movw r10, #0; movt r10, #8; 1: bl 2f; add r0, #1; b 1b;"
                      "2: .rept 45000; stm r10, {r0-r9,r11,r12}; add r1, r0; .endr; bx lr");
    const Machine *fast = pair->machines[FAST];
    unsigned emptied = 0;
    for (uint32_t slice = 0, most = 0; slice < 400; slice++) {
        pair_run_slice(pair, 5000);
        emptied += fast->cache->slot_count < most;
        most = fast->cache->slot_count;
    }
    ck_assert_uint_gt(emptied, 0);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, corners_run_alike, 0, 2 * COUNT_OF(loops));
    tcase_add_loop_test(tests, a_trace_overwrites_itself, 0, 2);
    tcase_add_loop_test(tests, a_write_in_a_trace_is_blamed_alike, 0, 8);
    tcase_add_test(tests, an_unaligned_load_lets_no_store_through);
    tcase_add_test(tests, a_call_returns_to_compiled_code);
    tcase_add_test(tests, a_full_cache_is_emptied);
}

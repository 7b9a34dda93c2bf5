/* The shadow call stack: growing, staying bounded, and finding its place again. */
#include "sim/call_stack.h"
#include "tests/unit/support/suite.h"

enum { TOP = 0x7000000, MILLION = 1000000, DEPTH = 200000 };

static CallStack stack;

static void set_up(void)
{
    ck_assert(call_stack_init(&stack, DEPTH));
}

static void tear_down(void)
{
    call_stack_release(&stack);
}

static Frame *call(uint32_t return_address, uint32_t sp)
{
    Frame *frame = call_stack_push(&stack);
    *frame = (Frame){.return_address = return_address, .sp = sp};
    return frame;
}

START_TEST(growing_keeps_every_frame_and_its_vfp_registers)
{
    call_stack_vfp(&stack, call(1, TOP - 8))[7] = 42;
    for (uint32_t depth = 2; depth <= 100000; depth++)
        call(depth, TOP - 8 * depth);
    call_stack_vfp(&stack, stack.top)[7] = 43;
    uint32_t intact = 0;
    for (uint32_t depth = 1; depth <= call_stack_depth(&stack); depth++)
        intact += stack.frames[depth].return_address == depth;
    ck_assert_uint_eq(intact, 100000);
    ck_assert_uint_eq(call_stack_vfp(&stack, &stack.frames[1])[7], 42);
    ck_assert(!stack.lossy);
}

START_TEST(a_loop_of_calls_stays_small_and_keeps_the_real_frames)
{
    for (uint32_t depth = 1; depth <= 100; depth++)
        call(depth, TOP - 8 * depth);
    for (uint32_t i = 0; i < MILLION; i++)
        call(MILLION + i, TOP - 1000);
    ck_assert(stack.lossy);
    ck_assert_uint_lt(call_stack_depth(&stack), DEPTH);
    ck_assert_uint_eq(stack.top->return_address, 2 * MILLION - 1);
    ck_assert_ptr_eq(call_stack_find_outer(&stack, 100, TOP - 800), &stack.frames[100]);
}

START_TEST(recursion_past_the_bound_keeps_both_ends)
{
    uint32_t calls = 0;
    while (!stack.lossy && calls++ < MILLION)
        call(calls, TOP - 4 * calls);
    ck_assert(stack.lossy);
    ck_assert_uint_gt(calls, DEPTH);
    ck_assert(stack.frames[1].flags & FRAME_UNCHECKED);
    ck_assert_uint_eq(stack.frames[1].return_address, 1);
    ck_assert_uint_eq(stack.top[-1000].return_address, calls - 1000);
}

START_TEST(an_outer_frame_must_match_in_address_and_sp)
{
    call(0x100, TOP);
    call(0x200, TOP - 8);
    call(0x200, TOP - 16);
    call(0x300, TOP - 16);
    ck_assert_ptr_eq(call_stack_find_outer(&stack, 0x200, TOP - 8), &stack.frames[2]);
    ck_assert_ptr_eq(call_stack_find_outer(&stack, 0x200, TOP - 16), &stack.frames[3]);
    ck_assert_ptr_null(call_stack_find_outer(&stack, 0x100, TOP - 8));
    ck_assert_ptr_null(call_stack_find_outer(&stack, 0x400, TOP));
}

START_TEST(unwinding_stops_at_sp_and_spares_the_root)
{
    call(0x100, TOP);
    call(0x200, TOP - 8);
    call(0x300, TOP - 16);
    call_stack_unwind(&stack, TOP - 8);
    ck_assert_uint_eq(stack.top->return_address, 0x100);
    call_stack_unwind(&stack, UINT32_MAX);
    ck_assert_uint_eq(call_stack_depth(&stack), 0);
}

START_TEST(a_call_is_found_from_its_return_address)
{
    ck_assert_uint_eq(frame_call(&(Frame){.return_address = 0x107, .call_size = 2}), 0x104);
    ck_assert_uint_eq(frame_call(&(Frame){.return_address = 0x108, .call = 0x80}), 0x80);
}

void add_tests(TCase *tests)
{
    tcase_add_checked_fixture(tests, set_up, tear_down);
    tcase_add_test(tests, growing_keeps_every_frame_and_its_vfp_registers);
    tcase_add_test(tests, a_loop_of_calls_stays_small_and_keeps_the_real_frames);
    tcase_add_test(tests, recursion_past_the_bound_keeps_both_ends);
    tcase_add_test(tests, an_outer_frame_must_match_in_address_and_sp);
    tcase_add_test(tests, unwinding_stops_at_sp_and_spares_the_root);
    tcase_add_test(tests, a_call_is_found_from_its_return_address);
}

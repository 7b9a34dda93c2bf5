/* The fast path against plain stepping, on random programs that branch, call, fault and warn,
 * and with a debugger that interferes. */
#include "sim/compiler.h"
#include "tests/unit/support/pair.h"
#include "tests/unit/support/suite.h"

enum { CODE_SIZE = 0x400, SLICES = 300 };

/* `fixed`, with random bits under `free`, and how often to choose it. */
typedef struct Template {
    uint32_t fixed, free;
    int weight;
} Template;

static const Template a32[] = {
    {0x02000000, 0x01f771ff, 20}, /* data processing, immediate */
    {0x00000000, 0x01f77007, 15}, /* register */
    {0x00000000, 0x01f77fe7, 10}, /* shifted */
    {0x00000010, 0x01ffff6f, 3},  /* shifted by a register */
    {0x03500000, 0x00070003, 8},  /* cmp */
    {0x03000000, 0x004f7fff, 4},  /* movw, movt */
    {0x00000090, 0x00f77707, 3},  /* multiply */
    {0x040a0000, 0x01f0703c, 8},  /* load or store at r10 */
    {0x070a0000, 0x00d07187, 3},  /* with a register offset */
    {0x004a0090, 0x01b0606e, 4},  /* halfwords and doublewords */
    {0x058d0000, 0x0010f01c, 10}, /* above sp */
    {0x050b0000, 0x00907018, 4},  /* about fp */
    {0x059f0000, 0x0000703c, 3},  /* literal */
    {0x080a0000, 0x01b000ff, 2},  /* ldm, stm */
    {0x092d4000, 0x00000038, 5},  /* push with lr */
    {0x08bd8000, 0x00000038, 4},  /* pop with pc */
    {0x08bd0010, 0x00004028, 2},  /* pop */
    {0x052d0004, 0x0000e008, 2},  /* push one */
    {0x049d0004, 0x0000f008, 2},  /* pop one */
    {0x024dd000, 0x0000001c, 3},  /* sub sp */
    {0x028dd000, 0x0000001c, 3},  /* add sp */
    {0x01a0b00d, 0, 1},           /* mov fp, sp */
    {0x01a0d00b, 0, 1},           /* mov sp, fp */
    {0x01a0e00f, 0, 2},           /* mov lr, pc */
    {0x028fe000, 0x0000000c, 1},  /* adr lr */
    {0x008ff100, 0x00000007, 1},  /* add pc, pc, rm, lsl #2 */
    {0x079ff100, 0x00000007, 1},  /* ldr pc, [pc, rm, lsl #2] */
    {0x028f0000, 0x0000703c, 2},  /* adr */
    {0x012fff1e, 0, 5},           /* bx lr */
    {0x012fff10, 0x00000027, 2},  /* bx, blx */
    {0x0a000000, 0x0100001f, 8},  /* b, bl forwards */
    {0x0bffffe0, 0x0000001f, 3},  /* bl backwards */
    {0x0afffff0, 0x0000000f, 6},  /* b backwards */
    {0x0e000a00, 0x003331e3, 14}, /* VFP, on few registers */
    {0x0eb00a00, 0x0007310f, 4},  /* vmov immediate */
    {0x0e000a00, 0x00bff1cf, 4},  /* VFP */
    {0x0d8a0a00, 0x0010f107, 2},  /* vldr, vstr */
    {0x0caa0a00, 0x0010f107, 2},  /* vldm, vstm */
    {0x0d2a0b00, 0x0010f007, 1},  /* downwards */
    {0x0ef1fa10, 0, 2},           /* vmrs */
    {0x0eb40a40, 0x0001f187, 2},  /* vcmp */
    {0x0d2d8b02, 0, 1},           /* vpush */
    {0x0cbd8b02, 0, 1},           /* vpop */
    {0x0320f000, 0, 3},           /* nop */
    {0x010f0000, 0x00007000, 1},  /* mrs */
    {0x0128f000, 0x00040007, 1},  /* msr */
    {0x019a0f9f, 0x00007000, 1},  /* ldrex */
    {0x018a0f90, 0x00003003, 1},  /* strex */
    {0x01060090, 0x00403003, 1},  /* swp */
    {0x04860000, 0x0130703c, 4},  /* load or store at r6 */
    {0x08860000, 0x0030003f, 1},  /* ldm, stm */
    {0xf2000000, 0x01367f56, 5},  /* NEON, on few registers */
    {0xf2800000, 0x013f7f56, 3},  /* long, narrow and immediate */
    {0xf40a000d, 0x00a03ff2, 3},  /* vld, vst */
    {0xf40a0000, 0x00a03fc7, 1},  /* moved by a register */
    {0, 0x0fffffff, 4},
};

static const Template t32[] = {
    {0x0000, 0x3fff, 25},         /* shifts, add, sub, mov, cmp */
    {0x4000, 0x03ff, 12},         /* two registers */
    {0x4400, 0x03ff, 3},          /* high registers */
    {0x4800, 0x070f, 2},          /* literal */
    {0x6038, 0x19c7, 8},          /* load or store at r7 */
    {0x9000, 0x0f07, 8},          /* above sp */
    {0xb000, 0x0087, 4},          /* add, sub sp */
    {0xb500, 0x0038, 5},          /* push */
    {0xbd00, 0x0038, 4},          /* pop */
    {0xb100, 0x087f, 3},          /* cbz, cbnz */
    {0xbf00, 0x00ff, 8},          /* it */
    {0x4770, 0, 4},               /* bx lr */
    {0xd000, 0x0f0f, 5},          /* conditional branch forwards */
    {0xd0f0, 0x0f0f, 5},          /* backwards */
    {0xe000, 0x001f, 2},          /* b */
    {0xf000f800, 0x0000003f, 4},  /* bl forwards */
    {0xf7ffffc0, 0x0000003f, 3},  /* bl backwards */
    {0xe8dff000, 0x00000017, 1},  /* tbb, tbh */
    {0xf0000000, 0x07f777ff, 10}, /* data processing, immediate */
    {0xea000000, 0x01f777f7, 8},  /* shifted */
    {0xf8070000, 0x01f07f3c, 4},  /* load or store at r7 */
    {0xbf00, 0, 3},               /* nop */
    {0xf8460900, 0x0010763c, 4},  /* load or store at r6 */
    {0xf3ef8000, 0x00000719, 1},  /* mrs */
    {0xf3808800, 0x0007001d, 1},  /* msr */
    {0xf000e800, 0x0000003e, 1},  /* blx */
    {0xee000a00, 0x003331e3, 5},  /* VFP */
    {0xef000000, 0x10367f56, 3},  /* NEON */
    {0xf907000d, 0x00a03ff2, 2},  /* vld, vst */
    {0xe8000000, 0x17ffffff, 4},
};

static uint32_t choose(GRand *random, const Template *templates, size_t count)
{
    for (;;) {
        const Template *template = &templates[g_rand_int_range(random, 0, (int)count)];
        if (g_rand_int_range(random, 0, 25) < template->weight)
            return template->fixed | (g_rand_int(random) & template->free);
    }
}

static void write_program(GRand *random, bool thumb, uint16_t *code)
{
    for (size_t i = 0; i + 1 < CODE_SIZE / 2;) {
        if (thumb) {
            uint32_t encoding = choose(random, t32, COUNT_OF(t32));
            if (encoding >> 16)
                code[i++] = encoding >> 16;
            code[i++] = encoding;
        } else {
            uint32_t encoding = choose(random, a32, COUNT_OF(a32));
            bool conditional = g_rand_int_range(random, 0, 10) < ((encoding >> 25) == 5 ? 7 : 2);
            encoding |= (uint32_t)(conditional ? g_rand_int_range(random, 0, 14) : COND_AL) << 28;
            code[i++] = encoding;
            code[i++] = encoding >> 16;
        }
    }
}

static void restart(Machine *m, unsigned mix, uint32_t seed)
{
    bool thumb = mix & WITH_THUMB;
    uint32_t entry = CODE + (seed >> 16) % (CODE_SIZE / 4) * 4;
    for (unsigned i = 0; i < REG_SP; i++)
        m->cpu.r[i] = (seed >> i & 7) * 4;
    m->cpu.r[6] = mix & WITH_WRITABLE_CODE ? entry : STACK - 0x20;
    m->cpu.r[7] = m->cpu.r[10] = DATA + 0x800;
    m->cpu.fpscr = seed & 0x10 /* Inexact */;
    for (unsigned i = 0; i < 8; i++)
        m->cpu.s[i] = 0x3fc00000 + (seed >> i & 0xfffff);
    m->cpu.r[REG_FP] = STACK + 0x808;
    machine_start(m, CODE | thumb, STACK + 0x800);
    machine_call(m, entry | thumb, CODE | thumb, 0);
}

START_TEST(random_programs_run_alike)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(_i);
    for (int program = 0; program < 6; program++) {
        uint16_t code[CODE_SIZE / 2] = {0};
        write_program(random, _i & WITH_THUMB, code);
        g_autoptr(Pair) pair = pair_create(_i, code, CODE_SIZE);
        for (int slice = 0; slice < SLICES; slice++) {
            uint32_t seed = g_rand_int(random);
            pair_step_over_point(pair);
            for (int i = STEPPED; i <= FAST; i++) {
                Machine *m = pair->machines[i];
                if (slice % 4 == 0 || m->stop.reason != STOP_NONE) {
                    mem_poke(&m->memory, CODE, code, _i & WITH_WRITABLE_CODE ? CODE_SIZE : 0);
                    restart(m, _i, seed);
                }
            }
            if (_i & WITH_DEBUGGER)
                pair_interfere(pair, g_rand_int(random));
            pair_run(pair, g_rand_int_range(random, 240, 640));
        }
    }
}
END_TEST

enum {
    NOP = 0x0320f000,
    MOV_R1_1 = 0x03a01001,
    ADD_R1_R0 = 0x00811000,
    STR_R0_AT_R6_POST = 0x04860004,
    B = 0x0a000000,
};

static uint32_t always(uint32_t encoding)
{
    return encoding | (uint32_t)COND_AL << 28;
}

static uint32_t branch_by(int instructions)
{
    return always(B | ((instructions - 2) & 0xffffff));
}

/* They have no slots, so a block that begins with them is entered well past its first address. */
START_TEST(counts_are_exact_among_nops)
{
    uint32_t code[CODE_SIZE / 4];
    for (size_t i = 0; i < COUNT_OF(code); i++)
        code[i] = always(NOP);
    code[COUNT_OF(code) - 1] = branch_by(1 - (int)COUNT_OF(code));
    g_autoptr(Pair) pair = pair_create(0, code, CODE_SIZE);
    for (uint64_t count = 400; count > 0; count--)
        pair_run(pair, count);
}
END_TEST

START_TEST(a_store_replaces_the_next_instruction)
{
    uint32_t code[CODE_SIZE / 4] = {always(STR_R0_AT_R6_POST), always(NOP), branch_by(0)};
    g_autoptr(Pair) pair = pair_create(WITH_WRITABLE_CODE, code, CODE_SIZE);
    for (int i = STEPPED; i <= FAST; i++) {
        pair->machines[i]->cpu.r[0] = always(MOV_R1_1);
        pair->machines[i]->cpu.r[6] = CODE + 4;
    }
    pair_run(pair, 1000);
    ck_assert_uint_eq(pair->machines[FAST]->cpu.r[1], 1);
}
END_TEST

/* The branch that skips `mov lr, pc` leaves lr as that would, so the next one becomes a call. */
START_TEST(a_jump_follows_a_change_to_the_instruction_before_it)
{
    uint32_t code[CODE_SIZE / 4] = {branch_by(2), always(NOP), branch_by(2), always(NOP),
                                    branch_by(-4)};
    g_autoptr(Pair) pair = pair_create(0, code, CODE_SIZE);
    pair_run(pair, 3000);
    for (int i = STEPPED; i <= FAST; i++) {
        mem_poke(&pair->machines[i]->memory, CODE + 4, &(uint32_t){0xe1a0e00f}, 4);
        pair->machines[i]->cpu.r[REG_LR] = CODE + 12;
    }
    pair_run(pair, 3000);
    ck_assert_uint_eq(call_stack_depth(&pair->machines[FAST]->calls), 1000);
}
END_TEST

START_TEST(a_preset_applies_again_after_going_back)
{
    uint32_t code[CODE_SIZE / 4] = {always(NOP), always(ADD_R1_R0), branch_by(-2)};
    g_autoptr(Pair) pair = pair_create(0, code, CODE_SIZE);
    Machine *m = pair->machines[FAST];
    m->progress.preset = (Preset){true, CODE + 4, {42}};
    Snapshot *start = machine_save(m);
    for (int pass = 0; pass < 3; pass++) {
        machine_restore(m, start);
        machine_run(m, 300 * 3);
        ck_assert_uint_eq(m->cpu.r[1], 300 * 42);
        m->memory.decoded_changed = true; /* so that the loop is translated with none pending */
        machine_run(m, 1000);
    }
    snapshot_free(start);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, random_programs_run_alike, 0, pair_seed_count());
    tcase_add_test(tests, counts_are_exact_among_nops);
    tcase_add_test(tests, a_store_replaces_the_next_instruction);
    tcase_add_test(tests, a_jump_follows_a_change_to_the_instruction_before_it);
    tcase_add_test(tests, a_preset_applies_again_after_going_back);
}

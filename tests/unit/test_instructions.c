/* Flags at their edges, and what one instruction beside Unicorn cannot show: state that lasts from
 * one instruction to the next, and ARMv8.1-M. Results are worked from the manual's pseudocode. */
#include "sim/exec/alu.h"
#include "sim/machine.h"
#include "tests/unit/support/suite.h"

#include <string.h>

enum { CODE = 0x8000, DATA = 0x8800, SIZE = 0x1000, STACK = CODE + SIZE };
enum { N = 8, Z = 4, C = 2, V = 1 };

static Machine *m;
static uint32_t *r;

/* A32 on the A profile, and T32 on the M profile. */
static void boot(Profile profile)
{
    MachineConfig config = machine_default_config();
    config.window_start = CODE;
    config.window_size = SIZE;
    config.profile = profile;
    m = machine_create(&config);
    ck_assert(mem_map(&m->memory, CODE, SIZE, PERMIT_READ | PERMIT_WRITE | PERMIT_EXECUTE,
                      REGION_MAPPING));
    machine_start(m, CODE | (profile == PROFILE_M), STACK);
    r = m->cpu.r;
}

/* Puts one instruction at pc and runs it. */
static const Stop *attempt(uint32_t encoding)
{
    if (m->cpu.thumb && encoding > UINT16_MAX)
        encoding = rotate_right(encoding, 16);
    mem_poke(&m->memory, r[REG_PC], &encoding, sizeof encoding);
    return machine_run(m, 1);
}

static void run(uint32_t encoding)
{
    ck_assert_msg(attempt(encoding)->reason == STOP_NONE, "%08x stopped", encoding);
}

static void is_refused(uint32_t encoding, const char *words)
{
    uint32_t pc = r[REG_PC], status = cpu_status(&m->cpu);
    const Stop *stop = attempt(encoding);
    ck_assert_int_eq(stop->reason, STOP_UNSUPPORTED);
    ck_assert_msg(strstr(stop->text, words), "%s", stop->text);
    ck_assert(r[REG_PC] == pc && cpu_status(&m->cpu) == status);
}

static uint32_t word_at(uint32_t address)
{
    uint32_t word = 0;
    mem_peek(&m->memory, address, &word, sizeof word);
    return word;
}

/* Each is OP r0, r1, r2. */
#define ADDS 0xe0910002
#define SUBS 0xe0510002
#define ADCS 0xe0b10002
#define SBCS 0xe0d10002
#define RSCS 0xe0f10002
#define LSLS 0xe1b00211
#define LSRS 0xe1b00231
#define ASRS 0xe1b00251
#define RORS 0xe1b00271
#define MULS 0xe0100291

// clang-format off
static const struct {
    uint32_t encoding, r1, r2, flags_before, r0, flags_after;
} arithmetic[] = {
    {ADDS, 0x7fffffff, 1,          0,     0x80000000, N | V},
    {ADDS, 0xffffffff, 1,          0,     0,          Z | C},
    {ADDS, 0x80000000, 0x80000000, 0,     0,          Z | C | V},
    {SUBS, 5,          5,          0,     0,          Z | C},
    {SUBS, 0,          1,          C,     0xffffffff, N},
    {SUBS, 0x80000000, 1,          0,     0x7fffffff, C | V},
    {SUBS, 0,          0x80000000, 0,     0x80000000, N | V},
    {ADCS, 0xffffffff, 0xffffffff, C,     0xffffffff, N | C},
    {ADCS, 0x7fffffff, 0,          C,     0x80000000, N | V},
    {SBCS, 0,          0,          0,     0xffffffff, N},
    {SBCS, 0,          0,          C,     0,          Z | C},
    {RSCS, 1,          3,          0,     1,          C},
    {LSLS, 1,          0x100,      C | V, 1,          C | V},
    {LSLS, 1,          32,         0,     0,          Z | C},
    {LSLS, 0xffffffff, 33,         C,     0,          Z},
    {LSRS, 0x80000000, 32,         0,     0,          Z | C},
    {ASRS, 0x80000000, 200,        0,     0xffffffff, N | C},
    {RORS, 0x80000001, 64,         0,     0x80000001, N | C},
    {MULS, 0x10000,    0x10000,    C | V, 0,          Z | C | V},
};
// clang-format on

START_TEST(arithmetic_sets_the_flags)
{
    boot(PROFILE_A);
    r[1] = arithmetic[_i].r1;
    r[2] = arithmetic[_i].r2;
    cpu_set_nzcv(&m->cpu, arithmetic[_i].flags_before << 28);
    run(arithmetic[_i].encoding);
    ck_assert_uint_eq(r[0], arithmetic[_i].r0);
    ck_assert_uint_eq(cpu_nzcv(&m->cpu) >> 28, arithmetic[_i].flags_after);
}

START_TEST(conditions_test_the_flags_that_they_declare)
{
    /* Bit NZCV of each is whether it holds. */
    static const uint16_t truth[] = {0xf0f0, 0x0f0f, 0xcccc, 0x3333, 0xff00, 0x00ff, 0xaaaa, 0x5555,
                                     0x0c0c, 0xf3f3, 0xaa55, 0x55aa, 0x0a05, 0xf5fa, 0xffff};
    RegisterSet mattered = 0;
    for (uint32_t flags = 0; flags < 16; flags++) {
        Cpu cpu;
        cpu_set_nzcv(&cpu, flags << 28);
        bool holds = truth[_i] >> flags & 1;
        ck_assert_int_eq(condition_holds(&cpu, _i), holds);
        for (unsigned flag = V; flag <= N; flag <<= 1)
            if ((truth[_i] >> (flags ^ flag) & 1) != holds)
                mattered |= flag == V ? SET_V : flag == C ? SET_C : SET_NZ;
    }
    ck_assert_uint_eq(condition_reads(_i), mattered);
}

START_TEST(each_mode_keeps_its_own_registers)
{
    boot(PROFILE_A);
    r[1] = 0x1230;
    r[8] = 8;
    run(0xe121f301); /* msr SP_irq, r1 */
    run(0xe321f0d1); /* msr CPSR_c, #FIQ */
    ck_assert(r[8] == 0 && r[REG_SP] == 0);
    r[8] = 88;
    run(0xe16ff001); /* msr SPSR_fsxc, r1 */
    run(0xe321f0d2); /* msr CPSR_c, #IRQ */
    run(0xe14f0000); /* mrs r0, SPSR */
    ck_assert(r[0] == 0 && r[8] == 8 && r[REG_SP] == 0x1230);
    run(0xe321f0d1); /* msr CPSR_c, #FIQ */
    run(0xe14f0000); /* mrs r0, SPSR */
    ck_assert(r[0] == 0x1230 && r[8] == 88);
    run(0xe321f0d3); /* msr CPSR_c, #SUPERVISOR */
    ck_assert_uint_eq(r[REG_SP], STACK);
}

START_TEST(user_mode_has_no_privilege)
{
    boot(PROFILE_A);
    r[1] = 0xf00000d3;
    run(0xee0d1f70); /* mcr TPIDRURO, r1 */
    run(0xee071f15); /* mcr ICIALLU */
    run(0xe321f010); /* msr CPSR_c, #USER */
    run(0xe129f001); /* msr CPSR_fc, r1 */
    ck_assert_uint_eq(cpu_status(&m->cpu), 0xf0000010);
    run(0xee1d0f70); /* mrc r0, TPIDRURO */
    ck_assert_uint_eq(r[0], r[1]);
    is_refused(0xee0d1f70, "privileged");
    is_refused(0xe14f0000, "no SPSR");
}

START_TEST(says_what_is_out_of_scope)
{
    boot(PROFILE_A);
    r[1] = 1;
    is_refused(0xe320f003, "interrupt");         /* wfi */
    is_refused(0xe1b0f00e, "returns from");      /* movs pc, lr */
    is_refused(0xf1010200, "big-endian");        /* setend be */
    is_refused(0xe321f01a, "mode");              /* msr CPSR_c, #HYP */
    is_refused(0xee011f10, "memory management"); /* mcr SCTLR, r1 */
    is_refused(0xee190f1d, "c9, 0, c13, 0");     /* mrc r0, PMCCNTR */
}

START_TEST(a_store_exclusive_needs_its_load)
{
    const uint32_t ldrex = 0xe1910f9f, strex = 0xe1810f92, strex_elsewhere = 0xe1830f92;
    const uint32_t clrex = 0xf57ff01f;
    boot(PROFILE_A);
    r[1] = DATA;
    r[2] = 7;
    r[3] = DATA + 0x100;
    run(ldrex);
    run(strex);
    ck_assert(r[0] == 0 && word_at(DATA) == 7);
    r[2] = 8;
    run(strex);
    ck_assert_uint_eq(r[0], 1);
    run(ldrex);
    run(clrex);
    run(strex);
    ck_assert(r[0] == 1 && word_at(DATA) == 7);
    run(ldrex);
    run(strex_elsewhere);
    ck_assert(r[0] == 1 && word_at(r[3]) == 0);
    run(0xe1b14f9f); /* ldrexd r4, r5, [r1] */
    run(0xe1a10f92); /* strexd r0, r2, r3, [r1] */
    ck_assert(r[0] == 0 && word_at(DATA) == 8 && word_at(DATA + 4) == r[3]);
    r[1]++;
    ck_assert_int_eq(attempt(ldrex)->reason, STOP_MISALIGNED_ALWAYS);
    ck_assert_int_eq(attempt(strex)->reason, STOP_MISALIGNED_ALWAYS);
}

START_TEST(m_profile_has_two_stacks_and_masks)
{
    boot(PROFILE_M);
    r[1] = DATA + 0x40;
    r[2] = CONTROL_PROCESS_STACK;
    run(0xf3818809); /* msr PSP, r1 */
    run(0xf3828814); /* msr CONTROL, r2 */
    run(0xf3ef8008); /* mrs r0, MSP */
    ck_assert(r[REG_SP] == DATA + 0x40 && r[0] == STACK);
    run(0xb672);     /* cpsid i */
    run(0xf3ef8310); /* mrs r3, PRIMASK */
    ck_assert_uint_eq(r[3], 1);
    r[2] = 0x80;
    run(0xf3818811); /* msr BASEPRI, r1 */
    run(0xf3828812); /* msr BASEPRI_MAX, r2 */
    run(0xf3ef8011); /* mrs r0, BASEPRI */
    ck_assert_uint_eq(r[0], 0x40);
    run(0xe841f000); /* tt r0, r1 */
    ck_assert_uint_eq(r[0], 0x000c0000);
    r[2] = CONTROL_UNPRIVILEGED;
    run(0xf3828814); /* msr CONTROL, r2 */
    run(0xf3ef8008); /* mrs r0, MSP */
    ck_assert(r[REG_SP] == STACK && r[0] == 0);
}

START_TEST(conditional_select)
{
    static const struct {
        uint32_t encoding, if_equal, otherwise;
    } selects[] = {
        {0xea518002, 10, 20},  /* csel r0, r1, r2, eq */
        {0xea519002, 10, 21},  /* csinc */
        {0xea51a002, 10, ~20}, /* csinv */
        {0xea51b002, 10, -20}, /* csneg */
        {0xea5f900f, 0, 1},    /* cset r0, ne */
    };
    boot(PROFILE_M);
    r[1] = 10;
    r[2] = 20;
    for (size_t i = 0; i < 2 * COUNT_OF(selects); i++) {
        cpu_set_nz(&m->cpu, false, i % 2);
        run(selects[i / 2].encoding);
        ck_assert_uint_eq(r[0], i % 2 ? selects[i / 2].if_equal : selects[i / 2].otherwise);
    }
}

START_TEST(low_overhead_loop_runs_its_count)
{
    /* wls lr, r1, end; top: adds r0, #3; le lr, top; end: bkpt */
    static const uint16_t loop[] = {0xf041, 0xc803, 0x3003, 0xf00f, 0xc803, 0xbe00};
    boot(PROFILE_M);
    mem_poke(&m->memory, CODE, loop, sizeof loop);
    uint32_t count = r[1] = _i * _i * _i * 1000 + _i % 2;
    ck_assert_int_eq(machine_run(m, 100000)->reason, STOP_BKPT);
    ck_assert_uint_eq(r[0], 3 * count);
    ck_assert_ptr_eq(m->calls.top, m->calls.frames);
}

START_TEST(other_additions_of_armv8_1_m)
{
    boot(PROFILE_M);
    r[1] = r[2] = 5;
    run(0xf041e001); /* dls lr, r1 */
    ck_assert_uint_eq(r[REG_LR], 5);
    cpu_set_status(&m->cpu, 0xf90f0000);
    run(0xe89fc002); /* clrm {r1, lr, APSR} */
    ck_assert(r[1] == 0 && r[2] == 5 && r[REG_LR] == 0);
    ck_assert_uint_eq(cpu_status(&m->cpu), 0x01000000);
    run(0xf02fc803); /* le .-2 */
    ck_assert_uint_eq(r[REG_PC], CODE + 6);
}

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, arithmetic_sets_the_flags, 0, COUNT_OF(arithmetic));
    tcase_add_loop_test(tests, conditions_test_the_flags_that_they_declare, COND_EQ, COND_AL + 1);
    tcase_add_test(tests, each_mode_keeps_its_own_registers);
    tcase_add_test(tests, user_mode_has_no_privilege);
    tcase_add_test(tests, says_what_is_out_of_scope);
    tcase_add_test(tests, a_store_exclusive_needs_its_load);
    tcase_add_test(tests, m_profile_has_two_stacks_and_masks);
    tcase_add_test(tests, conditional_select);
    tcase_add_loop_test(tests, low_overhead_loop_runs_its_count, 0, 3);
    tcase_add_test(tests, other_additions_of_armv8_1_m);
}

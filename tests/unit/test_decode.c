/* The decoders' fields, and their verdicts on bad encodings. Valid encodings are the GNU
 * assembler's; the differential test in tests/conformance covers what instructions do. */
#include "sim/compiler.h"
#include "sim/isa/insn.h"
#include "tests/unit/support/suite.h"

enum { NO = REG_NONE, SP = REG_SP, LR = REG_LR, PC = REG_PC };

/* An instruction set, or for T32 the ITSTATE. */
enum { A32 = -1, T32 = 0, LAST_IN_IT = COND_NE << 4 | 8, EARLY_IN_IT = COND_NE << 4 | 4 };

static Insn decoded(int state, uint32_t encoding, uint32_t address)
{
    Insn insn;
    if (state == A32)
        decode_a32(&insn, encoding, address);
    else
        decode_t32(&insn, encoding, address, state);
    return insn;
}

// clang-format off
static const struct {
    const char *text;
    int state;
    uint32_t encoding, address;
    Op op;
    uint8_t rd, rn, rm, ra;
    uint32_t imm;
    uint8_t amount;
} fields[] = {
    {"add r0, r1, r2, lsl #3",   A32, 0xe0810182, 0,    OP_ADD,   0,  1,  2,  NO, 0,          3},
    {"movs r0, #0x80000000",     A32, 0xe3b00102, 0,    OP_MOV,   0,  NO, NO, NO, 0x80000000, 0},
    {"lsr r0, r1, #32",          A32, 0xe1a00021, 0,    OP_MOV,   0,  NO, 1,  NO, 0,          32},
    {"lsl r0, r1, r2",           A32, 0xe1a00211, 0,    OP_MOV,   0,  NO, 1,  2,  0,          0},
    {"ldr r0, [r1], #-4",        A32, 0xe4110004, 0,    OP_LDR,   0,  1,  NO, NO, -4,         0},
    {"ldrd r2, r3, [sp, #8]",    A32, 0xe1cd20d8, 0,    OP_LDRD,  2,  SP, NO, 3,  8,          0},
    {"push {lr}",                A32, 0xe52de004, 0,    OP_STR,   LR, SP, NO, NO, -4,         0},
    {"push {r4, lr}",            A32, 0xe92d4010, 0,    OP_STM,   NO, SP, NO, NO, 0x4010,     0},
    {"ldm fp, {fp, sp, pc}",     A32, 0xe89ba800, 0,    OP_LDM,   NO, 11, NO, NO, 0xa800,     0},
    {"umull r0, r1, r2, r3",     A32, 0xe0810392, 0,    OP_UMULL, 0,  2,  3,  1,  0,          0},
    {"bfc r0, #4, #8",           A32, 0xe7cb021f, 0,    OP_BFI,   0,  NO, NO, NO, 8,          4},
    {"bl 0x134",                 A32, 0xeb00003e, 0x34, OP_BL,    NO, NO, NO, NO, 0x134,      0},
    {"blx 0xd4",                 A32, 0xfa000025, 0x38, OP_BL,    NO, NO, NO, NO, 0xd5,       0},
    {"adr r0, 0xf8",             T32, 0xa008,     0xd6, OP_ADD,   0,  PC, NO, NO, 30,         0},
    {"ldr r0, 0xf8",             T32, 0x4807,     0xd8, OP_LDR,   0,  PC, NO, NO, 28,         0},
    {"ldr.w r0, 0xdc",           T32, 0xf85f0008, 0xe2, OP_LDR,   0,  PC, NO, NO, -10,        0},
    {"cbz r0, 0xf8",             T32, 0xb168,     0xda, OP_CBZ,   NO, 0,  NO, NO, 0xf9,       0},
    {"mov.w r0, #0x00ab00ab",    T32, 0xf04f10ab, 0,    OP_MOV,   0,  NO, NO, NO, 0x00ab00ab, 0},
    {"tbh [pc, r0, lsl #1]",     T32, 0xe8dff010, 0,    OP_TBH,   NO, PC, 0,  NO, 0,          0},
    {"bl 0xfff000ea",            T32, 0xf6fffffe, 0xea, OP_BL,    NO, NO, NO, NO, 0xfff000eb, 0},
    {"itte eq",                  T32, 0xbf06,     0,    OP_IT,    NO, NO, NO, NO, 0x06,       0},
    {"hlt 0x3c",                 T32, 0xbabc,     0,    OP_HLT,   NO, NO, NO, NO, 0x3c,       0},
    {"hlt 0xf000",               A32, 0xe10f0070, 0,    OP_HLT,   NO, NO, NO, NO, 0xf000,     0},
    {"svc 0x123456",             A32, 0xef123456, 0,    OP_SVC,   NO, NO, NO, NO, 0x123456,   0},
};

static const struct {
    const char *text;
    int state;
    uint32_t encoding;
    Op op;
} verdicts[] = {
    {"udf #0",                       A32,         0xe7f000f0, OP_UNDEFINED},
    {"udf #0",                       T32,         0xde00,     OP_UNDEFINED},
    {"udf.w #0",                     T32,         0xf7f0a000, OP_UNDEFINED},
    {"all ones",                     A32,         0xffffffff, OP_UNDEFINED},
    {"mcr p3, 0, r0, c0, c0, 0",     A32,         0xee000310, OP_UNDEFINED},
    {"str.w r0, [pc, #4]",           T32,         0xf8cf0004, OP_UNDEFINED},
    {"ldr r0, [r0, #4]!",            A32,         0xe5b00004, OP_UNPREDICTABLE},
    {"ldr r0, [pc], #4",             A32,         0xe49f0004, OP_UNPREDICTABLE},
    {"ldrd r1, r2, [r0]",            A32,         0xe1c010d0, OP_UNPREDICTABLE},
    {"ldm r0!, {r0, r1}",            A32,         0xe8b00003, OP_UNPREDICTABLE},
    {"ldm r0, {}",                   A32,         0xe8900000, OP_UNPREDICTABLE},
    {"mul pc, r1, r2",               A32,         0xe00f0291, OP_UNPREDICTABLE},
    {"umull r0, r0, r2, r3",         A32,         0xe0800392, OP_UNPREDICTABLE},
    {"add r0, pc, r1, lsl r2",       A32,         0xe08f0211, OP_UNPREDICTABLE},
    {"mov with an rn",               A32,         0xe1a10002, OP_UNPREDICTABLE},
    {"ubfx r0, r1, #31, #2",         A32,         0xe7e10fd1, OP_UNPREDICTABLE},
    {"strex r1, r2, [r1]",           A32,         0xe1811f92, OP_UNPREDICTABLE},
    {"blx pc",                       T32,         0x47f8,     OP_UNPREDICTABLE},
    {"pop.w {r0, lr, pc}",           T32,         0xe8bdc001, OP_UNPREDICTABLE},
    {"ite al",                       T32,         0xbfec,     OP_UNPREDICTABLE},
    {"it",                           LAST_IN_IT,  0xbf08,     OP_UNPREDICTABLE},
    {"cbz",                          LAST_IN_IT,  0xb168,     OP_UNPREDICTABLE},
    {"b with its own condition",     LAST_IN_IT,  0xd10c,     OP_UNPREDICTABLE},
    {"bx lr",                        EARLY_IN_IT, 0x4770,     OP_UNPREDICTABLE},
    {"pop {pc}",                     EARLY_IN_IT, 0xbd00,     OP_UNPREDICTABLE},
    {"bx lr",                        LAST_IN_IT,  0x4770,     OP_BX},
    /* Some edition of the manual frowns on these, and every processor runs them. */
    {"mul r0, r0, r1",               A32,         0xe0000190, OP_MUL},
    {"stm r1!, {r0, r1}",            A32,         0xe8a10003, OP_STM},
    {"push {fp, ip, lr, pc}",        A32,         0xe92dd800, OP_STM},
    {"bic sp, sp, #7",               T32,         0xf02d0d07, OP_BIC},
    {"bx pc",                        T32,         0x4778,     OP_BX},
    /* Hints. */
    {"yield",                        A32,         0xe320f001, OP_NOP},
    {"wfe",                          T32,         0xbf20,     OP_NOP},
    {"sg",                           T32,         0xe97fe97f, OP_NOP},
    {"isb",                          EARLY_IN_IT, 0xf3bf8f6f, OP_NOP},
};

static const struct {
    const char *text;
    uint32_t encoding;
    RegisterSet reads, writes;
} uses[] = {
    {"adcs r0, r1, r2",            0xe0b10002, 0x0006 | SET_C, 0x0001 | SET_FLAGS},
    {"ands r0, r1, #255",          0xe21100ff, 0x0002,         0x0001 | SET_NZ},
    {"rrxs r0, r1",                0xe1b00061, 0x0002 | SET_C, 0x0001 | SET_NZ | SET_C},
    {"cmp r0, #0",                 0xe3500000, 0x0001,         SET_FLAGS},
    {"umull r0, r1, r2, r3",       0xe0810392, 0x000c,         0x0003},
    {"ldr r0, [r1, -r2, lsl #2]!", 0xe7310102, 0x0006,         0x0003},
    {"push {r4, lr}",              0xe92d4010, 0x6010,         0x2000},
    {"bl",                         0xeb00003e, 0,              0xc000},
    {"strexd r0, r2, r3, [r1]",    0xe1a10f92, 0x000e,         0x0001},
};
// clang-format on

START_TEST(fills_the_fields)
{
    __auto_type want = fields[_i];
    Insn got = decoded(want.state, want.encoding, want.address);
    ck_assert_msg(got.op == want.op && got.cond == COND_AL, "%s: operation", want.text);
    ck_assert_msg(got.rd == want.rd && got.rn == want.rn && got.rm == want.rm && got.ra == want.ra,
                  "%s: registers %u %u %u %u", want.text, got.rd, got.rn, got.rm, got.ra);
    ck_assert_msg(got.imm == want.imm && got.amount == want.amount, "%s: imm %#x, amount %u",
                  want.text, got.imm, got.amount);
}

START_TEST(tells_bad_encodings_from_good)
{
    Insn got = decoded(verdicts[_i].state, verdicts[_i].encoding, 0);
    ck_assert_msg(got.op == verdicts[_i].op, "%s: operation %u", verdicts[_i].text, got.op);
}

START_TEST(knows_which_registers_are_used)
{
    Insn insn = decoded(A32, uses[_i].encoding, 0);
    ck_assert_msg(insn_reads(&insn) == uses[_i].reads, "%s: reads", uses[_i].text);
    ck_assert_msg(insn_writes(&insn) == uses[_i].writes, "%s: writes", uses[_i].text);
}

START_TEST(it_block_gives_the_condition_and_keeps_the_flags)
{
    enum { ADDS = 0x1888, CMP = 0x2800, BKPT = 0xbeab, HLT = 0xbabc };
    ck_assert(decoded(T32, ADDS, 0).set_flags);
    ck_assert(!decoded(LAST_IN_IT, ADDS, 0).set_flags);
    ck_assert(decoded(LAST_IN_IT, CMP, 0).set_flags);
    ck_assert_int_eq(decoded(LAST_IN_IT, ADDS, 0).cond, COND_NE);
    ck_assert_int_eq(decoded(LAST_IN_IT, BKPT, 0).cond, COND_AL);
    ck_assert_int_eq(decoded(LAST_IN_IT, HLT, 0).cond, COND_AL);
}

START_TEST(itte_runs_two_and_then_the_opposite)
{
    uint8_t it = decoded(T32, 0xbf06, 0).imm;
    const Condition expected[] = {COND_EQ, COND_EQ, COND_NE};
    for (size_t i = 0; i < COUNT_OF(expected); i++, it = it_advance(it))
        ck_assert_int_eq(decoded(it, 0xbf00, 0).cond, expected[i]);
    ck_assert_int_eq(it, 0);
}

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, fills_the_fields, 0, COUNT_OF(fields));
    tcase_add_loop_test(tests, tells_bad_encodings_from_good, 0, COUNT_OF(verdicts));
    tcase_add_loop_test(tests, knows_which_registers_are_used, 0, COUNT_OF(uses));
    tcase_add_test(tests, it_block_gives_the_condition_and_keeps_the_flags);
    tcase_add_test(tests, itte_runs_two_and_then_the_opposite);
}

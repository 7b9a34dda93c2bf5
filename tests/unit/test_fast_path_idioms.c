/* The handlers made from libgcc against plain stepping, on the values that its routines treat
 * specially. */
#include "sim/compiler.h"
#include "tests/unit/support/pair.h"
#include "tests/unit/support/suite.h"

enum { CALLS = 800, LONGEST_SLICE = 40 };

static const struct {
    unsigned mix;
    const char *flags;
} targets[] = {
    {0, "-marm"},
    {0, "-marm -march=armv5te+fp -mfloat-abi=hard"},
    {WITH_THUMB, "-mthumb -march=armv7-a"},
};

/* Calls each routine with the four words at DATA, for ever. */
static const char driver[] =
    "ldr r4, =0x80000\n"
    "1: .irp name, "
    "idiv,uidiv,idivmod,uidivmod,ldivmod,uldivmod,i2f,i2d,f2d,d2f,fadd,fsub,fmul,fdiv,"
    "fcmpeq,fcmplt,fcmple,fcmpge,fcmpgt,f2iz,dadd,dsub,dmul,ddiv,dcmpeq,dcmplt,dcmple,dcmpge,"
    "dcmpgt,"
    "d2iz\n"
    "ldm r4, {r0-r3}; bl __aeabi_\\name\n"
    ".endr\n"
    "b 1b; .ltorg\n"
    "__aeabi_unwind_cpp_pr0: .global __aeabi_unwind_cpp_pr0";

/* Zeros, the least and greatest numbers, infinities and NaNs, as floats and as tops of doubles. */
static uint32_t awkward_word(GRand *random)
{
    static const uint32_t edges[] = {0,          0,          1,          10,         0x000fffff,
                                     0x00100000, 0x007fffff, 0x00800000, 0x3f800000, 0x3ff00000,
                                     0x41e00000, 0x4f000000, 0x7f7fffff, 0x7f800000, 0x7fc00000,
                                     0x7fefffff, 0x7ff00000, 0x7ff80000, 0x7fffffff};
    uint32_t edge = edges[g_rand_int_range(random, 0, COUNT_OF(edges))];
    uint32_t noise = g_rand_int(random) >> g_rand_int_range(random, 0, 32);
    return (g_rand_boolean(random) ? edge : edge ^ noise) ^ (g_rand_int(random) & 1U << 31);
}

START_TEST(arithmetic_routines_run_alike)
{
    size_t target = _i % COUNT_OF(targets);
    g_autoptr(GRand) random = g_rand_new_with_seed(_i);
    g_autoptr(Pair) pair = pair_assemble(targets[target].mix, targets[target].flags, driver);
    for (int call = 0; call < CALLS; call++) {
        uint32_t operands[4];
        for (size_t i = 0; i < COUNT_OF(operands); i++)
            operands[i] = awkward_word(random);
        for (int i = STEPPED; i <= FAST; i++)
            mem_poke(&pair->machines[i]->memory, DATA, operands, sizeof operands);
        /* The shortest slices end wherever a block does. */
        for (int slice = 0; slice < 8; slice++)
            pair_run_slice(pair, g_rand_int_range(random, 1, LONGEST_SLICE));
        pair_run(pair, g_rand_int_range(random, 300, 2000));
        ck_assert_int_eq(pair->machines[FAST]->stop.reason, STOP_NONE);
    }
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, arithmetic_routines_run_alike, 0, pair_seed_count() / 10);
}

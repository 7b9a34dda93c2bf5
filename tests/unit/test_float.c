/* Floating-point arithmetic: softfloat.h against the host's IEEE 754 unit and against the manual,
 * and then the short cuts that use the host's unit against softfloat.h. */
#include "sim/exec/neon/host_vector.h"
#include "sim/exec/neon/neon.h"
#include "tests/unit/support/suite.h"

#include <fenv.h>
#include <glib.h>
#include <inttypes.h>

enum {
    TRIALS = 100000,
    IOC = FPSCR_INVALID,
    DZC = FPSCR_DIVIDE_BY_ZERO,
    OFC = FPSCR_OVERFLOW,
    UFC = FPSCR_UNDERFLOW,
    IXC = FPSCR_INEXACT,
    IDC = FPSCR_INPUT_DENORMAL,
    FZ = FPSCR_FLUSH_TO_ZERO,
    DN = FPSCR_DEFAULT_NAN,
    AHP = FPSCR_ALTERNATIVE_HALF,
    DOWN = ROUND_DOWN << FPSCR_ROUNDING_SHIFT,
};

typedef enum Operation { ADD, MUL, DIV, SQRT, FMA, CONVERT, OPERATION_COUNT } Operation;

typedef struct Operands {
    uint64_t a, b, addend;
} Operands;

static uint64_t below(GRand *random, uint64_t power_of_two)
{
    uint64_t high = g_rand_int(random);
    return (high << 32 | g_rand_int(random)) & (power_of_two - 1);
}

/* Exponents gather at the ends and the middle, and fractions end in runs of zeros or ones. */
static uint64_t any_number(GRand *random, Width width)
{
    uint64_t unit = fp_min_normal(width), top = fp_infinity(width) / unit;
    uint64_t centres[] = {0, top / 4, top / 2, top / 2, top / 2, top / 2 - 126, top / 2 + 127, top};
    uint64_t exponent = (centres[below(random, 8)] + below(random, below(random, 2) ? 4 : 32) - 2);
    uint64_t run = (UINT64_C(1) << MIN(below(random, 64), fp_fraction_bits(width))) - 1;
    uint64_t fraction = below(random, 4) ? below(random, unit) & ~run : below(random, unit) | run;
    uint64_t magnitude = below(random, 16) ? (exponent & top) * unit | fraction : 0;
    return below(random, 2) ? magnitude : fp_neg(width, magnitude);
}

static Width source_width(Operation operation, Width width)
{
    return operation == CONVERT ? other_precision(width) : width;
}

/* Sums often nearly cancel. */
static Operands any_operands(GRand *random, Operation operation, Width width)
{
    Operands in = {.a = any_number(random, source_width(operation, width))};
    in.b = any_number(random, width);
    in.addend = any_number(random, width);
    if (below(random, 8) == 0)
        in.b = fp_neg(width, in.a & element_mask(width)) ^ below(random, 4);
    if (below(random, 4) == 0)
        in.addend = fp_neg(width, HOST_COMPUTE(width, in.a, *, in.b)) ^ below(random, 4);
    return in;
}

static uint64_t in_software(Fp *fp, Operation operation, Operands in)
{
    // clang-format off
    switch (operation) {
    case ADD:  return fp_add(fp, in.a, in.b);
    case MUL:  return fp_mul(fp, in.a, in.b);
    case DIV:  return fp_div(fp, in.a, in.b);
    case SQRT: return fp_sqrt(fp, in.a);
    case FMA:  return fp_mul_add(fp, in.addend, in.a, in.b);
    default:   return fp_convert(fp, in.a, other_precision(fp->width));
    }
    // clang-format on
}

static uint64_t in_hardware(Width width, Operation operation, Operands in)
{
    bool wide = width == WIDTH_64;
    // clang-format off
    switch (operation) {
    case ADD:  return HOST_COMPUTE(width, in.a, +, in.b);
    case MUL:  return HOST_COMPUTE(width, in.a, *, in.b);
    case DIV:  return HOST_COMPUTE(width, in.a, /, in.b);
    case SQRT: return wide ? DOUBLE_BITS(sqrt(AS_DOUBLE(in.a))) : SINGLE_BITS(sqrtf(AS_SINGLE(in.a)));
    case FMA:  return wide ? DOUBLE_BITS(fma(AS_DOUBLE(in.a), AS_DOUBLE(in.b), AS_DOUBLE(in.addend)))
                           : SINGLE_BITS(fmaf(AS_SINGLE(in.a), AS_SINGLE(in.b), AS_SINGLE(in.addend)));
    default:   return wide ? DOUBLE_BITS(AS_SINGLE(in.a)) : SINGLE_BITS(AS_DOUBLE(in.a));
    }
    // clang-format on
}

static bool by_short_cut(Fp fp, Operation operation, Operands in, uint64_t *result)
{
    // clang-format off
    switch (operation) {
    case ADD:  return try_add(fp.fpscr, fp.width, in.a, in.b, result);
    case MUL:  return try_mul(fp.fpscr, fp.width, in.a, in.b, result);
    case DIV:  return try_div(fp.fpscr, fp.width, in.a, in.b, result);
    case SQRT: return try_sqrt(fp.fpscr, fp.width, in.a, result);
    case FMA:  return try_mul_add(fp.fpscr, fp.width, in.addend, in.a, in.b, result);
    default:   return try_convert(fp.fpscr, fp.width, in.a, result);
    }
    // clang-format on
}

/* Calling through a volatile pointer keeps the arithmetic between the calls to <fenv.h>. */
static uint64_t by_ieee_754(Fp *fp, Operation operation, Operands in)
{
    static const int modes[] = {FE_TONEAREST, FE_UPWARD, FE_DOWNWARD, FE_TOWARDZERO};
    uint64_t (*volatile compute)(Width, Operation, Operands) = in_hardware;
    fesetround(modes[fp->fpscr >> FPSCR_ROUNDING_SHIFT]);
    feclearexcept(FE_ALL_EXCEPT);
    uint64_t result = compute(fp->width, operation, in);
    int raised = fetestexcept(FE_ALL_EXCEPT);
    fesetround(FE_TONEAREST);
    fp->fpscr |= (raised & FE_INVALID ? IOC : 0) | (raised & FE_DIVBYZERO ? DZC : 0) |
                 (raised & FE_OVERFLOW ? OFC : 0) | (raised & FE_UNDERFLOW ? UFC : 0) |
                 (raised & FE_INEXACT ? IXC : 0);
    return result;
}

static void expect_same(Operands in, uint64_t result, Fp fp, uint64_t expected, Fp expected_fp)
{
    if (result != expected || fp.fpscr != expected_fp.fpscr)
        ck_abort_msg("%" PRIx64 ", %" PRIx64 ", %" PRIx64 " gave %" PRIx64
                     " and FPSCR %x, not %" PRIx64 " and %x",
                     in.a, in.b, in.addend, result, fp.fpscr, expected, expected_fp.fpscr);
}

static bool is_nan(Width width, uint64_t a)
{
    return fp_abs(width, a) > fp_infinity(width);
}

START_TEST(software_follows_ieee_754)
{
    Operation operation = _i / 2;
    Width width = WIDTH_32 + _i % 2;
    g_autoptr(GRand) random = g_rand_new_with_seed(_i);
    for (int trial = 0; trial < TRIALS; trial++) {
        Operands in = any_operands(random, operation, width);
        Fp soft = {width, below(random, 4) << FPSCR_ROUNDING_SHIFT}, hard = soft;
        uint64_t result = in_software(&soft, operation, in);
        uint64_t expected = by_ieee_754(&hard, operation, in);
        /* The standard leaves open which NaN results, whether infinity * 0 + NaN is invalid, and
         * whether a number that rounds up to the smallest normal one was tiny. */
        if (is_nan(width, result) && is_nan(width, expected))
            expected = result;
        uint32_t open = (operation == FMA && is_nan(width, in.addend) ? IOC : 0) |
                        (fp_abs(width, expected) == fp_min_normal(width) ? UFC : 0);
        soft.fpscr |= open;
        hard.fpscr |= open;
        expect_same(in, result, soft, expected, hard);
    }
}

/* What IEEE 754 leaves to ARM, in single precision. */
// clang-format off
static const struct {
    Operation operation;
    uint32_t modes;
    Operands in;
    uint32_t result, flags;
} arm_rules[] = {
    {ADD,     0,    {0x7fc00001, 0xffc00002, 0},          0x7fc00001, 0},         /* the first NaN */
    {ADD,     0,    {0x7fc00001, 0xff800002, 0},          0xffc00002, IOC},       /* signalling wins */
    {ADD,     DN,   {0xffc00001, 0x3f800000, 0},          0x7fc00000, 0},
    {ADD,     0,    {0x7f800000, 0xff800000, 0},          0x7fc00000, IOC},       /* it is positive */
    {ADD,     DOWN, {0x3f800000, 0xbf800000, 0},          0x80000000, 0},
    {ADD,     FZ,   {0x00000001, 0x3f800000, 0},          0x3f800000, IDC},
    {ADD,     FZ,   {0x80800001, 0x00800000, 0},          0x80000000, UFC},       /* and not IXC */
    {MUL,     0,    {0x00800001, 0x3f7ffffe, 0},          0x00800000, UFC | IXC}, /* tiny before rounding */
    {MUL,     FZ,   {0x00800001, 0x3f7ffffe, 0},          0x00000000, UFC},
    {DIV,     FZ,   {0x3f800000, 0x80000001, 0},          0xff800000, IDC | DZC},
    {SQRT,    FZ,   {0x80000001, 0, 0},                   0x80000000, IDC},
    {FMA,     0,    {0x7fc00001, 0x7fc00002, 0x7fc00003}, 0x7fc00003, 0},         /* the addend is first */
    {FMA,     0,    {0x7f800000, 0x00000000, 0x7fc00003}, 0x7fc00000, IOC},
    {CONVERT, 0,    {0xfff4000020000000, 0, 0},           0xffe00001, IOC},       /* keeps the top bits */
};

static const struct {
    uint32_t modes, single, half, flags;
} to_half[] = {
    {0,   0x477fe000, 0x7bff, 0},         /* 65504 */
    {0,   0x477ff000, 0x7c00, OFC | IXC}, /* 65520 */
    {AHP, 0x477ff000, 0x7c00, IXC},       /* which is then 65536 */
    {AHP, 0x48000000, 0x7fff, IOC},
    {AHP, 0xffc00000, 0x8000, IOC},
    {FZ,  0x33800000, 0x0001, 0},         /* halves are never flushed */
    {0,   0x33000000, 0x0000, UFC | IXC},
};

static const struct {
    double number;
    Fixed fixed;
    Rounding rounding;
    uint32_t flags;
    int64_t result;
} to_integer[] = {
    {2.5,           {32, 0, false}, ROUND_TIES_EVEN, IXC, 2},
    {-2.5,          {32, 0, false}, ROUND_TIES_AWAY, IXC, -3},
    {-0.5,          {32, 0, true},  ROUND_TO_ZERO,   IXC, 0},
    {-0.5,          {32, 0, true},  ROUND_DOWN,      IOC, 0},
    {2147483647.5,  {32, 0, false}, ROUND_UP,        IOC, INT32_MAX},
    {-2147483648.5, {32, 0, false}, ROUND_TO_ZERO,   IXC, INT32_MIN},
    {INFINITY,      {32, 0, true},  ROUND_TO_ZERO,   IOC, UINT32_MAX},
    {NAN,           {32, 0, false}, ROUND_TO_ZERO,   IOC, 0},
    {-1.0,          {16, 15, false}, ROUND_TO_ZERO,  0,   INT16_MIN},
    {1.0,           {16, 15, false}, ROUND_TO_ZERO,  IOC, INT16_MAX},
};
// clang-format on

START_TEST(software_follows_arm)
{
    Fp fp = {WIDTH_32, arm_rules[_i].modes};
    ck_assert_uint_eq(in_software(&fp, arm_rules[_i].operation, arm_rules[_i].in),
                      arm_rules[_i].result);
    ck_assert_uint_eq(fp.fpscr, arm_rules[_i].modes | arm_rules[_i].flags);
}

START_TEST(converts_to_half_precision)
{
    Fp fp = {WIDTH_16, to_half[_i].modes};
    ck_assert_uint_eq(fp_convert(&fp, to_half[_i].single, WIDTH_32), to_half[_i].half);
    ck_assert_uint_eq(fp.fpscr, to_half[_i].modes | to_half[_i].flags);
}

START_TEST(converts_to_integers)
{
    Fp fp = {WIDTH_64, 0};
    uint64_t number = DOUBLE_BITS(to_integer[_i].number);
    ck_assert_int_eq(fp_to_fixed(&fp, number, to_integer[_i].fixed, to_integer[_i].rounding),
                     to_integer[_i].result);
    ck_assert_uint_eq(fp.fpscr, to_integer[_i].flags);
}

static uint32_t any_fpscr(GRand *random)
{
    return (below(random, 2) ? IXC : 0) |
           (below(random, 4) ? 0 : g_rand_int(random) & (FZ | DN | DOWN));
}

START_TEST(short_cuts_agree_with_software)
{
    Operation operation = _i / 2;
    Width width = WIDTH_32 + _i % 2;
    g_autoptr(GRand) random = g_rand_new_with_seed(_i);
    int taken[2] = {0}; /* by whether Inexact was set */
    for (int trial = 0; trial < TRIALS; trial++) {
        Operands in = any_operands(random, operation, width);
        Fp before = {width, any_fpscr(random)}, after = before;
        uint64_t result, expected = in_software(&after, operation, in);
        if (by_short_cut(before, operation, in, &result)) {
            expect_same(in, result, before, expected, after);
            taken[(before.fpscr & IXC) != 0]++;
        }
    }
    ck_assert(taken[0] > TRIALS / 100 && taken[1] > TRIALS / 10);
}

/* (1 + 2^-12)^2 lies halfway between two singles, and a double cannot hold the 2^-60 that decides.
 */
START_TEST(a_fused_sum_is_rounded_once)
{
    Operands in = {0x3f800800, 0x3f800800, 0x21800000};
    uint64_t result;
    ck_assert(!by_short_cut((Fp){WIDTH_32, IXC}, FMA, in, &result) || result == 0x3f801001);
    Cpu cpu = {.fpscr = IXC};
    Vector d = {in.addend}, n = {in.a}, m = {in.b};
    ck_assert(!neon_try_host(&cpu, &(Insn){.op = OP_NEON_FFMA}, d, n, m, &d) || d[0] == 0x3f801001);
}

/* One lane at a time, so that no doubt about another hides a fault. */
START_TEST(host_vectors_agree_with_software)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(_i);
    for (int trial = 0; trial < TRIALS / 4; trial++) {
        Insn insn = {.op = _i, .shape = SHAPE_QUAD, .rounding = ROUND_TO_ZERO};
        insn.imm = below(random, 2) ? 0 : 1 + below(random, 32);
        insn.is_unsigned = below(random, 2);
        Operands in = any_operands(random, FMA, WIDTH_32);
        int lane = trial % 4;
        U32 d = {0}, n = {0}, m = {0};
        d[lane] = in.addend, n[lane] = in.a, m[lane] = in.b;
        Cpu host = {.fpscr = any_fpscr(random)}, soft = host;
        Vector result;
        if (!neon_try_host(&host, &insn, (Vector)d, (Vector)n, (Vector)m, &result))
            continue;
        U32 expected = (U32)neon_soft_float(&soft, &insn, (Vector)d, (Vector)n, (Vector)m);
        expect_same(in, ((U32)result)[lane], (Fp){WIDTH_32, host.fpscr}, expected[lane],
                    (Fp){WIDTH_32, soft.fpscr});
    }
}

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, software_follows_ieee_754, 0, 2 * OPERATION_COUNT);
    tcase_add_loop_test(tests, software_follows_arm, 0, COUNT_OF(arm_rules));
    tcase_add_loop_test(tests, converts_to_half_precision, 0, COUNT_OF(to_half));
    tcase_add_loop_test(tests, converts_to_integers, 0, COUNT_OF(to_integer));
    tcase_add_loop_test(tests, short_cuts_agree_with_software, 0, 2 * OPERATION_COUNT);
    tcase_add_test(tests, a_fused_sum_is_rounded_once);
    tcase_add_loop_test(tests, host_vectors_agree_with_software, OP_NEON_FADD, OP_NEON_TO_HALF);
}

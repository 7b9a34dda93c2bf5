/* The floating-point operations as the manual defines them, one element at a time. Whatever FPSCR
 * says, they round to nearest, flush to zero and give the default NaN. */
#include "sim/exec/neon/neon.h"
#include "sim/exec/vfp/unpacked.h"

enum { HALF = 0x3f000000, TWO = 0x40000000, THREE = 0x40400000 };

/* RecipEstimate(): from 256-511 to 256-511. */
static uint32_t reciprocal_digits(uint32_t a)
{
    return ((1U << 19) / (2 * a + 1) + 1) / 2;
}

/* RecipSqrtEstimate(): from 128-511 to 256-511. */
static uint32_t reciprocal_root_digits(uint32_t a)
{
    a = a < 256 ? 2 * a + 1 : 2 * (a | 1);
    uint32_t b = 512; /* grows to the largest for which a * b * b < 2^28 */
    for (uint32_t bit = 256; bit != 0; bit >>= 1)
        b += a * (b + bit) * (b + bit) < 1U << 28 ? bit : 0;
    return (b + 1) / 2;
}

/* FPRecipEstimate() and FPRSqrtEstimate() */
static uint64_t estimate(Fp *fp, uint64_t a, bool root)
{
    Unpacked x = fp_unpack(fp, a, WIDTH_32);
    if (x.kind == KIND_ZERO) {
        fp->fpscr |= FPSCR_DIVIDE_BY_ZERO;
        x.kind = KIND_INFINITY;
    } else if (root && x.negative && !fp_is_nan(x)) {
        return fp_invalid(fp);
    } else if (x.kind == KIND_INFINITY) {
        x.kind = KIND_ZERO;
    } else if (x.kind == KIND_FINITE && root) {
        bool odd = x.exponent & 1;
        uint32_t digits = reciprocal_root_digits(x.significand >> (56 - odd));
        x = fp_scaled(false, digits, -(x.exponent - odd) / 2 - 9);
    } else if (x.kind == KIND_FINITE) {
        x = fp_scaled(x.negative, reciprocal_digits(x.significand >> 55), -x.exponent - 9);
    }
    return fp_pack(fp, x, ROUND_TIES_EVEN);
}

/* constant - a * b, where infinity times zero is zero. */
static uint64_t newton_step(Fp *fp, uint64_t constant, uint64_t a, uint64_t b)
{
    bool vanishes =
        fp_is_infinity_times_zero(fp_unpack(fp, a, WIDTH_32), fp_unpack(fp, b, WIDTH_32));
    return fp_sub(fp, constant, vanishes ? 0 : fp_mul(fp, a, b));
}

/* All ones if a is at least b, or with `strictly` more. */
static uint64_t exceeds(Fp *fp, uint64_t a, uint64_t b, bool strictly)
{
    Order order = fp_compare(fp, a, b, true);
    return order == ORDER_GREATER || (order == ORDER_EQUAL && !strictly) ? UINT32_MAX : 0;
}

static uint64_t compute(Fp *fp, const Insn *insn, uint32_t d, uint32_t n, uint32_t m)
{
    Op op = insn->op;
    Fixed fixed = {32, (uint8_t)insn->imm, insn->is_unsigned};
    // clang-format off
    switch (op) {
    case OP_NEON_FADD:       return fp_add(fp, n, m);
    case OP_NEON_FSUB:       return fp_sub(fp, n, m);
    case OP_NEON_FABD:       return fp_abs(WIDTH_32, fp_sub(fp, n, m));
    case OP_NEON_FMUL:       return fp_mul(fp, n, m);
    case OP_NEON_FMLA:       return fp_add(fp, d, fp_mul(fp, n, m));
    case OP_NEON_FMLS:       return fp_sub(fp, d, fp_mul(fp, n, m));
    case OP_NEON_FFMA:       return fp_mul_add(fp, d, n, m);
    case OP_NEON_FFMS:       return fp_mul_add(fp, d, fp_neg(WIDTH_32, n), m);
    case OP_NEON_FMAX:       return fp_extreme(fp, n, m, ORDER_GREATER);
    case OP_NEON_FMIN:       return fp_extreme(fp, n, m, ORDER_LESS);
    case OP_NEON_FMAXNM:     return fp_extreme_number(fp, n, m, ORDER_GREATER);
    case OP_NEON_FMINNM:     return fp_extreme_number(fp, n, m, ORDER_LESS);
    case OP_NEON_FCEQ:       return fp_compare(fp, n, m, false) == ORDER_EQUAL ? UINT32_MAX : 0;
    case OP_NEON_FCGE:       return exceeds(fp, n, m, false);
    case OP_NEON_FCGT:       return exceeds(fp, n, m, true);
    case OP_NEON_FCLE:       return exceeds(fp, m, n, false);
    case OP_NEON_FCLT:       return exceeds(fp, m, n, true);
    case OP_NEON_FACGE:      return exceeds(fp, fp_abs(WIDTH_32, n), fp_abs(WIDTH_32, m), false);
    case OP_NEON_FACGT:      return exceeds(fp, fp_abs(WIDTH_32, n), fp_abs(WIDTH_32, m), true);
    case OP_NEON_FRECPE:     return estimate(fp, m, false);
    case OP_NEON_FRSQRTE:    return estimate(fp, m, true);
    case OP_NEON_URECPE:     return m >> 31 ? reciprocal_digits(m >> 23) << 23 : UINT32_MAX;
    case OP_NEON_URSQRTE:    return m >> 30 ? reciprocal_root_digits(m >> 23) << 23 : UINT32_MAX;
    case OP_NEON_FRECPS:     return newton_step(fp, TWO, n, m);
    case OP_NEON_FRSQRTS:    return fp_mul(fp, newton_step(fp, THREE, n, m), HALF);
    case OP_NEON_FRINT:      return fp_round_int(fp, m, insn->rounding, false);
    case OP_NEON_FRINTX:     return fp_round_int(fp, m, insn->rounding, true);
    case OP_NEON_TO_FIXED:   return (uint64_t)fp_to_fixed(fp, m, fixed, insn->rounding);
    case OP_NEON_FROM_FIXED: return fp_from_fixed(fp, m, fixed, ROUND_TIES_EVEN);
    case OP_NEON_TO_HALF:    return fp_convert(fp, m, WIDTH_32);
    default:                 return fp_convert(fp, (uint16_t)m, WIDTH_16);
    }
    // clang-format on
}

Vector neon_soft_float(Cpu *cpu, const Insn *insn, Vector d, Vector n, Vector m)
{
    Fp fp = {insn->op == OP_NEON_TO_HALF ? WIDTH_16 : WIDTH_32,
             FPSCR_FLUSH_TO_ZERO | FPSCR_DEFAULT_NAN | (cpu->fpscr & FPSCR_ALTERNATIVE_HALF)};
    int count = insn->shape & (SHAPE_QUAD | SHAPE_NARROW) ? 4 : 2;
    U32 result = {0};
    for (int i = 0; i < count; i++)
        result[i] = (uint32_t)compute(&fp, insn, ((U32)d)[i], ((U32)n)[i], ((U32)m)[i]);
    cpu->fpscr |= fp.fpscr & FPSCR_EXCEPTIONS;
    return (Vector)result;
}

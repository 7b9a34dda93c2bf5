#include "sim/exec/vfp/unpacked.h"

static const uint64_t TOP_BIT = UINT64_C(1) << 63;

static int exponent_bias(Width width)
{
    return width == WIDTH_64 ? 1023 : width == WIDTH_32 ? 127 : 15;
}

static uint64_t quiet_bit(Width width)
{
    return fp_min_normal(width) >> 1;
}

static bool flushes_to_zero(const Fp *fp, Width width)
{
    return fp->fpscr & FPSCR_FLUSH_TO_ZERO && width != WIDTH_16;
}

/* That format has no infinities or NaNs, and uses their exponent for numbers. */
static bool is_alternative_half(const Fp *fp, Width width)
{
    return fp->fpscr & FPSCR_ALTERNATIVE_HALF && width == WIDTH_16;
}

Unpacked fp_scaled(bool negative, uint64_t magnitude, int scale)
{
    if (magnitude == 0)
        return (Unpacked){.kind = KIND_ZERO, .negative = negative};
    int shift = __builtin_clzll(magnitude);
    return (Unpacked){magnitude << shift, scale + 63 - shift, KIND_FINITE, negative};
}

Unpacked fp_unpack(Fp *fp, uint64_t bits, Width width)
{
    bool negative = bits & fp_sign_bit(width);
    int fraction_bits = (int)fp_fraction_bits(width);
    uint64_t fraction = bits & (fp_min_normal(width) - 1);
    int exponent = (int)(fp_abs(width, bits) >> fraction_bits);

    if (fp_abs(width, bits) >= fp_infinity(width) && !is_alternative_half(fp, width)) {
        Kind nan = fraction & quiet_bit(width) ? KIND_QUIET_NAN : KIND_SIGNALLING_NAN;
        return (Unpacked){fraction << (63 - fraction_bits), 0, fraction ? nan : KIND_INFINITY,
                          negative};
    }
    if (exponent != 0) {
        fraction |= fp_min_normal(width);
    } else if (fraction != 0 && flushes_to_zero(fp, width)) {
        fp->fpscr |= FPSCR_INPUT_DENORMAL;
        fraction = 0;
    } else {
        exponent = 1;
    }
    return fp_scaled(negative, fraction, exponent - exponent_bias(width) - fraction_bits);
}

/* `rest` is what lies below the last place of `whole`, where the top bit is worth a half. */
static bool rounds_up(const Fp *fp, Rounding rounding, bool negative, uint64_t whole, uint64_t rest)
{
    if (rounding == ROUND_AS_FPSCR)
        rounding = (Rounding)((fp->fpscr & FPSCR_ROUNDING) >> FPSCR_ROUNDING_SHIFT);
    switch (rounding) {
    case ROUND_TIES_EVEN:
        return rest > TOP_BIT || (rest == TOP_BIT && whole & 1);
    case ROUND_TIES_AWAY:
        return rest >= TOP_BIT;
    case ROUND_UP:
        return rest != 0 && !negative;
    case ROUND_DOWN:
        return rest != 0 && negative;
    default:
        return false;
    }
}

uint64_t fp_round_significand(const Fp *fp, Unpacked x, int shift, Rounding rounding, bool *inexact)
{
    uint64_t whole = shift < 64 ? x.significand >> shift : 0;
    uint64_t rest = shift <= 64 ? x.significand << (64 - shift) : 1;
    *inexact = rest != 0;
    return whole + rounds_up(fp, rounding, x.negative, whole, rest);
}

/* The magnitude that stands in for one too large to hold. */
static uint64_t overflow(Fp *fp, bool negative, Rounding rounding)
{
    if (is_alternative_half(fp, fp->width)) {
        fp->fpscr |= FPSCR_INVALID;
        return fp_sign_bit(fp->width) - 1;
    }
    fp->fpscr |= FPSCR_OVERFLOW | FPSCR_INEXACT;
    uint64_t largest = fp_infinity(fp->width) - 1;
    return largest + rounds_up(fp, rounding, negative, largest, UINT64_MAX);
}

static uint64_t round_magnitude(Fp *fp, Unpacked x, Rounding rounding)
{
    int fraction_bits = (int)fp_fraction_bits(fp->width);
    int bias = exponent_bias(fp->width);
    int above_minimum = x.exponent + bias - 1;
    bool tiny = above_minimum < 0; /* ARM judges this before rounding */

    if (tiny && flushes_to_zero(fp, fp->width)) {
        fp->fpscr |= FPSCR_UNDERFLOW;
        return 0;
    }
    if (x.exponent > bias + 1)
        return overflow(fp, x.negative, rounding);

    /* The leading 1, and any carry from rounding, add into the exponent field. */
    bool inexact;
    int shift = 63 - fraction_bits - (tiny ? above_minimum : 0);
    uint64_t magnitude = fp_round_significand(fp, x, shift, rounding, &inexact);
    if (!tiny)
        magnitude += (uint64_t)above_minimum << fraction_bits;

    bool alternative = is_alternative_half(fp, fp->width);
    if (magnitude >= (alternative ? fp_sign_bit(fp->width) : fp_infinity(fp->width)))
        return overflow(fp, x.negative, rounding);
    if (inexact)
        fp->fpscr |= FPSCR_INEXACT | (tiny ? FPSCR_UNDERFLOW : 0);
    return magnitude;
}

static uint64_t default_nan(Width width)
{
    return fp_infinity(width) | quiet_bit(width);
}

uint64_t fp_invalid(Fp *fp)
{
    fp->fpscr |= FPSCR_INVALID;
    return default_nan(fp->width);
}

uint64_t fp_pack(Fp *fp, Unpacked x, Rounding rounding)
{
    uint64_t sign = x.negative ? fp_sign_bit(fp->width) : 0;
    if (x.kind == KIND_FINITE)
        return sign | round_magnitude(fp, x, rounding);
    if (x.kind == KIND_ZERO)
        return sign;

    if (is_alternative_half(fp, fp->width)) {
        fp->fpscr |= FPSCR_INVALID;
        return sign | (fp_is_nan(x) ? 0 : fp_sign_bit(fp->width) - 1);
    }
    if (x.kind == KIND_INFINITY)
        return sign | fp_infinity(fp->width);
    if (x.kind == KIND_SIGNALLING_NAN)
        fp->fpscr |= FPSCR_INVALID;
    if (fp->fpscr & FPSCR_DEFAULT_NAN)
        return default_nan(fp->width);
    return sign | default_nan(fp->width) | x.significand >> (63 - fp_fraction_bits(fp->width));
}

/* The operations of softfloat.h that compute a number and round it. */
#include "sim/exec/vfp/unpacked.h"

typedef struct Wide {
    uint64_t high, low;
} Wide;

/* A term of a sum: a number whose significand goes on into a second word. */
typedef struct Term {
    Unpacked head;
    uint64_t tail;
} Term;

static Wide wide_multiply(uint64_t a, uint64_t b)
{
    uint64_t a_low = (uint32_t)a, a_high = a >> 32, b_low = (uint32_t)b, b_high = b >> 32;
    uint64_t first = a_high * b_low + (a_low * b_low >> 32);
    uint64_t second = a_low * b_high + (uint32_t)first;
    return (Wide){a_high * b_high + (first >> 32) + (second >> 32), a * b};
}

static Wide wide_add(Wide a, Wide b)
{
    return (Wide){a.high + b.high + (a.low + b.low < a.low), a.low + b.low};
}

static Wide wide_negate(Wide a)
{
    return (Wide){-a.high - (a.low != 0), -a.low};
}

/* Bit 0 remembers whether anything was shifted out. `shift` is at least 1. */
static Wide wide_shift_right(Wide a, int shift)
{
    if (shift >= 128)
        return (Wide){0, a.high || a.low};
    if (shift >= 64) {
        a = (Wide){0, a.high | (a.low != 0)};
        shift -= 64;
    }
    if (shift == 0)
        return a;
    bool lost = a.low << (64 - shift);
    return (Wide){a.high >> shift, a.high << (64 - shift) | a.low >> shift | lost};
}

/* The term whose magnitude is a * 2^(scale - 64). */
static Term term_scaled(bool negative, Wide a, int scale)
{
    if (a.high == 0)
        return (Term){fp_scaled(negative, a.low, scale - 64), 0};
    int shift = __builtin_clzll(a.high);
    Term term = {fp_scaled(negative, a.high, scale), a.low << shift};
    term.head.significand |= a.low >> 1 >> (63 - shift);
    return term;
}

static uint64_t pack(Fp *fp, Unpacked x)
{
    return fp_pack(fp, x, ROUND_AS_FPSCR);
}

static uint64_t pack_term(Fp *fp, Term term)
{
    term.head.significand |= term.tail != 0;
    return pack(fp, term.head);
}

static Unpacked special(Kind kind, bool negative)
{
    return (Unpacked){.kind = kind, .negative = negative};
}

static Term exact_product(Unpacked a, Unpacked b)
{
    bool negative = a.negative != b.negative;
    if (a.kind == KIND_INFINITY || b.kind == KIND_INFINITY)
        return (Term){special(KIND_INFINITY, negative), 0};
    return term_scaled(negative, wide_multiply(a.significand, b.significand),
                       a.exponent + b.exponent - 62);
}

/* A finite term in two's complement, as a multiple of 2^(exponent - 125). */
static Wide aligned(Term term, int exponent)
{
    Wide magnitude = wide_shift_right((Wide){term.head.significand, term.tail},
                                      exponent - term.head.exponent + 2);
    return term.head.negative ? wide_negate(magnitude) : magnitude;
}

static uint64_t cancelled_sum(Fp *fp)
{
    bool down = (fp->fpscr & FPSCR_ROUNDING) >> FPSCR_ROUNDING_SHIFT == ROUND_DOWN;
    return down ? fp_sign_bit(fp->width) : 0;
}

/* Neither term is a NaN. */
static uint64_t rounded_sum(Fp *fp, Term a, Term b)
{
    if (a.head.kind != b.head.kind)
        return pack_term(fp, a.head.kind > b.head.kind ? a : b);
    if (a.head.kind != KIND_FINITE) {
        if (a.head.negative == b.head.negative)
            return pack(fp, a.head);
        return a.head.kind == KIND_INFINITY ? fp_invalid(fp) : cancelled_sum(fp);
    }
    int exponent = a.head.exponent > b.head.exponent ? a.head.exponent : b.head.exponent;
    Wide sum = wide_add(aligned(a, exponent), aligned(b, exponent));
    if (sum.high == 0 && sum.low == 0)
        return cancelled_sum(fp);
    bool negative = sum.high >> 63;
    return pack_term(fp, term_scaled(negative, negative ? wide_negate(sum) : sum, exponent - 61));
}

static uint64_t add_or_subtract(Fp *fp, uint64_t a_bits, uint64_t b_bits, bool subtract)
{
    Unpacked a = fp_unpack(fp, a_bits, fp->width), b = fp_unpack(fp, b_bits, fp->width);
    if (fp_is_nan(a) || fp_is_nan(b))
        return pack(fp, fp_leading_nan(a, b));
    b.negative ^= subtract;
    return rounded_sum(fp, (Term){a, 0}, (Term){b, 0});
}

uint64_t fp_add(Fp *fp, uint64_t a, uint64_t b)
{
    return add_or_subtract(fp, a, b, false);
}

uint64_t fp_sub(Fp *fp, uint64_t a, uint64_t b)
{
    return add_or_subtract(fp, a, b, true);
}

uint64_t fp_mul(Fp *fp, uint64_t a, uint64_t b)
{
    Unpacked x = fp_unpack(fp, a, fp->width), y = fp_unpack(fp, b, fp->width);
    if (fp_is_nan(x) || fp_is_nan(y))
        return pack(fp, fp_leading_nan(x, y));
    return fp_is_infinity_times_zero(x, y) ? fp_invalid(fp) : pack_term(fp, exact_product(x, y));
}

uint64_t fp_mul_add(Fp *fp, uint64_t addend, uint64_t a, uint64_t b)
{
    Unpacked z = fp_unpack(fp, addend, fp->width);
    Unpacked x = fp_unpack(fp, a, fp->width), y = fp_unpack(fp, b, fp->width);
    if (fp_is_infinity_times_zero(x, y) && z.kind != KIND_SIGNALLING_NAN)
        return fp_invalid(fp);
    if (fp_is_nan(z) || fp_is_nan(x) || fp_is_nan(y))
        return pack(fp, fp_leading_nan(z, fp_leading_nan(x, y)));
    return rounded_sum(fp, (Term){z, 0}, exact_product(x, y));
}

/* Long division of two 53-bit significands, 11 bits at a time. */
static Unpacked quotient(Unpacked a, Unpacked b)
{
    uint64_t remainder = a.significand >> 11, divisor = b.significand >> 11, digits = 0;
    for (int step = 0; step < 5; step++) {
        digits = digits << 11 | (remainder << 11) / divisor;
        remainder = (remainder << 11) % divisor;
    }
    return fp_scaled(a.negative != b.negative, digits << 1 | (remainder != 0),
                     a.exponent - b.exponent - 56);
}

uint64_t fp_div(Fp *fp, uint64_t a, uint64_t b)
{
    Unpacked x = fp_unpack(fp, a, fp->width), y = fp_unpack(fp, b, fp->width);
    if (fp_is_nan(x) || fp_is_nan(y))
        return pack(fp, fp_leading_nan(x, y));
    if (x.kind == y.kind)
        return x.kind == KIND_FINITE ? pack(fp, quotient(x, y)) : fp_invalid(fp);
    if (x.kind == KIND_FINITE && y.kind == KIND_ZERO)
        fp->fpscr |= FPSCR_DIVIDE_BY_ZERO;
    return pack(fp, special(x.kind > y.kind ? KIND_INFINITY : KIND_ZERO, x.negative != y.negative));
}

/* Finds 55 bits of the root, one for each two bits of the radicand. */
static Unpacked square_root(Unpacked a)
{
    bool odd = a.exponent & 1;
    uint64_t radicand = a.significand >> !odd, root = 0, remainder = 0;
    for (int step = 0; step < 55; step++) {
        remainder = remainder << 2 | radicand >> 62;
        radicand <<= 2;
        uint64_t trial = root << 2 | 1;
        bool fits = remainder >= trial;
        remainder -= fits ? trial : 0;
        root = root << 1 | fits;
    }
    return fp_scaled(false, root << 1 | (remainder != 0), (a.exponent - odd) / 2 - 55);
}

uint64_t fp_sqrt(Fp *fp, uint64_t a)
{
    Unpacked x = fp_unpack(fp, a, fp->width);
    if (fp_is_nan(x) || x.kind == KIND_ZERO)
        return pack(fp, x);
    if (x.negative)
        return fp_invalid(fp);
    return pack(fp, x.kind == KIND_FINITE ? square_root(x) : x);
}

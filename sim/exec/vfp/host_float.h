/* The host's floating-point arithmetic, used where it provably agrees with ARM's.
 *
 * IEEE 754 fixes every result but a NaN, so what must be ruled out is another mode or a new flag.
 * The host's own flags are never read, since that costs more than softfloat.h does. Instead a
 * result that is comfortably in range can have raised only Inexact, which most programs set early
 * and never clear; until they do, the result has to be shown exact.
 *
 * Each try_ function works on bit patterns, and folds to a few instructions when `fpscr` and
 * `width` are constants. Its result counts only if it returns true. */
#ifndef SIM_EXEC_VFP_HOST_FLOAT_H
#define SIM_EXEC_VFP_HOST_FLOAT_H

#include "sim/compiler.h"
#include "sim/exec/vfp/softfloat.h"

#include <float.h>
#include <math.h>

/* A host that keeps excess precision would round twice. */
enum { HOST_FLOAT_IS_IEEE = FLT_EVAL_METHOD == 0 };

typedef union HostSingle {
    uint32_t bits;
    float value;
} HostSingle;

typedef union HostDouble {
    uint64_t bits;
    double value;
} HostDouble;

#define AS_SINGLE(pattern) ((HostSingle){.bits = (uint32_t)(pattern)}.value)
#define AS_DOUBLE(pattern) ((HostDouble){.bits = (pattern)}.value)
#define SINGLE_BITS(number) ((uint64_t)(HostSingle){.value = (float)(number)}.bits)
#define DOUBLE_BITS(number) ((HostDouble){.value = (double)(number)}.bits)

#define HOST_COMPUTE(width, a, operator, b)                                                        \
    ((width) == WIDTH_64 ? DOUBLE_BITS(AS_DOUBLE(a) operator AS_DOUBLE(b))                         \
                         : SINGLE_BITS(AS_SINGLE(a) operator AS_SINGLE(b)))
#define HOST_COMPARE(width, a, operator, b)                                                        \
    ((width) == WIDTH_64 ? AS_DOUBLE(a) operator AS_DOUBLE(b) : AS_SINGLE(a) operator AS_SINGLE(b))

ALWAYS_INLINE double host_value(Width width, uint64_t a)
{
    return width == WIDTH_64 ? AS_DOUBLE(a) : AS_SINGLE(a);
}

ALWAYS_INLINE uint64_t host_bits(Width width, double number)
{
    return width == WIDTH_64 ? DOUBLE_BITS(number) : SINGLE_BITS(number);
}

#define HOST_MAGNITUDE_IS(width, a, operator, limit)                                               \
    ((width) == WIDTH_64 ? fabs(AS_DOUBLE(a)) operator DBL_##limit : fabsf(AS_SINGLE(a)) operator FLT_##limit)

ALWAYS_INLINE uint64_t host_negate(Width width, uint64_t a)
{
    return width == WIDTH_64 ? DOUBLE_BITS(-AS_DOUBLE(a)) : SINGLE_BITS(-AS_SINGLE(a));
}

ALWAYS_INLINE bool is_zero(Width width, uint64_t a)
{
    return HOST_COMPARE(width, a, ==, 0);
}

/* The exponent and the start of the fraction, which one integer comparison can place in a range. */
ALWAYS_INLINE uint32_t top_of(Width width, uint64_t a)
{
    return width == WIDTH_64 ? (uint32_t)(a >> 31) : (uint32_t)a * 2;
}

ALWAYS_INLINE uint32_t top_of_infinity(Width width)
{
    return -top_of(width, fp_min_normal(width));
}

ALWAYS_INLINE bool is_finite(Width width, uint64_t a)
{
    return top_of(width, a) < top_of_infinity(width);
}

ALWAYS_INLINE bool is_denormal(Width width, uint64_t a)
{
    return HOST_MAGNITUDE_IS(width, a, <, MIN) && !is_zero(width, a);
}

/* Finite, and too large to have been tiny before it was rounded. */
ALWAYS_INLINE bool is_in_range(Width width, uint64_t a)
{
    uint32_t least = top_of(width, fp_min_normal(width)) + 1;
    return top_of(width, a) - least < top_of_infinity(width) - least;
}

ALWAYS_INLINE bool is_far_from_tiny(Width width, uint64_t a)
{
    return HOST_MAGNITUDE_IS(width, a, >, MIN * 0x1p60F);
}

/* Whether the fractions, less trailing zeros, are so short that the product needs no rounding. */
ALWAYS_INLINE bool product_fits(Width width, uint64_t a, uint64_t b)
{
    unsigned bits = fp_fraction_bits(width);
    unsigned a_length = bits - __builtin_ctzll(a | fp_min_normal(width));
    unsigned b_length = bits - __builtin_ctzll(b | fp_min_normal(width));
    return a_length + b_length < bits || a_length == 0 || b_length == 0;
}

ALWAYS_INLINE bool product_is(Width width, uint64_t a, uint64_t b, uint64_t product)
{
    return product_fits(width, a, b) && HOST_COMPUTE(width, a, *, b) == product &&
           (is_in_range(width, product) || is_zero(width, product));
}

/* Taking the larger term from a rounded sum is always exact. */
ALWAYS_INLINE bool sum_is(Width width, uint64_t a, uint64_t b, uint64_t sum)
{
    return HOST_COMPARE(width, HOST_COMPUTE(width, sum, -, a), ==, b) &&
           HOST_COMPARE(width, HOST_COMPUTE(width, sum, -, b), ==, a);
}

enum {
    FPSCR_FOREIGN_MODES = FPSCR_ROUNDING | FPSCR_LENGTH,
    FPSCR_UNUSUAL_MODES = FPSCR_FOREIGN_MODES | FPSCR_FLUSH_TO_ZERO,
    /* Reserved in the register. It has an attempt give up on a result that is out of range. */
    FPSCR_HASTY = 1 << 6,
};

ALWAYS_INLINE bool fpscr_is_usual(uint32_t fpscr)
{
    return (fpscr & (FPSCR_UNUSUAL_MODES | FPSCR_INEXACT)) == FPSCR_INEXACT;
}

ALWAYS_INLINE bool is_flushed(uint32_t fpscr, Width width, uint64_t a)
{
    return UNLIKELY(fpscr & FPSCR_FLUSH_TO_ZERO) && is_denormal(width, a);
}

/* Whether the modes make no difference to an operation on these values. */
ALWAYS_INLINE bool modes_are_moot(uint32_t fpscr, Width width, uint64_t a, uint64_t b, uint64_t c)
{
    return HOST_FLOAT_IS_IEEE && !(fpscr & FPSCR_FOREIGN_MODES) && !is_flushed(fpscr, width, a) &&
           !is_flushed(fpscr, width, b) && !is_flushed(fpscr, width, c);
}

/* Whether a result that is in range stands. `exact` is evaluated only when it matters. */
#define HOST_RESULT_STANDS(fpscr, width, a, b, c, exact)                                           \
    (modes_are_moot(fpscr, width, a, b, c) && ((fpscr)&FPSCR_INEXACT || (exact)))

/* A denormal sum is exact, so it raises no Underflow. So is a sum that is an infinite term. */
ALWAYS_INLINE bool try_add(uint32_t fpscr, Width width, uint64_t a, uint64_t b, uint64_t *result)
{
    uint64_t sum = *result = HOST_COMPUTE(width, a, +, b);
    if (LIKELY(is_finite(width, sum)))
        return HOST_RESULT_STANDS(fpscr, width, a, b, sum, sum_is(width, a, b, sum));
    return !(fpscr & FPSCR_HASTY) &&
           (HOST_COMPARE(width, sum, ==, a) || HOST_COMPARE(width, sum, ==, b)) &&
           modes_are_moot(fpscr, width, a, b, 0);
}

ALWAYS_INLINE bool try_mul(uint32_t fpscr, Width width, uint64_t a, uint64_t b, uint64_t *result)
{
    uint64_t product = *result = HOST_COMPUTE(width, a, *, b);
    if (LIKELY(is_in_range(width, product)))
        return HOST_RESULT_STANDS(fpscr, width, a, b, 0, product_fits(width, a, b));
    return !(fpscr & FPSCR_HASTY) && is_zero(width, product) &&
           (is_zero(width, a) || is_zero(width, b)) && modes_are_moot(fpscr, width, a, b, 0);
}

ALWAYS_INLINE bool try_div(uint32_t fpscr, Width width, uint64_t a, uint64_t b, uint64_t *result)
{
    uint64_t ratio = *result = HOST_COMPUTE(width, a, /, b);
    return (LIKELY(is_in_range(width, ratio)) ||
            (!(fpscr & FPSCR_HASTY) && is_zero(width, ratio) && is_zero(width, a))) &&
           HOST_RESULT_STANDS(fpscr, width, a, b, 0, product_is(width, ratio, b, a));
}

ALWAYS_INLINE bool try_sqrt(uint32_t fpscr, Width width, uint64_t a, uint64_t *result)
{
    uint64_t root = *result =
        width == WIDTH_64 ? DOUBLE_BITS(sqrt(AS_DOUBLE(a))) : SINGLE_BITS(sqrtf(AS_SINGLE(a)));
    return LIKELY(is_finite(width, root)) &&
           HOST_RESULT_STANDS(fpscr, width, a, 0, 0, product_is(width, root, root, a));
}

/* The product is rounded before it is added. */
ALWAYS_INLINE bool try_mul_then_add(uint32_t fpscr, Width width, uint64_t addend, uint64_t a,
                                    uint64_t b, uint64_t *result)
{
    uint64_t product;
    return try_mul(fpscr, width, a, b, &product) && try_add(fpscr, width, addend, product, result);
}

/* This calls the C library, unless the compiler may use a fused instruction. */
ALWAYS_INLINE bool try_mul_add(uint32_t fpscr, Width width, uint64_t addend, uint64_t a, uint64_t b,
                               uint64_t *result)
{
    if (!(fpscr & FPSCR_INEXACT))
        return product_fits(width, a, b) && try_mul_then_add(fpscr, width, addend, a, b, result);
    uint64_t sum = *result = width == WIDTH_64
                                 ? DOUBLE_BITS(fma(AS_DOUBLE(a), AS_DOUBLE(b), AS_DOUBLE(addend)))
                                 : SINGLE_BITS(fmaf(AS_SINGLE(a), AS_SINGLE(b), AS_SINGLE(addend)));
    /* Beside an addend that is far from tiny, a product cannot leave a remainder that rounds to 0.
     */
    return (LIKELY(is_in_range(width, sum)) ||
            (!(fpscr & FPSCR_HASTY) && is_zero(width, sum) &&
             (is_zero(width, a) || is_zero(width, b) || is_far_from_tiny(width, addend)))) &&
           modes_are_moot(fpscr, width, addend, a, b);
}

/* The sign is that of a - b. */
ALWAYS_INLINE bool try_compare(uint32_t fpscr, Width width, uint64_t a, uint64_t b, int64_t *sign)
{
    *sign = (int64_t)HOST_COMPARE(width, a, >, b) - HOST_COMPARE(width, a, <, b);
    bool unordered = width == WIDTH_64 ? isunordered(AS_DOUBLE(a), AS_DOUBLE(b))
                                       : isunordered(AS_SINGLE(a), AS_SINGLE(b));
    return LIKELY(!unordered) && !is_flushed(fpscr, width, a) && !is_flushed(fpscr, width, b);
}

/* Between single and double precision, to `width`. */
ALWAYS_INLINE bool try_convert(uint32_t fpscr, Width width, uint64_t a, uint64_t *result)
{
    Width from = other_precision(width);
    double number = host_value(from, a);
    *result = host_bits(width, number);
    if (width == WIDTH_64)
        return LIKELY(is_finite(from, a)) && !is_flushed(fpscr, from, a);
    return (LIKELY(is_in_range(width, *result)) || is_zero(from, a)) &&
           HOST_RESULT_STANDS(fpscr, width, 0, 0, 0, AS_SINGLE(*result) == number);
}

/* To 32 bits, rounding towards zero. */
ALWAYS_INLINE bool try_truncate(uint32_t fpscr, Width width, uint64_t a, bool is_unsigned,
                                uint64_t *result)
{
    double number = host_value(width, a);
    if (UNLIKELY(!(is_unsigned ? number > -1 && number < 0x1p32 : fabs(number) < 0x1p31)))
        return false;
    int64_t whole = (int64_t)number;
    *result = (uint32_t)whole;
    return HOST_RESULT_STANDS(fpscr, width, a, 0, 0, (double)whole == number);
}

ALWAYS_INLINE bool try_from_integer(uint32_t fpscr, Width width, int64_t a, uint64_t *result)
{
    *result = width == WIDTH_64 ? DOUBLE_BITS(a) : SINGLE_BITS(a);
    return width == WIDTH_64 ||
           HOST_RESULT_STANDS(fpscr, width, 0, 0, 0, (int64_t)AS_SINGLE(*result) == a);
}

#endif

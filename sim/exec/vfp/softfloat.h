/* ARM's floating-point arithmetic, on bit patterns and in integers alone, so that no result or
 * flag depends on the host. Each function is the one of the same name in the manual's pseudocode
 * (FPAdd, FPMulAdd and so on). */
#ifndef SIM_EXEC_VFP_SOFTFLOAT_H
#define SIM_EXEC_VFP_SOFTFLOAT_H

#include "sim/exec/vfp/fpscr.h"
#include "sim/isa/insn.h"

/* The precision to work in, the modes to obey, and the flags raised so far. */
typedef struct Fp {
    Width width;
    uint32_t fpscr;
} Fp;

/* The integer side of a conversion. */
typedef struct Fixed {
    uint8_t bits, fraction_bits;
    bool is_unsigned;
} Fixed;

static inline unsigned fp_fraction_bits(Width width)
{
    return width == WIDTH_64 ? 52 : width == WIDTH_32 ? 23 : 10;
}

static inline uint64_t fp_sign_bit(Width width)
{
    return UINT64_C(1) << (width_bits(width) - 1);
}

/* The smallest normal number, which is also the exponent field's unit. */
static inline uint64_t fp_min_normal(Width width)
{
    return UINT64_C(1) << fp_fraction_bits(width);
}

static inline uint64_t fp_infinity(Width width)
{
    return fp_sign_bit(width) - fp_min_normal(width);
}

static inline uint64_t fp_abs(Width width, uint64_t a)
{
    return a & (fp_sign_bit(width) - 1);
}

static inline uint64_t fp_neg(Width width, uint64_t a)
{
    return a ^ fp_sign_bit(width);
}

uint64_t fp_add(Fp *fp, uint64_t a, uint64_t b);
uint64_t fp_sub(Fp *fp, uint64_t a, uint64_t b);
uint64_t fp_mul(Fp *fp, uint64_t a, uint64_t b);
uint64_t fp_mul_add(Fp *fp, uint64_t addend, uint64_t a, uint64_t b);
uint64_t fp_div(Fp *fp, uint64_t a, uint64_t b);
uint64_t fp_sqrt(Fp *fp, uint64_t a);

/* `signalling` makes a quiet NaN raise Invalid Operation too. */
Order fp_compare(Fp *fp, uint64_t a, uint64_t b, bool signalling);

/* `wanted` is ORDER_GREATER for FPMax and ORDER_LESS for FPMin. The second form is FPMaxNum and
 * FPMinNum, which prefer a number to a quiet NaN. */
uint64_t fp_extreme(Fp *fp, uint64_t a, uint64_t b, Order wanted);
uint64_t fp_extreme_number(Fp *fp, uint64_t a, uint64_t b, Order wanted);

uint64_t fp_round_int(Fp *fp, uint64_t a, Rounding rounding, bool exact);
uint64_t fp_convert(Fp *fp, uint64_t a, Width from);
int64_t fp_to_fixed(Fp *fp, uint64_t a, Fixed fixed, Rounding rounding);
uint64_t fp_from_fixed(Fp *fp, uint32_t a, Fixed fixed, Rounding rounding);

#endif

/* Floating-point numbers taken apart, and put together again with rounding. The files behind
 * softfloat.h share these. */
#ifndef SIM_EXEC_VFP_UNPACKED_H
#define SIM_EXEC_VFP_UNPACKED_H

#include "sim/exec/vfp/softfloat.h"

/* In order of magnitude, and then of priority among NaNs. */
typedef enum Kind {
    KIND_ZERO,
    KIND_FINITE,
    KIND_INFINITY,
    KIND_QUIET_NAN,
    KIND_SIGNALLING_NAN
} Kind;

/* A finite number is significand * 2^(exponent - 63), with bit 63 set; bit 0 is also set if any
 * lower bits were lost. A NaN has its fraction below bit 63. */
typedef struct Unpacked {
    uint64_t significand;
    int exponent;
    uint8_t kind;
    bool negative;
} Unpacked;

static inline bool fp_is_nan(Unpacked x)
{
    return x.kind >= KIND_QUIET_NAN;
}

/* FPProcessNaNs: a signalling NaN wins over a quiet one, and otherwise the first does. */
static inline Unpacked fp_leading_nan(Unpacked a, Unpacked b)
{
    return b.kind > a.kind ? b : a;
}

static inline bool fp_is_infinity_times_zero(Unpacked a, Unpacked b)
{
    return (a.kind == KIND_INFINITY && b.kind == KIND_ZERO) ||
           (a.kind == KIND_ZERO && b.kind == KIND_INFINITY);
}

Unpacked fp_unpack(Fp *fp, uint64_t bits, Width width);

/* The number magnitude * 2^scale. */
Unpacked fp_scaled(bool negative, uint64_t magnitude, int scale);

/* FPRound for a finite number, and FPProcessNaN for a NaN. */
uint64_t fp_pack(Fp *fp, Unpacked x, Rounding rounding);

/* Raises Invalid Operation and gives the default NaN. */
uint64_t fp_invalid(Fp *fp);

/* x's significand divided by 2^shift and rounded to a whole number. `shift` is at least 1. */
uint64_t fp_round_significand(const Fp *fp, Unpacked x, int shift, Rounding rounding,
                              bool *inexact);

#endif

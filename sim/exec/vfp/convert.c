/* The operations of softfloat.h that change a number's format, or round it to an integer. */
#include "sim/exec/vfp/unpacked.h"

uint64_t fp_convert(Fp *fp, uint64_t a, Width from)
{
    return fp_pack(fp, fp_unpack(fp, a, from), ROUND_AS_FPSCR);
}

uint64_t fp_round_int(Fp *fp, uint64_t a, Rounding rounding, bool exact)
{
    Unpacked x = fp_unpack(fp, a, fp->width);
    if (x.kind == KIND_FINITE && x.exponent < (int)fp_fraction_bits(fp->width)) {
        bool inexact;
        uint64_t whole = fp_round_significand(fp, x, 63 - x.exponent, rounding, &inexact);
        x = fp_scaled(x.negative, whole, 0);
        if (inexact && exact)
            fp->fpscr |= FPSCR_INEXACT;
    }
    return fp_pack(fp, x, rounding);
}

int64_t fp_to_fixed(Fp *fp, uint64_t a, Fixed fixed, Rounding rounding)
{
    Unpacked x = fp_unpack(fp, a, fp->width);
    if (fp_is_nan(x))
        fp->fpscr |= FPSCR_INVALID;
    if (fp_is_nan(x) || x.kind == KIND_ZERO)
        return 0;

    int64_t highest = (INT64_C(1) << (fixed.bits - !fixed.is_unsigned)) - 1;
    int64_t lowest = fixed.is_unsigned ? 0 : ~highest;
    int exponent = x.exponent + fixed.fraction_bits;
    if (x.kind == KIND_FINITE && exponent < fixed.bits) {
        bool inexact;
        int64_t whole = (int64_t)fp_round_significand(fp, x, 63 - exponent, rounding, &inexact);
        int64_t result = x.negative ? -whole : whole;
        if (result >= lowest && result <= highest) {
            fp->fpscr |= inexact ? FPSCR_INEXACT : 0;
            return result;
        }
    }
    fp->fpscr |= FPSCR_INVALID;
    return x.negative ? lowest : highest;
}

uint64_t fp_from_fixed(Fp *fp, uint32_t a, Fixed fixed, Rounding rounding)
{
    uint64_t modulus = UINT64_C(1) << fixed.bits, value = a & (modulus - 1);
    bool negative = !fixed.is_unsigned && value >= modulus / 2;
    uint64_t magnitude = negative ? modulus - value : value;
    return fp_pack(fp, fp_scaled(negative, magnitude, -fixed.fraction_bits), rounding);
}

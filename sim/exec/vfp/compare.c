/* The operations of softfloat.h that put numbers in order. */
#include "sim/exec/vfp/unpacked.h"

/* An integer that sorts as the number does. `x` is `bits` unpacked, and so perhaps flushed. */
static int64_t sort_key(const Fp *fp, uint64_t bits, Unpacked x)
{
    int64_t magnitude = x.kind == KIND_ZERO ? 0 : (int64_t)fp_abs(fp->width, bits);
    return x.negative ? -magnitude : magnitude;
}

Order fp_compare(Fp *fp, uint64_t a, uint64_t b, bool signalling)
{
    Unpacked x = fp_unpack(fp, a, fp->width), y = fp_unpack(fp, b, fp->width);
    if (fp_is_nan(x) || fp_is_nan(y)) {
        if (signalling || fp_leading_nan(x, y).kind == KIND_SIGNALLING_NAN)
            fp->fpscr |= FPSCR_INVALID;
        return ORDER_UNORDERED;
    }
    int64_t left = sort_key(fp, a, x), right = sort_key(fp, b, y);
    return left < right ? ORDER_LESS : left > right ? ORDER_GREATER : ORDER_EQUAL;
}

uint64_t fp_extreme(Fp *fp, uint64_t a, uint64_t b, Order wanted)
{
    Unpacked x = fp_unpack(fp, a, fp->width), y = fp_unpack(fp, b, fp->width);
    Order order = fp_compare(fp, a, b, false);
    if (order == ORDER_EQUAL) /* -0 counts as less than +0 */
        order = x.negative ? ORDER_LESS : ORDER_GREATER;
    Unpacked chosen = order == ORDER_UNORDERED ? fp_leading_nan(x, y) : order == wanted ? x : y;
    return fp_pack(fp, chosen, ROUND_AS_FPSCR);
}

uint64_t fp_extreme_number(Fp *fp, uint64_t a, uint64_t b, Order wanted)
{
    bool a_quiet = fp_unpack(fp, a, fp->width).kind == KIND_QUIET_NAN;
    bool b_quiet = fp_unpack(fp, b, fp->width).kind == KIND_QUIET_NAN;
    uint64_t infinity = fp_infinity(fp->width);
    uint64_t loser = wanted == ORDER_GREATER ? fp_neg(fp->width, infinity) : infinity;
    return fp_extreme(fp, a_quiet && !b_quiet ? loser : a, b_quiet && !a_quiet ? loser : b, wanted);
}

/* The common floating-point operations on the host's vectors. As in vfp/host_float.h, a result that
 * is comfortably in range is the same everywhere and can have raised only Inexact. If any element
 * is not, the whole instruction is left to soft_float.c. */
#ifndef SIM_EXEC_NEON_HOST_VECTOR_H
#define SIM_EXEC_NEON_HOST_VECTOR_H

#include "sim/exec/neon/vector.h"
#include "sim/exec/vfp/host_float.h"

typedef VECTOR_OF(double) F64;

enum {
    MAGNITUDE = 0x7fffffff,
    INFINITY_BITS = 0x7f800000,
    SAFE_BITS = 0x01000000, /* twice the smallest normal number */
};

/* Both masks are all ones in the elements concerned. */
typedef struct Attempt {
    S32 doubtful;
    S32 inexact;
    bool tracks_inexact; /* false once the flag is set anyway */
} Attempt;

ALWAYS_INLINE S32 magnitude(F32 x)
{
    return (S32)x & MAGNITUDE;
}

ALWAYS_INLINE F32 absolute(F32 x)
{
    return (F32)magnitude(x);
}

/* Small enough to be flushed, but not zero. */
ALWAYS_INLINE S32 tiny(F32 x)
{
    return (magnitude(x) < SAFE_BITS) & (magnitude(x) > 0);
}

ALWAYS_INLINE S32 not_finite(F32 x)
{
    return magnitude(x) >= INFINITY_BITS;
}

ALWAYS_INLINE F64 low_doubles(F32 x)
{
    return (F64){x[0], x[1]};
}

ALWAYS_INLINE F64 high_doubles(F32 x)
{
    return low_doubles((F32)SHUFFLE(U32, x, x, 2, 3, 2, 3));
}

/* Where the product has too many bits for a single, which a double would hold. */
ALWAYS_INLINE S32 product_is_rounded(F32 a, F32 b)
{
    Vector low = (Vector)(low_doubles(a) * low_doubles(b));
    Vector high = (Vector)(high_doubles(a) * high_doubles(b));
    return (U32)vector_evens(WIDTH_32, low, high) << 3 != 0;
}

/* The terms are not tiny. */
ALWAYS_INLINE F32 attempt_add(Attempt *so_far, F32 a, F32 b)
{
    F32 sum = a + b;
    so_far->doubtful |= tiny(sum) | not_finite(sum);
    if (so_far->tracks_inexact)
        so_far->inexact |= (sum - a != b) | (sum - b != a);
    return sum;
}

ALWAYS_INLINE F32 attempt_multiply(Attempt *so_far, F32 a, F32 b)
{
    F32 product = a * b;
    so_far->doubtful |=
        ((magnitude(product) < SAFE_BITS) & (a != 0) & (b != 0)) | not_finite(product);
    if (so_far->tracks_inexact)
        so_far->inexact |= product_is_rounded(a, b);
    return product;
}

ALWAYS_INLINE F32 attempt_multiply_add(Attempt *so_far, F32 addend, F32 a, F32 b, bool fused)
{
    so_far->doubtful |= tiny(addend);
    if (!fused || so_far->tracks_inexact) {
        F32 product = attempt_multiply(so_far, a, b);
        if (fused) /* which is the same if the product is exact */
            so_far->doubtful |= so_far->inexact;
        return attempt_add(so_far, addend, product);
    }
    /* Rounding twice goes wrong only if the first time lands halfway between two singles. */
    F64 low = low_doubles(a) * low_doubles(b) + low_doubles(addend);
    F64 high = high_doubles(a) * high_doubles(b) + high_doubles(addend);
    F32 sum = {(float)low[0], (float)low[1], (float)high[0], (float)high[1]};
    U32 bottoms = (U32)vector_evens(WIDTH_32, (Vector)low, (Vector)high);
    S32 nonzero = magnitude((F32)vector_odds(WIDTH_32, (Vector)low, (Vector)high)) > 0;
    so_far->doubtful |=
        (bottoms << 3 == 1U << 31) | not_finite(sum) | ((magnitude(sum) < SAFE_BITS) & nonzero);
    return sum;
}

/* Where a is at least b, or with `strictly` more. */
ALWAYS_INLINE Vector attempt_exceeds(Attempt *so_far, F32 a, F32 b, bool strictly)
{
    so_far->doubtful |= (magnitude(a) > INFINITY_BITS) | (magnitude(b) > INFINITY_BITS);
    return (Vector)(strictly ? a > b : a >= b);
}

/* Of two equal numbers, only the signs of zeros can differ. */
ALWAYS_INLINE Vector attempt_extreme(Attempt *so_far, F32 a, F32 b, bool greatest)
{
    Vector a_wins = attempt_exceeds(so_far, a, b, false),
           b_wins = attempt_exceeds(so_far, b, a, false);
    if (greatest)
        return ((Vector)a | ~a_wins) & ((Vector)b | ~b_wins);
    return ((Vector)a & b_wins) | ((Vector)b & a_wins);
}

ALWAYS_INLINE F32 power_of_two(int exponent)
{
    return (F32)((S32){0} + ((127 + exponent) << 23));
}

/* Rounding towards zero, for results that a signed word holds. */
ALWAYS_INLINE Vector attempt_to_fixed(Attempt *so_far, const Insn *insn, F32 x)
{
    F32 scaled = x * power_of_two((int)insn->imm);
    S32 fits = (absolute(scaled) < 0x1p31F) & (insn->is_unsigned ? scaled > -1 : ~(S32){0});
    S32 whole = __builtin_convertvector((F32)((S32)scaled & fits), S32);
    so_far->doubtful |= ~fits | tiny(x);
    so_far->inexact |= __builtin_convertvector(whole, F32) != scaled;
    return (Vector)whole;
}

/* Each half converts exactly, so only their sum is rounded. */
ALWAYS_INLINE Vector attempt_from_fixed(Attempt *so_far, const Insn *insn, Vector x)
{
    S32 high = (S32)x >> 16, low = (S32)x & 0xffff;
    if (insn->is_unsigned)
        high &= 0xffff;
    F32 sum = attempt_add(so_far, __builtin_convertvector(high, F32) * 0x1p16F,
                          __builtin_convertvector(low, F32));
    return (Vector)(sum * power_of_two(-(int)insn->imm));
}

ALWAYS_INLINE Vector attempt_operation(Attempt *so_far, const Insn *insn, F32 d, F32 n, F32 m)
{
    if (insn->op == OP_NEON_FROM_FIXED)
        return attempt_from_fixed(so_far, insn, (Vector)m);
    if (insn->op == OP_NEON_TO_FIXED && insn->rounding == ROUND_TO_ZERO)
        return attempt_to_fixed(so_far, insn, m);

    so_far->doubtful = tiny(n) | tiny(m);
    // clang-format off
    switch (insn->op) {
    case OP_NEON_FADD:    return (Vector)attempt_add(so_far, n, m);
    case OP_NEON_FSUB:    return (Vector)attempt_add(so_far, n, -m);
    case OP_NEON_FABD:    return (Vector)absolute(attempt_add(so_far, n, -m));
    case OP_NEON_FMUL:    return (Vector)attempt_multiply(so_far, n, m);
    case OP_NEON_FMLA:    return (Vector)attempt_multiply_add(so_far, d, n, m, false);
    case OP_NEON_FMLS:    return (Vector)attempt_multiply_add(so_far, d, -n, m, false);
    case OP_NEON_FFMA:    return (Vector)attempt_multiply_add(so_far, d, n, m, true);
    case OP_NEON_FFMS:    return (Vector)attempt_multiply_add(so_far, d, -n, m, true);
    case OP_NEON_FRECPS:  return (Vector)attempt_multiply_add(so_far, (F32){0} + 2, -n, m, false);
    case OP_NEON_FRSQRTS: return (Vector)(attempt_multiply_add(so_far, (F32){0} + 3, -n, m, false) / 2);
    case OP_NEON_FMAX:
    case OP_NEON_FMAXNM:  return attempt_extreme(so_far, n, m, true);
    case OP_NEON_FMIN:
    case OP_NEON_FMINNM:  return attempt_extreme(so_far, n, m, false);
    case OP_NEON_FCEQ:    return attempt_exceeds(so_far, n, m, false) & attempt_exceeds(so_far, m, n, false);
    case OP_NEON_FCGE:    return attempt_exceeds(so_far, n, m, false);
    case OP_NEON_FCGT:    return attempt_exceeds(so_far, n, m, true);
    case OP_NEON_FCLE:    return attempt_exceeds(so_far, m, n, false);
    case OP_NEON_FCLT:    return attempt_exceeds(so_far, m, n, true);
    case OP_NEON_FACGE:   return attempt_exceeds(so_far, absolute(n), absolute(m), false);
    case OP_NEON_FACGT:   return attempt_exceeds(so_far, absolute(n), absolute(m), true);
    default:              return (Vector)(so_far->doubtful = ~(S32){0});
    }
    // clang-format on
}

/* False, having changed nothing, if there is any doubt. */
ALWAYS_INLINE bool neon_try_host(Cpu *cpu, const Insn *insn, Vector d, Vector n, Vector m,
                                 Vector *result)
{
    Attempt attempt = {.tracks_inexact = !(cpu->fpscr & FPSCR_INEXACT)};
    *result = attempt_operation(&attempt, insn, (F32)d, (F32)n, (F32)m);
    if (UNLIKELY(!HOST_FLOAT_IS_IEEE || vector_any((Vector)attempt.doubtful)))
        return false;
    if (attempt.tracks_inexact && vector_any((Vector)attempt.inexact))
        cpu->fpscr |= FPSCR_INEXACT;
    return true;
}

#endif

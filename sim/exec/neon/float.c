/* The common floating-point operations on the host's vectors. As in vfp/host_float.h, a result that
 * is comfortably in range is the same everywhere and can have raised only Inexact. If any element
 * is not, the whole instruction is left to soft_float.c. */
#include "sim/exec/neon/neon.h"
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
ALWAYS_INLINE F32 add(Attempt *attempt, F32 a, F32 b)
{
    F32 sum = a + b;
    attempt->doubtful |= tiny(sum) | not_finite(sum);
    if (attempt->tracks_inexact)
        attempt->inexact |= (sum - a != b) | (sum - b != a);
    return sum;
}

ALWAYS_INLINE F32 multiply(Attempt *attempt, F32 a, F32 b)
{
    F32 product = a * b;
    attempt->doubtful |=
        ((magnitude(product) < SAFE_BITS) & (a != 0) & (b != 0)) | not_finite(product);
    if (attempt->tracks_inexact)
        attempt->inexact |= product_is_rounded(a, b);
    return product;
}

ALWAYS_INLINE F32 multiply_add(Attempt *attempt, F32 addend, F32 a, F32 b, bool fused)
{
    attempt->doubtful |= tiny(addend);
    if (!fused || attempt->tracks_inexact) {
        F32 product = multiply(attempt, a, b);
        if (fused) /* which is the same if the product is exact */
            attempt->doubtful |= attempt->inexact;
        return add(attempt, addend, product);
    }
    /* Rounding twice goes wrong only if the first time lands halfway between two singles. */
    F64 low = low_doubles(a) * low_doubles(b) + low_doubles(addend);
    F64 high = high_doubles(a) * high_doubles(b) + high_doubles(addend);
    F32 sum = {(float)low[0], (float)low[1], (float)high[0], (float)high[1]};
    U32 bottoms = (U32)vector_evens(WIDTH_32, (Vector)low, (Vector)high);
    S32 nonzero = magnitude((F32)vector_odds(WIDTH_32, (Vector)low, (Vector)high)) > 0;
    attempt->doubtful |=
        (bottoms << 3 == 1U << 31) | not_finite(sum) | ((magnitude(sum) < SAFE_BITS) & nonzero);
    return sum;
}

/* Where a is at least b, or with `strictly` more. */
ALWAYS_INLINE Vector exceeds(Attempt *attempt, F32 a, F32 b, bool strictly)
{
    attempt->doubtful |= (magnitude(a) > INFINITY_BITS) | (magnitude(b) > INFINITY_BITS);
    return (Vector)(strictly ? a > b : a >= b);
}

/* Of two equal numbers, only the signs of zeros can differ. */
ALWAYS_INLINE Vector extreme(Attempt *attempt, F32 a, F32 b, bool greatest)
{
    Vector a_wins = exceeds(attempt, a, b, false), b_wins = exceeds(attempt, b, a, false);
    if (greatest)
        return ((Vector)a | ~a_wins) & ((Vector)b | ~b_wins);
    return ((Vector)a & b_wins) | ((Vector)b & a_wins);
}

ALWAYS_INLINE F32 power_of_two(int exponent)
{
    return (F32)((S32){0} + ((127 + exponent) << 23));
}

/* Rounding towards zero, for results that a signed word holds. */
ALWAYS_INLINE Vector to_fixed(Attempt *attempt, const Insn *insn, F32 x)
{
    F32 scaled = x * power_of_two((int)insn->imm);
    S32 fits = (absolute(scaled) < 0x1p31F) & (insn->is_unsigned ? scaled > -1 : ~(S32){0});
    S32 whole = __builtin_convertvector((F32)((S32)scaled & fits), S32);
    attempt->doubtful |= ~fits | tiny(x);
    attempt->inexact |= __builtin_convertvector(whole, F32) != scaled;
    return (Vector)whole;
}

/* Each half converts exactly, so only their sum is rounded. */
ALWAYS_INLINE Vector from_fixed(Attempt *attempt, const Insn *insn, Vector x)
{
    S32 high = (S32)x >> 16, low = (S32)x & 0xffff;
    if (insn->is_unsigned)
        high &= 0xffff;
    F32 sum = add(attempt, __builtin_convertvector(high, F32) * 0x1p16F,
                  __builtin_convertvector(low, F32));
    return (Vector)(sum * power_of_two(-(int)insn->imm));
}

ALWAYS_INLINE Vector compute(Attempt *attempt, const Insn *insn, F32 d, F32 n, F32 m)
{
    if (insn->op == OP_NEON_FROM_FIXED)
        return from_fixed(attempt, insn, (Vector)m);
    if (insn->op == OP_NEON_TO_FIXED && insn->rounding == ROUND_TO_ZERO)
        return to_fixed(attempt, insn, m);

    attempt->doubtful = tiny(n) | tiny(m);
    // clang-format off
    switch (insn->op) {
    case OP_NEON_FADD:    return (Vector)add(attempt, n, m);
    case OP_NEON_FSUB:    return (Vector)add(attempt, n, -m);
    case OP_NEON_FABD:    return (Vector)absolute(add(attempt, n, -m));
    case OP_NEON_FMUL:    return (Vector)multiply(attempt, n, m);
    case OP_NEON_FMLA:    return (Vector)multiply_add(attempt, d, n, m, false);
    case OP_NEON_FMLS:    return (Vector)multiply_add(attempt, d, -n, m, false);
    case OP_NEON_FFMA:    return (Vector)multiply_add(attempt, d, n, m, true);
    case OP_NEON_FFMS:    return (Vector)multiply_add(attempt, d, -n, m, true);
    case OP_NEON_FRECPS:  return (Vector)multiply_add(attempt, (F32){0} + 2, -n, m, false);
    case OP_NEON_FRSQRTS: return (Vector)(multiply_add(attempt, (F32){0} + 3, -n, m, false) / 2);
    case OP_NEON_FMAX:
    case OP_NEON_FMAXNM:  return extreme(attempt, n, m, true);
    case OP_NEON_FMIN:
    case OP_NEON_FMINNM:  return extreme(attempt, n, m, false);
    case OP_NEON_FCEQ:    return exceeds(attempt, n, m, false) & exceeds(attempt, m, n, false);
    case OP_NEON_FCGE:    return exceeds(attempt, n, m, false);
    case OP_NEON_FCGT:    return exceeds(attempt, n, m, true);
    case OP_NEON_FCLE:    return exceeds(attempt, m, n, false);
    case OP_NEON_FCLT:    return exceeds(attempt, m, n, true);
    case OP_NEON_FACGE:   return exceeds(attempt, absolute(n), absolute(m), false);
    case OP_NEON_FACGT:   return exceeds(attempt, absolute(n), absolute(m), true);
    default:              return (Vector)(attempt->doubtful = ~(S32){0});
    }
    // clang-format on
}

Vector neon_float(Cpu *cpu, const Insn *insn, Vector d, Vector n, Vector m)
{
    Attempt attempt = {.tracks_inexact = !(cpu->fpscr & FPSCR_INEXACT)};
    Vector result = compute(&attempt, insn, (F32)d, (F32)n, (F32)m);
    if (UNLIKELY(!HOST_FLOAT_IS_IEEE || vector_any((Vector)attempt.doubtful)))
        return neon_soft_float(cpu, insn, d, n, m);
    if (attempt.tracks_inexact && vector_any((Vector)attempt.inexact))
        cpu->fpscr |= FPSCR_INEXACT;
    return result;
}

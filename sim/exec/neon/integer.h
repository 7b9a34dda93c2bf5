/* The integer operations. Each is one expression on whole vectors, from which a kernel is made for
 * every type of element that it takes. */
#ifndef SIM_EXEC_NEON_INTEGER_H
#define SIM_EXEC_NEON_INTEGER_H

#include "sim/exec/neon/neon.h"

/* What an expression may use:
 *   n, m         the operands, signed or unsigned as the instruction says
 *   ud, un, um   the old result and the operands as unsigned, so that they wrap round
 *   T, U         those two types, with elements of BITS bits
 * A comparison gives all ones where it holds. */

#define IS_SIGNED ((T){-1}[0] < 1)
#define ONES (~(U){0})
#define HALF (BITS / 2)

/* The shift may be by a whole element, which C does not allow in one step. */
#define SHIFTED_RIGHT(x) (U)((x) >> (imm - 1) >> 1)
#define ROUNDED_RIGHT(x) (SHIFTED_RIGHT(x) + (U)((x) >> (imm - 1) & 1))
#define HIGH_HALF(x) ((x) >> HALF)
#define ROUNDED_HIGH_HALF(x) HIGH_HALF((x) + (((U){0} + 1) << (HALF - 1)))
#define SUM_OF_HALVES ((U)((T)(um << HALF) >> HALF) + (U)(m >> HALF))
#define DIFFERENCE (U) SELECT(n > m, un - um, um - un)

/* The lowest or highest value, whichever is on the same side of zero as x. */
#define LIMIT(x) (IS_SIGNED ? (U)((T)(x) < (T){0}) ^ ONES >> 1 : ONES)
#define SATURATE(overflowed, limit, value)                                                         \
    (U) vector_saturate(cpu, (Vector)(overflowed), (Vector)(limit), (Vector)(value))

/* A signed sum has overflowed if its sign is that of neither term. */
#define SIGNED_SUM(a, b)                                                                           \
    SATURATE((T)((((a) + (b)) ^ (a)) & (((a) + (b)) ^ (b))) < (T){0}, LIMIT(a), (a) + (b))
#define SIGNED_DIFFERENCE(a, b)                                                                    \
    SATURATE((T)((((a) - (b)) ^ (a)) & ((a) ^ (b))) < (T){0}, LIMIT(a), (a) - (b))
#define IS_LOWEST(x) ((x) == ~(ONES >> 1))
/* Of operands that were widened, so only the doubling can overflow. */
#define DOUBLED_PRODUCT SATURATE(IS_LOWEST(2 * un * um), ONES >> 1, 2 * un * um)

ALWAYS_INLINE Vector byte_mask(unsigned bits)
{
    return (Vector)(((U8)vector_repeat(WIDTH_64, 0x8040201008040201) & (uint8_t)bits) != 0);
}

ALWAYS_INLINE Vector reverse(Vector x, unsigned index_bits)
{
    if (index_bits & 1)
        x = (Vector)((U16)x << 8 | (U16)x >> 8);
    if (index_bits & 2)
        x = (Vector)((U32)x << 16 | (U32)x >> 16);
    return index_bits & 4 ? x << 32 | x >> 32 : x;
}

ALWAYS_INLINE Vector count_ones(Vector x)
{
    x -= x >> 1 & 0x5555555555555555;
    x = (x & 0x3333333333333333) + (x >> 2 & 0x3333333333333333);
    return (x + (x >> 4)) & 0x0f0f0f0f0f0f0f0f;
}

/* Of bytes, in elements of 8 or 16 bits. */
static inline Vector polynomial_product(Width width, Vector a, Vector b)
{
    Vector product = {0};
    for (unsigned bit = 0; bit < 8; bit++) {
        Vector chosen = (b >> bit & vector_repeat(width, 1)) * element_mask(width);
        product ^= (a & chosen & vector_repeat(width, element_mask(width) >> bit)) << bit;
    }
    return product;
}

/* The high half of twice the product, which wraps round only for the lowest value squared. */
ALWAYS_INLINE Vector doubled_high_half(Width width, Vector a, Vector b, bool round)
{
    S16 halfwords = {0};
    S32 words = {0};
    if (width == WIDTH_16) {
        for (int i = 0; i < 8; i++)
            halfwords[i] = (int16_t)((((S16)a)[i] * ((S16)b)[i] + (round << 14)) >> 15);
        return (Vector)halfwords;
    }
    for (int i = 0; i < 4; i++)
        words[i] = (int32_t)(((int64_t)((S32)a)[i] * ((S32)b)[i] + (round << 30)) >> 31);
    return (Vector)words;
}

#define SATURATED_HIGH_HALF(round)                                                                 \
    SATURATE(IS_LOWEST(un) & IS_LOWEST(um), ONES >> 1,                                             \
             doubled_high_half(insn->width, vn, vm, round))

/* X(operation, the types that need kernels of their own, expression) */
// clang-format off
#define KERNELS(X)                                                                                 \
    X(MOV,       BITWISE,  um)                                                                     \
    X(MVN,       BITWISE,  ~um)                                                                    \
    X(AND,       BITWISE,  un & um)                                                                \
    X(BIC,       BITWISE,  un & ~um)                                                               \
    X(ORR,       BITWISE,  un | um)                                                                \
    X(ORN,       BITWISE,  un | ~um)                                                               \
    X(EOR,       BITWISE,  un ^ um)                                                                \
    X(BSL,       BITWISE,  SELECT(ud, un, um))                                                     \
    X(BIT,       BITWISE,  SELECT(um, un, ud))                                                     \
    X(BIF,       BITWISE,  SELECT(um, ud, un))                                                     \
    X(BYTE_MASK, BITWISE,  byte_mask(imm))                                                         \
    X(REV,       BITWISE,  reverse(um, imm))                                                       \
    X(CNT,       BITWISE,  count_ones(um))                                                         \
    X(PMUL,      BITWISE,  polynomial_product(insn->width, un, um))                                \
    X(ADD,       SIGNLESS, un + um)                                                                \
    X(SUB,       SIGNLESS, un - um)                                                                \
    X(NEG,       SIGNLESS, -um)                                                                    \
    X(ABS,       SIGNED,   SELECT(m < 0, -um, um))                                                 \
    X(ABD,       EVERY,    DIFFERENCE)                                                             \
    X(ABA,       EVERY,    ud + DIFFERENCE)                                                        \
    X(MAX,       EVERY,    SELECT(n > m, n, m))                                                    \
    X(MIN,       EVERY,    SELECT(n < m, n, m))                                                    \
    X(HADD,      EVERY,    (un & um) + (U)((n ^ m) >> 1))                                          \
    X(RHADD,     EVERY,    (un | um) - (U)((n ^ m) >> 1))                                          \
    X(HSUB,      EVERY,    (U)((n ^ m) >> 1) - (~un & um))                                         \
    X(ADDH,      SIGNLESS, HIGH_HALF(un + um))                                                     \
    X(RADDH,     SIGNLESS, ROUNDED_HIGH_HALF(un + um))                                             \
    X(SUBH,      SIGNLESS, HIGH_HALF(un - um))                                                     \
    X(RSUBH,     SIGNLESS, ROUNDED_HIGH_HALF(un - um))                                             \
    X(PADDL,     EVERY,    SUM_OF_HALVES)                                                          \
    X(PADAL,     EVERY,    ud + SUM_OF_HALVES)                                                     \
    X(QADD,      EVERY,    IS_SIGNED ? SIGNED_SUM(un, um) : SATURATE(un + um < un, ONES, un + um)) \
    X(QSUB,      EVERY,    IS_SIGNED ? SIGNED_DIFFERENCE(un, um) : SATURATE(un < um, ~ONES, un - um)) \
    X(QNEG,      SIGNED,   SATURATE(IS_LOWEST(um), ONES >> 1, -um))                                \
    X(QABS,      SIGNED,   SATURATE(IS_LOWEST(um), ONES >> 1, SELECT(m < 0, -um, um)))             \
    X(TST,       SIGNLESS, (n & m) != 0)                                                           \
    X(CEQ,       SIGNLESS, n == m)                                                                 \
    X(CGE,       EVERY,    n >= m)                                                                 \
    X(CGT,       EVERY,    n > m)                                                                  \
    X(CLE,       SIGNED,   n <= m)                                                                 \
    X(CLT,       SIGNED,   n < m)                                                                  \
    X(MUL,       SIGNLESS, un * um)                                                                \
    X(MLA,       SIGNLESS, ud + un * um)                                                           \
    X(MLS,       SIGNLESS, ud - un * um)                                                           \
    X(QDMUL,     LONG,     DOUBLED_PRODUCT)                                                        \
    X(QDMLA,     LONG,     SIGNED_SUM(ud, DOUBLED_PRODUCT))                                        \
    X(QDMLS,     LONG,     SIGNED_DIFFERENCE(ud, DOUBLED_PRODUCT))                                 \
    X(QDMULH,    MIDDLE,   SATURATED_HIGH_HALF(false))                                             \
    X(QRDMULH,   MIDDLE,   SATURATED_HIGH_HALF(true))                                              \
    X(SHL,       SIGNLESS, um << imm)                                                              \
    X(SLI,       SIGNLESS, SELECT(ONES << imm, um << imm, ud))                                     \
    X(QSHL,      EVERY,    SATURATE((T)(um << imm) >> imm != m, LIMIT(m), um << imm))              \
    X(QSHLU,     SIGNED,   SATURATE((m < 0) | (um << imm >> imm != um), m >= 0, um << imm))        \
    X(SHR,       EVERY,    SHIFTED_RIGHT(m))                                                       \
    X(SRA,       EVERY,    ud + SHIFTED_RIGHT(m))                                                  \
    X(RSHR,      EVERY,    ROUNDED_RIGHT(m))                                                       \
    X(RSRA,      EVERY,    ud + ROUNDED_RIGHT(m))                                                  \
    X(SRI,       SIGNLESS, SELECT(SHIFTED_RIGHT(ONES), SHIFTED_RIGHT(um), ud))

/* The sets of types, as Y(operation, expression, S or U, bits). */
#define BITWISE(Y, op, e)  Y(op, e, U, 64)
#define SIGNLESS(Y, op, e) Y(op, e, U, 8) Y(op, e, U, 16) Y(op, e, U, 32) Y(op, e, U, 64)
#define SIGNED(Y, op, e)   Y(op, e, S, 8) Y(op, e, S, 16) Y(op, e, S, 32) Y(op, e, S, 64)
#define EVERY(Y, op, e)    SIGNED(Y, op, e) SIGNLESS(Y, op, e)
#define MIDDLE(Y, op, e)   Y(op, e, S, 16) Y(op, e, S, 32)
#define LONG(Y, op, e)     Y(op, e, S, 32) Y(op, e, S, 64)
// clang-format on

/* Named like ADD_U16. */
#define DEFINE_KERNEL(op, expression, sign, bits)                                                  \
    static inline Vector op##_##sign##bits(Cpu *cpu, const Insn *insn, Vector vd, Vector vn,       \
                                           Vector vm)                                              \
    {                                                                                              \
        typedef sign##bits T;                                                                      \
        typedef U##bits U;                                                                         \
        enum { BITS = bits };                                                                      \
        T n = (T)vn, m = (T)vm;                                                                    \
        U ud = (U)vd, un = (U)vn, um = (U)vm;                                                      \
        uint8_t imm = insn->imm;                                                                   \
        (void)cpu, (void)n, (void)m, (void)ud, (void)un, (void)um, (void)imm;                      \
        return (Vector)(expression);                                                               \
    }
#define DEFINE_KERNELS(op, types, expression) types(DEFINE_KERNEL, op, expression)
KERNELS(DEFINE_KERNELS)

/* A bitwise kernel serves every type, and a signless one both signs. */
#define BOTH(kernel)                                                                               \
    {                                                                                              \
        kernel, kernel                                                                             \
    }
#define AT_ALL_TYPES(kernel)                                                                       \
    {                                                                                              \
        BOTH(kernel), BOTH(kernel), BOTH(kernel), BOTH(kernel)                                     \
    }
#define AT_BOTH_SIGNS(op, e, sign, bits) [WIDTH_##bits] = BOTH(op##_##sign##bits),
#define AT_OWN_TYPE(op, e, sign, bits) [WIDTH_##bits][COLUMN_##sign] = op##_##sign##bits,
#define ROW_BITWISE(op) AT_ALL_TYPES(op##_U64)
#define ROW_SIGNLESS(op)                                                                           \
    {                                                                                              \
        SIGNLESS(AT_BOTH_SIGNS, op, )                                                              \
    }
#define ROW_SIGNED(op)                                                                             \
    {                                                                                              \
        SIGNED(AT_OWN_TYPE, op, )                                                                  \
    }
#define ROW_EVERY(op)                                                                              \
    {                                                                                              \
        EVERY(AT_OWN_TYPE, op, )                                                                   \
    }
#define ROW_MIDDLE(op)                                                                             \
    {                                                                                              \
        MIDDLE(AT_OWN_TYPE, op, )                                                                  \
    }
#define ROW_LONG(op)                                                                               \
    {                                                                                              \
        LONG(AT_OWN_TYPE, op, )                                                                    \
    }
#define ROW(op, types, expression) [OP_NEON_##op - OP_NEON_MOV] = ROW_##types(op),

enum { COLUMN_S, COLUMN_U };

static Kernel *const neon_integer_kernels[][4][2] = {
    [OP_NEON_CLZ - OP_NEON_MOV] = AT_ALL_TYPES(neon_count_leading),
    [OP_NEON_CLS - OP_NEON_MOV] = AT_ALL_TYPES(neon_count_leading),
    [OP_NEON_SHIFT - OP_NEON_MOV] = AT_ALL_TYPES(neon_shift_by_vector),
    [OP_NEON_RSHIFT - OP_NEON_MOV] = AT_ALL_TYPES(neon_shift_by_vector),
    [OP_NEON_QSHIFT - OP_NEON_MOV] = AT_ALL_TYPES(neon_shift_by_vector),
    [OP_NEON_QRSHIFT - OP_NEON_MOV] = AT_ALL_TYPES(neon_shift_by_vector),
    KERNELS(ROW)};

/* For NEON_INTEGER_OPS. With constant fields, the result is a constant. */
ALWAYS_INLINE Kernel *neon_integer_kernel(const Insn *insn)
{
    return neon_integer_kernels[insn->op - OP_NEON_MOV][insn->width][insn->is_unsigned];
}

#endif

/* Gives an element-by-element operation its operands and stores its result, as its Shape says, so
 * that the operation itself sees only elements of one width. Both fold to what one shape needs when
 * it is a constant. */
#ifndef SIM_EXEC_NEON_SHAPE_H
#define SIM_EXEC_NEON_SHAPE_H

#include "sim/exec/neon/vector.h"

typedef struct Vectors {
    Vector d, n, m;
} Vectors;

/* From the low half, to elements of the instruction's width. */
ALWAYS_INLINE Vector widen(const Insn *insn, Vector x)
{
    Vector extend = (Vector){0} - !insn->is_unsigned;
    if (insn->width == WIDTH_16)
        return vector_zip(WIDTH_8, x, extend & (Vector)((S8)x < 0));
    if (insn->width == WIDTH_32)
        return vector_zip(WIDTH_16, x, extend & (Vector)((S16)x < 0));
    return vector_zip(WIDTH_32, x, extend & (Vector)((S32)x < 0));
}

/* An element fits in its low half if its high half only extends that. */
#define NARROW(Signed, half)                                                                       \
    do {                                                                                           \
        Vector low = vector_evens(half, x, (Vector){0});                                           \
        if (how == SHAPE_TRUNCATE)                                                                 \
            return low;                                                                            \
        Signed high = (Signed)vector_odds(half, x, (Vector){0});                                   \
        Vector negative = insn->is_unsigned ? (Vector){0} : (Vector)(high < 0);                    \
        if (insn->is_unsigned || how == SHAPE_SATURATE_UNSIGNED)                                   \
            return vector_saturate(cpu, (Vector)(high != 0), ~negative, low);                      \
        Vector highest = vector_repeat(half, element_mask(half) >> 1);                             \
        return vector_saturate(cpu, (Vector)(high != ((Signed)low < 0)), negative ^ highest, low); \
    } while (0)

ALWAYS_INLINE Vector narrow(Cpu *cpu, const Insn *insn, Vector x)
{
    Shape how = insn->shape & SHAPE_NARROW;
    if (insn->width == WIDTH_16)
        NARROW(S8, WIDTH_8);
    if (insn->width == WIDTH_32)
        NARROW(S16, WIDTH_16);
    NARROW(S32, WIDTH_32);
}

ALWAYS_INLINE Vectors neon_operands(Cpu *cpu, const Insn *insn)
{
    unsigned shape = insn->shape;
    bool quad = shape & (SHAPE_QUAD | SHAPE_NARROW);
    Vector n = vector_read(cpu, insn->vn, quad && !(shape & SHAPE_WIDEN_N)), m;
    if (shape & SHAPE_IMMEDIATE) {
        m = vector_repeat(WIDTH_32, insn->imm);
    } else if (shape & SHAPE_SCALAR) {
        /* A scalar that is widened has 16 or 32 bits. */
        Width width = !(shape & SHAPE_WIDEN_M)  ? insn->width
                      : insn->width == WIDTH_64 ? WIDTH_32
                                                : WIDTH_16;
        m = vector_repeat(width, vfp_read(cpu, insn->vm, width));
    } else {
        m = vector_read(cpu, insn->vm, quad && !(shape & SHAPE_WIDEN_M));
    }
    if (shape & SHAPE_WIDEN_N)
        n = widen(insn, n);
    if (shape & SHAPE_WIDEN_M)
        m = widen(insn, m);
    if (shape & SHAPE_PAIRWISE) {
        Vector pairs = {n[0], m[0]};
        n = vector_evens(insn->width, pairs, (Vector){0});
        m = vector_odds(insn->width, pairs, (Vector){0});
    }
    return (Vectors){vector_read(cpu, insn->vd, shape & SHAPE_QUAD), n, m};
}

ALWAYS_INLINE void neon_set_result(Cpu *cpu, const Insn *insn, Vector d)
{
    unsigned shape = insn->shape;
    vector_write(cpu, insn->vd, shape & SHAPE_QUAD,
                 shape & SHAPE_NARROW ? narrow(cpu, insn, d) : d);
}

#endif

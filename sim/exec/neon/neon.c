#include "sim/exec/neon/neon.h"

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

static Vector narrow(Cpu *cpu, const Insn *insn, Vector x)
{
    Shape how = insn->shape & SHAPE_NARROW;
    if (insn->width == WIDTH_16)
        NARROW(S8, WIDTH_8);
    if (insn->width == WIDTH_32)
        NARROW(S16, WIDTH_16);
    NARROW(S32, WIDTH_32);
}

/* Folds to just what one shape needs when `shape` is a constant. */
ALWAYS_INLINE bool execute_shaped(Cpu *cpu, const Insn *insn, Kernel *kernel, unsigned shape)
{
    bool quad = shape & (SHAPE_QUAD | SHAPE_NARROW);
    Vector n = vector_read(cpu, insn->vn, quad && !(shape & SHAPE_WIDEN_N)), m;
    if (shape & SHAPE_IMMEDIATE) {
        m = vector_repeat(WIDTH_32, insn->imm);
    } else if (shape & SHAPE_SCALAR) {
        Width width = insn->width - (shape & SHAPE_WIDEN_M ? 1 : 0);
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

    Vector d = kernel(cpu, insn, vector_read(cpu, insn->vd, shape & SHAPE_QUAD), n, m);
    vector_write(cpu, insn->vd, shape & SHAPE_QUAD,
                 shape & SHAPE_NARROW ? narrow(cpu, insn, d) : d);
    return true;
}

bool neon_execute(Machine *m, const Insn *insn)
{
    Cpu *cpu = &m->cpu;
    if (insn->op >= OP_NEON_VST1)
        return neon_transfer(m, insn);
    if (insn->op >= OP_NEON_SWP) {
        neon_move(cpu, insn);
        return true;
    }
    Kernel *kernel = neon_float;
    if (insn->op < OP_NEON_FADD)
        kernel = neon_integer_kernels[insn->op - OP_NEON_MOV][insn->width][insn->is_unsigned];
    if (insn->shape == SHAPE_QUAD)
        return execute_shaped(cpu, insn, kernel, SHAPE_QUAD);
    if (insn->shape == 0)
        return execute_shaped(cpu, insn, kernel, 0);
    return execute_shaped(cpu, insn, kernel, insn->shape);
}

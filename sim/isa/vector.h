/* The values of the Insn fields that belong to VFP and NEON. */
#ifndef SIM_ISA_VECTOR_H
#define SIM_ISA_VECTOR_H

/* The size of a number or an element, as the encodings give it. */
typedef enum Width { WIDTH_8, WIDTH_16, WIDTH_32, WIDTH_64 } Width;

static inline unsigned width_bytes(Width width)
{
    return 1U << (width & 3);
}

static inline unsigned width_bits(Width width)
{
    return 8U << width;
}

static inline Width other_precision(Width width)
{
    return width == WIDTH_64 ? WIDTH_32 : WIDTH_64;
}

/* The first four are the values of FPSCR.RMode. */
typedef enum Rounding {
    ROUND_TIES_EVEN,
    ROUND_UP,
    ROUND_DOWN,
    ROUND_TO_ZERO,
    ROUND_TIES_AWAY,
    ROUND_AS_FPSCR,
} Rounding;

/* How a NEON operation's operands are prepared and its result is stored. Insn.width is the width
 * that it computes in, which for a long, wide or narrow instruction is the greater one. */
typedef enum Shape {
    SHAPE_QUAD = 1 << 0,    /* vd is a Q register, and so is each operand that is not widened */
    SHAPE_WIDEN_N = 1 << 1, /* from a D register */
    SHAPE_WIDEN_M = 1 << 2,
    SHAPE_SCALAR = 1 << 3,    /* vm is one element, repeated */
    SHAPE_IMMEDIATE = 1 << 4, /* in place of vm is imm, repeated */
    SHAPE_PAIRWISE = 1 << 5,  /* the operands are the even and the odd elements of vn and vm */
    /* The operands are Q registers, and vd is a D register with elements half as wide. */
    SHAPE_TRUNCATE = 1 << 6,
    SHAPE_SATURATE = 2 << 6,
    SHAPE_SATURATE_UNSIGNED = 3 << 6,
    SHAPE_NARROW = 3 << 6, /* any of those three */
    SHAPE_WIDE = SHAPE_QUAD | SHAPE_WIDEN_M,
    SHAPE_LONG = SHAPE_WIDE | SHAPE_WIDEN_N,
} Shape;

#endif

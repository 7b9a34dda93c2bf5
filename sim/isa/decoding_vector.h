/* What the VFP and NEON tables both need. */
#ifndef SIM_ISA_DECODING_VECTOR_H
#define SIM_ISA_DECODING_VECTOR_H

#include "sim/isa/decoding.h"

/* A register is a four-bit field and one more bit, which is a D register's highest. */
static inline uint8_t d_register(unsigned field, unsigned extra)
{
    return 8 * (extra << 4 | field);
}

/* Gives a NEON instruction its Shape. A Q register is an even pair of D registers. */
static inline void vectors(Decoding *decoding, unsigned shape)
{
    Insn *insn = decoding->insn;
    insn->shape = shape;
    unsigned quads = shape & SHAPE_QUAD ? insn->vd : 0;
    if (shape & (SHAPE_QUAD | SHAPE_NARROW)) {
        quads |= shape & SHAPE_WIDEN_N ? 0 : insn->vn;
        quads |= shape & (SHAPE_WIDEN_M | SHAPE_SCALAR) ? 0 : insn->vm;
    }
    undefined_if(decoding, quads % 16 != 0);
}

/* FPDecodeRM() */
static inline Rounding directed_rounding(unsigned rm)
{
    static const uint8_t roundings[] = {ROUND_TIES_AWAY, ROUND_TIES_EVEN, ROUND_UP, ROUND_DOWN};
    return (Rounding)roundings[rm];
}

/* The top word of VFPExpandImm(). */
static inline uint32_t vfp_expand_immediate(bool is_double, uint32_t imm8)
{
    unsigned shift = is_double ? 16 : 19;
    uint32_t exponent = imm8 & 0x40 ? (1U << 30) - (0x40U << shift) : 1U << 30;
    return (imm8 & 0x80) << 24 | exponent | (imm8 & 0x3f) << shift;
}

#endif

/* What the VFP and NEON tables both need. */
#ifndef SIM_ISA_DECODING_VECTOR_H
#define SIM_ISA_DECODING_VECTOR_H

#include "sim/isa/decoding.h"

/* A register is a four-bit field and one more bit, which is a D register's highest. */
static inline uint8_t d_register(unsigned field, unsigned extra)
{
    return 8 * (extra << 4 | field);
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

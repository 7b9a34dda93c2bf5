/* The values of the Insn fields that belong to VFP and NEON. */
#ifndef SIM_ISA_VECTOR_H
#define SIM_ISA_VECTOR_H

/* The size of a number or an element, as the encodings give it. */
typedef enum Width { WIDTH_8, WIDTH_16, WIDTH_32, WIDTH_64 } Width;

static inline unsigned width_bytes(Width width)
{
    return 1U << width;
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

#endif

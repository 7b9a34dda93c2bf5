/* The fields of the floating-point status and control register. */
#ifndef SIM_EXEC_VFP_FPSCR_H
#define SIM_EXEC_VFP_FPSCR_H

enum {
    /* Cumulative exception flags. None of them can be made to trap. */
    FPSCR_INVALID = 1 << 0,
    FPSCR_DIVIDE_BY_ZERO = 1 << 1,
    FPSCR_OVERFLOW = 1 << 2,
    FPSCR_UNDERFLOW = 1 << 3,
    FPSCR_INEXACT = 1 << 4,
    FPSCR_INPUT_DENORMAL = 1 << 7,
    FPSCR_EXCEPTIONS = 0x9f,
    /* Short vectors. */
    FPSCR_LENGTH_SHIFT = 16,
    FPSCR_LENGTH = 7 << FPSCR_LENGTH_SHIFT,
    FPSCR_STRIDE = 3 << 20,
    /* Modes. */
    FPSCR_ROUNDING_SHIFT = 22,
    FPSCR_ROUNDING = 3 << FPSCR_ROUNDING_SHIFT,
    FPSCR_FLUSH_TO_ZERO = 1 << 24,
    FPSCR_DEFAULT_NAN = 1 << 25,
    FPSCR_ALTERNATIVE_HALF = 1 << 26,
    FPSCR_SATURATED = 1 << 27, /* QC */
    FPSCR_NZCV_SHIFT = 28,
};

/* A comparison's result, as NZCV. */
typedef enum Order {
    ORDER_LESS = 0x8,
    ORDER_EQUAL = 0x6,
    ORDER_GREATER = 0x2,
    ORDER_UNORDERED = 0x3,
} Order;

#endif

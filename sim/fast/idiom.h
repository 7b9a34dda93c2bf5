/* Runs of instructions that have one handler between them: the arithmetic in libgcc's routines for
 * division and software floating point.
 *
 * Most ARM cores that courses target lack both, so these lines are hot in many programs, and each
 * waits on the flags of the one before. The build reads them from the toolchain, and instantiates
 * alu.h for each line. They are known by their encodings, wherever they are and whatever they are
 * called, and leave every register and flag as the instructions would. */
#ifndef SIM_FAST_IDIOM_H
#define SIM_FAST_IDIOM_H

#include "sim/fast/slot.h"

/* One whose `tested` is not COND_AL has an extension, and goes there if whether that condition
 * holds is what `aux` says. */
typedef struct Idiom {
    Handler *handler;
    bool thumb;
    uint8_t length;
    uint8_t tested; /* the condition of the instruction after it */
    const uint32_t *encodings;
} Idiom;

/* Those that begin with an encoding lie together, and come before any that they begin with. */
const Idiom *idioms_beginning(uint32_t encoding, size_t *count);

#endif

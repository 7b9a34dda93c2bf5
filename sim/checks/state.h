/* What the checks remember as the program runs. */
#ifndef SIM_CHECKS_STATE_H
#define SIM_CHECKS_STATE_H

#include "sim/isa/insn.h"

#include <stddef.h>

/* Goes back in time with the machine. */
typedef struct CheckState {
    RegisterSet unset; /* the registers that hold no value */
} CheckState;

/* Does not go back, so that no warning repeats on replay. */
typedef struct CheckLog {
    uint64_t *places;
    size_t count;
} CheckLog;

#endif

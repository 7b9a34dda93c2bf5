/* What the checks remember as the program runs. */
#ifndef SIM_CHECKS_STATE_H
#define SIM_CHECKS_STATE_H

#include "sim/call_stack.h"

#include <stddef.h>

/* Two members of CheckState.unset are not registers but reminders, which keep an instruction off
 * the fast path in the same way. SET_D8_D15 says that a frame may not have put those aside yet,
 * and this one that the routine has stored to stack space before reserving it. */
enum { SET_STORED_BELOW_SP = 1 << 20 };

/* Why a register has no value: a library call (to `address`), a load (from it), or, with pc 0,
 * because nothing has set it since the program or the routine began. */
typedef struct Origin {
    uint32_t pc, address;
    /* Whole words, so that copying an Origin just built does not stall the host. */
    uint32_t scratch;
    uint32_t reg; /* with pc 0: the register that the lack of a value began in */
} Origin;

/* A store over a saved return address. */
typedef struct Smash {
    uint32_t pc, address, return_address;
} Smash;

/* The latest return that left sp wrong. Its callers inherit that, through no fault of theirs. */
typedef struct Leak {
    uint32_t pc;
    int32_t difference;
} Leak;

/* Goes back in time with the machine. */
typedef struct CheckState {
    RegisterSet unset; /* the registers that hold no value; empty outside hand-written code */
    bool link_set;     /* lr has been pointed at code, so the next jump is a call */
    bool ran_off;      /* pc has run past the end of a range of hand-written code */
    Smash smash;
    Leak leak;
    Frame tail_call;   /* the latest jump from hand-written code to the library, as if a call */
    size_t tail_depth; /* of the frame that made it */
    Origin origins[REG_NONE + 1]; /* the last is for the flags */
} CheckState;

typedef struct Place {
    uint64_t key;
    uint32_t visits;
} Place;

/* Does not go back, so that no warning repeats on replay. */
typedef struct CheckLog {
    Place *places; /* a hash table */
    size_t count, capacity;
    uint64_t *stamps;    /* see trail.h */
    size_t *first_stamp; /* for each code range */
} CheckLog;

#endif

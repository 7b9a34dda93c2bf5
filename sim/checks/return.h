/* The return check: a hand-written routine goes back to its caller. */
#ifndef SIM_CHECKS_RETURN_H
#define SIM_CHECKS_RETURN_H

#include "sim/exec/branch.h"

/* For a return by hand-written code, with the other registers as it leaves them. A good return
 * goes on to the callee-saved and stack-balance checks. */
bool return_check(Machine *m, Jump *planned, uint32_t target);

/* Before a store, in case it covers a saved return address. */
void return_note_smash(Machine *m, uint32_t address, uint32_t size);

/* Whether a frame looks like a `bl` written for a `b`, which was never meant to return. */
bool return_frame_is_goto(const Machine *m, const Frame *frame);

#endif

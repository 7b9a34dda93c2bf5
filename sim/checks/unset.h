/* The uninit and scratch checks: which registers and bytes hold no value, and why.
 *
 * Having no value spreads from inputs to results and through memory. A value that was never set is
 * reported only when it decides a branch, forms an address or is handed to the library, so saving
 * and restoring it is fine. What a library call left behind is reported as soon as it is used. */
#ifndef SIM_CHECKS_UNSET_H
#define SIM_CHECKS_UNSET_H

#include "sim/exec/fetch.h"

/* The registers whose values matter to an instruction: none for `eor r0, r0, r0`. */
RegisterSet unset_values_read(const Insn *insn);

/* Before and after a hand-written instruction; `before` holds r0-r14 as they were. */
bool unset_check_inputs(Machine *m, const Fetched *fetched, bool passed);
void unset_note_results(Machine *m, const Fetched *fetched, const uint32_t *before);

/* Before a call from hand-written code. */
bool unset_check_arguments(Machine *m, uint32_t target);

/* As control passes between hand-written code and the rest. */
void unset_start(Machine *m, uint32_t entry);
void unset_enter(Machine *m, Frame *frame);
void unset_jump(Machine *m, uint32_t target);
void unset_return(Machine *m, const Frame *frame, bool from_hand);

#endif

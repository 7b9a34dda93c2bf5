/* The uninit and scratch checks: which registers and bytes hold no value, and why.
 *
 * Having no value spreads from inputs to results and through memory. A value that was never set is
 * reported only when it decides a branch, forms an address or is handed to the library, so saving
 * and restoring it is fine. What a library call left behind is reported as soon as it is used. */
#ifndef SIM_CHECKS_UNSET_H
#define SIM_CHECKS_UNSET_H

#include "sim/compiler.h"
#include "sim/exec/fetch.h"

/* The registers whose values matter to an instruction: none for `eor r0, r0, r0`. */
RegisterSet unset_values_read(const Insn *insn);

/* Before and after a hand-written instruction; `before` holds r0-r14 as they were. */
bool unset_check_inputs(Machine *m, const Fetched *fetched, bool passed);
void unset_note_results(Machine *m, const Fetched *fetched, const uint32_t *before);

/* Before a call or a tail call from hand-written code. */
bool unset_check_arguments(Machine *m, const Routine *callee);

/* As control passes between hand-written code and the rest. */
void unset_start(Machine *m, uint32_t entry);
void unset_jump(Machine *m, uint32_t target);
void unset_enter_from_outside(Machine *m);
void unset_return_from_outside(Machine *m, const Frame *frame);

ALWAYS_INLINE void unset_enter(Machine *m, Frame *frame, unsigned flags)
{
    RegisterSet *unset = &m->progress.checks.unset;
    frame->unset = *unset;
    if (!(flags & FRAME_HAND) || !(flags & FRAME_FROM_HAND))
        *unset = 0;
    if (!(flags & FRAME_HAND))
        return;
    if (!(flags & (FRAME_FROM_HAND | FRAME_UNCHECKED)))
        unset_enter_from_outside(m);
    *unset |= SET_D8_D15;
}

ALWAYS_INLINE void unset_return(Machine *m, const Frame *frame, bool from_hand)
{
    if (!(frame->flags & FRAME_FROM_HAND)) {
        m->progress.checks.unset = 0;
        return;
    }
    if (!from_hand)
        unset_return_from_outside(m, frame);
    m->progress.checks.unset |= SET_D8_D15;
}

#endif

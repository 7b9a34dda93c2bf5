/* The steps of a return, shared by the handlers that jump to a register and those that pop pc. */
#ifndef SIM_FAST_HANDLERS_RETURNING_H
#define SIM_FAST_HANDLERS_RETURNING_H

#include "sim/checks/unset.h"
#include "sim/exec/transfer.h"
#include "sim/fast/slot.h"

/* Bits of a hand-written return's rn: the checks that have nothing more to say about it. */
enum { SETTLED_SP = 1 << 6, SETTLED_REGISTERS = 1 << 7 };

/* Each does what it can to let the return go ahead, and then tries it again or leaves. */
Handler find_resume, settle_return;

/* The slower end of a return from compiled code. */
Handler return_to_hand;

ALWAYS_INLINE int64_t end_frame(STATE_PARAMETERS)
{
    const Slot *resume = m->calls.top--->resume;
    return go_to(STATE_AT(resume), slot->rd);
}

ALWAYS_INLINE int64_t end_compiled_frame(STATE_PARAMETERS)
{
    return UNLIKELY(m->calls.top->flags & FRAME_FROM_HAND) ? return_to_hand(STATE)
                                                           : end_frame(STATE);
}

ALWAYS_INLINE int64_t end_hand_frame(STATE_PARAMETERS)
{
    unset_return(m, m->calls.top, true);
    return end_frame(STATE);
}

/* Whether the convention checks would pass a return with this sp, and with the registers in
 * `popped` about to be loaded from `words`. */
ALWAYS_INLINE bool keeps_convention(const Machine *m, const Slot *slot, uint32_t sp,
                                    RegisterSet popped, const uint8_t *words)
{
    const Frame *frame = m->calls.top;
    if (UNLIKELY((frame->flags & (FRAME_HAND | FRAME_VFP)) != FRAME_HAND))
        return false;
    uint32_t changed = 0;
#pragma GCC unroll 12
    for (unsigned reg = 0; reg < 12; reg++) {
        if (reg >= 4)
            changed |=
                frame->saved[reg - 4] ^ (popped >> reg & 1 ? get_word(words) : m->cpu.r[reg]);
        words += 4 * (popped >> reg & 1);
    }
    return (LIKELY(!changed) || slot->rn & SETTLED_REGISTERS) &&
           (LIKELY(sp == frame->sp) || slot->rn & SETTLED_SP);
}

#endif

/* What a call records, for step() and the fast path alike. */
#ifndef SIM_EXEC_FRAME_H
#define SIM_EXEC_FRAME_H

#include "sim/checks/unset.h"

ALWAYS_INLINE void frame_fill(Machine *m, Frame *frame, uint32_t entry, uint32_t return_address,
                              unsigned flags)
{
    frame->return_address = return_address;
    frame->sp = m->cpu.r[REG_SP];
    frame->entry = entry;
    frame->flags = flags;
    if (!(flags & FRAME_REGISTERS))
        return;
#pragma GCC unroll 8
    for (size_t i = 0; i < COUNT_OF(frame->saved); i++)
        frame->saved[i] = m->cpu.r[4 + i];
    unset_enter(m, frame, flags);
}

#endif

/* The handlers for UNIT_ALU. Several files instantiate them, so that they compile in parallel. */
#ifndef SIM_FAST_HANDLERS_ALU_H
#define SIM_FAST_HANDLERS_ALU_H

#include "sim/exec/alu.h"
#include "sim/fast/handlers/instantiate.h"

ALWAYS_INLINE int64_t perform(STATE_PARAMETERS, Insn insn, Variant variant)
{
    Cpu *cpu = &m->cpu;
    if ((insn.op == OP_SDIV || insn.op == OP_UDIV) && UNLIKELY(cpu->r[insn.rm] == 0))
        return leave(STATE);
    if (variant == VARIANT_IF)
        alu_execute_if(cpu, insn);
    else
        alu_execute(cpu, insn);
    return dispatch(STATE_AT(slot + 1));
}

#endif

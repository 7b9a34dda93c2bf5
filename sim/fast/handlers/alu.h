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
    if (variant == VARIANT_IF) {
        uint32_t old = cpu->r[insn.rd], passed = -(uint32_t)condition_holds(cpu, insn.cond);
        cpu->r[insn.rd] = old ^ ((old ^ alu_result(cpu, insn)) & passed);
        return dispatch(STATE_AT(slot + 1));
    }
    alu_execute(cpu, insn);
    if (variant != VARIANT_BRANCH)
        return dispatch(STATE_AT(slot + 1));
    if (condition_holds(cpu, insn.cond))
        return go_to(STATE_AT(slot[1].jump.target), slot[1].jump.count);
    return dispatch(STATE_AT(slot + 2));
}

#endif

/* The handlers for UNIT_ALU. Several files instantiate them, so that they compile in parallel. */
#ifndef SIM_FAST_HANDLERS_ALU_H
#define SIM_FAST_HANDLERS_ALU_H

#include "sim/exec/alu.h"
#include "sim/fast/handlers/instantiate.h"

/* After a subtraction the host can test the operands themselves, in one instruction. */
ALWAYS_INLINE bool holds_after(const Cpu *cpu, Insn insn, uint32_t a, uint32_t b)
{
    switch (insn.op == OP_CMP || insn.op == OP_SUB ? insn.cond : COND_AL) {
    // clang-format off
    case COND_HI: return a > b;
    case COND_LS: return a <= b;
    case COND_GE: return (int32_t)a >= (int32_t)b;
    case COND_LT: return (int32_t)a < (int32_t)b;
    case COND_GT: return (int32_t)a > (int32_t)b;
    case COND_LE: return (int32_t)a <= (int32_t)b;
    default:      return condition_holds(cpu, insn.cond);
        // clang-format on
    }
}

ALWAYS_INLINE int64_t perform(STATE_PARAMETERS, Insn insn, Variant variant)
{
    Cpu *cpu = &m->cpu;
    if ((insn.op == OP_SDIV || insn.op == OP_UDIV) && UNLIKELY(cpu->r[insn.rm] == 0))
        return leave(STATE);
    if (variant == VARIANT_IF) {
        alu_execute_if(cpu, insn);
        return dispatch(STATE_AT(slot + 1));
    }
    uint32_t a = cpu->r[insn.rn], b = second_operand(cpu, insn).value;
    alu_execute(cpu, insn);
    if (variant != VARIANT_BRANCH)
        return dispatch(STATE_AT(slot + 1));
    if (holds_after(cpu, insn, a, b))
        return go_to(STATE_AT(slot[1].jump.target), slot[1].jump.count);
    return dispatch(STATE_AT(slot + 2));
}

#endif

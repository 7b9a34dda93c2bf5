/* What the handlers of the commonest instructions do. Several files instantiate
 * them, so that they compile in parallel. */
#ifndef SIM_FAST_HANDLERS_OPERATIONS_H
#define SIM_FAST_HANDLERS_OPERATIONS_H

#include "sim/fast/handlers/instantiate.h"
#include "sim/fast/window.h"

ALWAYS_INLINE int64_t perform_transfer(STATE_PARAMETERS, Insn insn, Variant variant)
{
    Transfer transfer = transfer_single(&m->cpu, insn);
    bool store = op_stores(insn.op);
    /* The translator has already taken the window's start off a plain offset. */
    bool biased = insn.operand == OPERAND_IMM && !insn.writeback;
    uint32_t offset = biased ? transfer.address : window_offset(m, transfer.address);
    uint32_t must_be_zero = variant == VARIANT_UNALIGNED ? 0 : (transfer.size - 1) & 3;
    if (variant != VARIANT_KNOWN && !in_window(m, offset, must_be_zero))
        return access_missed(STATE);
    if (variant != VARIANT_KNOWN &&
        !is_ordinary(shadow + offset, transfer.size, store || variant == VARIANT_FOR_STORE))
        return missed(STATE, offset, transfer.size, store);
    transfer_move(&m->cpu, insn, transfer, data + offset);
    return dispatch(STATE_AT(slot + 1));
}

ALWAYS_INLINE int64_t perform_alu(STATE_PARAMETERS, Insn insn, Variant variant)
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

/* After a subtraction the host can test the operands themselves, in one instruction. */
ALWAYS_INLINE bool holds_after(const Cpu *flags, Insn insn, uint32_t a, uint32_t b)
{
    switch (insn.op == OP_CMP || insn.op == OP_SUB ? insn.cond : COND_AL) {
    // clang-format off
    case COND_EQ: return a == b;
    case COND_NE: return a != b;
    case COND_HI: return a > b;
    case COND_LS: return a <= b;
    case COND_GE: return (int32_t)a >= (int32_t)b;
    case COND_LT: return (int32_t)a < (int32_t)b;
    case COND_GT: return (int32_t)a > (int32_t)b;
    case COND_LE: return (int32_t)a <= (int32_t)b;
    default:      return condition_holds(flags, insn.cond);
        // clang-format on
    }
}

ALWAYS_INLINE int64_t perform_comparison(STATE_PARAMETERS, Insn insn, Variant variant)
{
    Cpu *cpu = &m->cpu;
    uint32_t a = cpu->r[insn.rn], b = second_operand(cpu, insn).value;
    if (variant == VARIANT_BRANCH) {
        alu_execute(cpu, insn);
        /* It usually ends its block, as the way round a loop. */
        if (UNLIKELY(!holds_after(cpu, insn, a, b)))
            return dispatch(STATE_AT(slot + 2));
        return go_to(STATE_AT(slot[1].jump.target), slot[1].jump.count);
    }

    /* The compiler keeps only as much of this as the condition looks at. */
    Cpu flags;
    flags.c = cpu->c;
    flags.v = cpu->v;
    compare_values(&flags, insn, a, b);
    if (UNLIKELY(holds_after(&flags, insn, a, b))) {
        alu_execute(cpu, insn);
        return go_to(STATE_AT(slot[1].jump.target), slot[1].jump.count);
    }
    m->compared[0] = a;
    if (insn.operand != OPERAND_IMM)
        m->compared[1] = b;
    insn.set_flags = false;
    alu_execute(cpu, insn);
    return dispatch(STATE_AT(slot + 2));
}

#endif

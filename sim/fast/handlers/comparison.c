/* The handlers that compare and branch at once. */
#include "sim/exec/alu.h"
#include "sim/fast/handlers/instantiate.h"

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

ALWAYS_INLINE int64_t perform(STATE_PARAMETERS, Insn insn, Variant variant)
{
    Cpu *cpu = &m->cpu;
    uint32_t a = cpu->r[insn.rn], b = second_operand(cpu, insn).value;
    if (variant == VARIANT_BRANCH) {
        alu_execute(cpu, insn);
        if (!holds_after(cpu, insn, a, b))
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

INSTANTIATE(comparison_kinds, COMPARISON_KINDS);

/* The handlers for branches, and for skipping instructions whose condition fails. */
#include "sim/exec/alu.h"
#include "sim/fast/handlers/instantiate.h"

/* A NOP skips imm slots unless its condition holds; as IF, it skips just one. */
ALWAYS_INLINE int64_t perform(STATE_PARAMETERS, Insn insn, Variant variant)
{
    bool holds = branch_is_taken(&m->cpu, insn);
    if (insn.op == OP_NOP) {
        if (holds)
            return dispatch(STATE_AT(slot + 1));
        return dispatch(STATE_AT(slot + 1 + (variant == VARIANT_IF ? 1 : insn.imm)));
    }
    if (insn.cond == COND_AL && insn.op == OP_B ? holds : UNLIKELY(holds))
        return go_to(STATE_AT(slot[1].jump.target), slot[1].jump.count);
    return dispatch(STATE_AT(slot + 2));
}

#define BRANCH_KINDS(X)                                                                            \
    X(B, IMM, PLAIN, COND_COPY)                                                                    \
    X(CBZ, IMM, PLAIN, N) X(CBNZ, IMM, PLAIN, N) X(NOP, IMM, PLAIN, COND) X(NOP, IMM, IF, COND_COPY)

INSTANTIATE(branch_kinds, BRANCH_KINDS, perform);

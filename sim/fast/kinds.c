#include "sim/fast/kinds.h"

Form form_of(const Insn *insn)
{
    if (op_unit(insn->op) == UNIT_VFP)
        return insn->width == WIDTH_64 ? FORM_DOUBLE : FORM_SINGLE;
    switch (insn->operand) {
    case OPERAND_SHIFTED:
        if ((insn->op == OP_LDR || insn->op == OP_STR) && insn->shift == SHIFT_LSL &&
            insn->amount == 2)
            return FORM_INDEX;
        return FORM_LSL + insn->shift;
    case OPERAND_SHIFTED_BY_REG:
        return FORM_LSL_BY_REG + insn->shift;
    default:
        return insn->rm != REG_NONE ? FORM_REG : insn->imm_rotated ? FORM_IMM_CARRY : FORM_IMM;
    }
}

static unsigned spill_value(const Insn *insn)
{
    for (unsigned i = 0; i < FRAME_BASES; i++)
        if (insn->rn == frame_base(i))
            return insn->rd * FRAME_BASES + i;
    return REG_NONE;
}

/* REG_NONE or more if the instruction does not fit. */
static unsigned field_value(const Insn *insn, Field field, Wish wish)
{
    switch (field) {
    // clang-format off
    case FIELD_D:    return insn->rd;
    case FIELD_N:    return insn->rn;
    case FIELD_M:    return insn->rm;
    case FIELD_A:    return insn->ra;
    case FIELD_DN:   return insn->rd == insn->rn ? insn->rd : REG_NONE;
    case FIELD_COND: return insn->cond;
    case FIELD_ZERO: return insn->cond <= COND_NE ? insn->cond : REG_NONE;
    case FIELD_COPY: return wish.copy % PAIR_VALUES;
    case FIELD_SPILL: return spill_value(insn);
    case FIELD_FROM: return insn->amount;
    default:         return 0;
        // clang-format on
    }
}

static RegisterSet looked_up(const Kind *kind, const Insn *insn)
{
    unsigned fixed = 1u << kind->fields[0] | 1u << kind->fields[1];
    return (fixed & (1u << FIELD_N | 1u << FIELD_DN | 1u << FIELD_SPILL) ? 0
                                                                         : register_set(insn->rn)) |
           (fixed & 1u << FIELD_M ? 0 : register_set(insn->rm));
}

Handler *kinds_choose(const Kind *kinds, const Insn *insn, Wish wish)
{
    for (const Kind *kind = kinds; kind->handlers; kind++) {
        if (kind->op != insn->op || kind->form != wish.form || kind->variant != wish.variant ||
            looked_up(kind, insn) & wish.avoid)
            continue;
        unsigned values = kind->fields[0] == FIELD_NONE ? SINGLE_VALUES : PAIR_VALUES;
        unsigned first = field_value(insn, kind->fields[0], wish);
        unsigned second = field_value(insn, kind->fields[1], wish);
        if (first < values && second < values)
            return wish.general ? kind->general : kind->handlers[first * values + second];
    }
    return NULL;
}

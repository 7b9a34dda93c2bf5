#include "sim/fast/kinds.h"

/* FIELD_VALUES or more if the instruction does not fit. */
static unsigned field_value(const Insn *insn, Field field)
{
    switch (field) {
    case FIELD_D:
        return insn->rd;
    case FIELD_N:
        return insn->rn;
    case FIELD_M:
        return insn->rm;
    case FIELD_DN:
        return insn->rd == insn->rn ? insn->rd : FIELD_VALUES;
    case FIELD_COND:
        return insn->cond;
    default:
        return 0;
    }
}

Handler *kinds_find(const Kind *kinds, const Insn *insn, Form form, Variant variant)
{
    for (const Kind *kind = kinds; kind->handlers; kind++) {
        if (kind->op != insn->op || kind->form != form || kind->variant != variant)
            continue;
        unsigned first = field_value(insn, kind->fields[0]);
        unsigned second = field_value(insn, kind->fields[1]);
        if (first < FIELD_VALUES && second < FIELD_VALUES)
            return kind->handlers[first * FIELD_VALUES + second];
    }
    return NULL;
}

/* The handlers for the idioms that tools/list_idioms.c has found. */
#include "sim/exec/alu.h"
#include "sim/fast/idiom.h"
#include "sim/search.h"

/* Each operation is trimmed once, which halves the time that its many lines take to compile. */
#define DEFINE_OPERATION(name, unit, uses)                                                         \
    ALWAYS_INLINE __attribute__((unused)) void ALWAYS_##name(Cpu *cpu, Insn insn)                  \
    {                                                                                              \
        insn.op = OP_##name;                                                                       \
        alu_execute(cpu, insn);                                                                    \
    }                                                                                              \
    ALWAYS_INLINE __attribute__((unused)) void IF_##name(Cpu *cpu, Insn insn)                      \
    {                                                                                              \
        if (condition_holds(cpu, insn.cond))                                                       \
            ALWAYS_##name(cpu, insn);                                                              \
    }                                                                                              \
    ALWAYS_INLINE __attribute__((unused)) void BRANCHLESS_##name(Cpu *cpu, Insn insn)              \
    {                                                                                              \
        insn.op = OP_##name;                                                                       \
        insn.set_flags = false;                                                                    \
        if (op_uses(insn.op) & WRITES_RA)                                                          \
            IF_##name(cpu, insn);                                                                  \
        else                                                                                       \
            alu_execute_if(cpu, insn);                                                             \
    }
CORE_OPS(DEFINE_OPERATION)

#define LINE(name, how, ...) how##_##name(&m->cpu, (Insn){__VA_ARGS__})

ALWAYS_INLINE int64_t finish(STATE_PARAMETERS, Condition tested)
{
    if (tested == COND_AL)
        return dispatch(STATE_AT(slot + 1));
    if (UNLIKELY(condition_holds(&m->cpu, tested) == slot->aux))
        return go_to(STATE_AT(slot[1].jump.target), slot[1].jump.count);
    return dispatch(STATE_AT(slot + 2));
}

#include "idioms.inc"

static bool begins_lower(const void *idiom, const void *encoding)
{
    return ((const Idiom *)idiom)->encodings[0] < *(const uint32_t *)encoding;
}

const Idiom *idioms_beginning(uint32_t encoding, size_t *count)
{
    size_t first = count_before(&encoding, idioms, COUNT_OF(idioms), sizeof *idioms, begins_lower);
    for (*count = 0;
         first + *count < COUNT_OF(idioms) && idioms[first + *count].encodings[0] == encoding;)
        ++*count;
    return &idioms[first];
}

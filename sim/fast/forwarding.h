/* A floating-point result takes about ten cycles to reach the next handler through the register
 * file. So the last two of each precision also travel in the host's registers, and the translator
 * picks a handler that takes its operands from there. */
#ifndef SIM_FAST_FORWARDING_H
#define SIM_FAST_FORWARDING_H

#include "sim/exec/vfp/native.h"
#include "sim/fast/slot.h"

/* For each operand: 0 to read the register, 1 for the last result, 2 for the one before. */
typedef struct Forwarding {
    uint8_t d, n, m;
} Forwarding;

enum { FORWARDING_COUNT = 16 };

ALWAYS_INLINE Forwarding forwarding(unsigned index)
{
    static const Forwarding patterns[FORWARDING_COUNT] = {
        {0, 0, 0}, {0, 0, 1}, {0, 0, 2}, {0, 1, 0}, {0, 1, 1}, {0, 1, 2}, {0, 2, 0}, {0, 2, 1},
        {0, 2, 2}, {1, 0, 0}, {2, 0, 0}, {2, 1, 0}, {2, 0, 1}, {2, 1, 1}, {1, 2, 0}, {1, 0, 2},
    };
    return patterns[index % FORWARDING_COUNT];
}

/* Whichever handler runs one of these passes its result on. */
ALWAYS_INLINE bool forwards_result(Op op)
{
    return HOST_FLOAT_IS_IEEE && ((op >= OP_VADD && op <= OP_VFNMS) || op == OP_VLDR);
}

ALWAYS_INLINE int64_t dispatch_with_result(STATE_PARAMETERS, Insn insn)
{
    uint64_t result =
        forwards_result(insn.op) ? number_read(vfp_bytes(&m->cpu, insn.vd), insn.width) : 0;
    if (forwards_result(insn.op) && insn.width == WIDTH_64) {
        double2 = double1;
        double1 = AS_DOUBLE(result);
    } else if (forwards_result(insn.op)) {
        single2 = single1;
        single1 = AS_SINGLE(result);
    }
    return dispatch(STATE);
}

#endif

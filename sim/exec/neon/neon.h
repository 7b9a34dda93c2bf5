/* The parts of the Advanced SIMD unit. */
#ifndef SIM_EXEC_NEON_NEON_H
#define SIM_EXEC_NEON_NEON_H

#include "sim/exec/neon/vector.h"
#include "sim/exec/units.h"

/* Gives the new value of d from what shape.h has prepared. It may change only FPSCR's flags. */
typedef Vector Kernel(Cpu *cpu, const Insn *insn, Vector d, Vector n, Vector m);

/* The integer operations that have to take one element at a time. */
Kernel neon_shift_by_vector, neon_count_leading;

/* For NEON_FLOAT_OPS, where host_vector.h has doubts. */
Kernel neon_soft_float;

void neon_move(Cpu *cpu, const Insn *insn);
bool neon_transfer(Machine *m, const Insn *insn);

/* Moves the data of a load or store, which is `bytes` as it lies in memory. */
void neon_move_data(Cpu *cpu, const Insn *insn, uint8_t *bytes);

static inline bool neon_is_float(Op op)
{
    return op >= OP_NEON_FADD && op <= OP_NEON_FROM_HALF;
}

static inline bool neon_is_transfer(Op op)
{
    return op >= OP_NEON_VST1 && op <= OP_NEON_LOAD_ALL_LANES;
}

static inline bool neon_is_store(Op op)
{
    return op == OP_NEON_VST1 || op == OP_NEON_STORE || op == OP_NEON_STORE_LANE;
}

/* With no alignment of its own, an access is checked as LDR or LDRH would be. */
static inline Alignment neon_alignment(const Insn *insn)
{
    if (insn->amount != 0)
        return (Alignment){.bytes = insn->amount, .always = true};
    return (Alignment){.bytes = insn->width == WIDTH_64 ? 4 : width_bytes(insn->width)};
}

#endif

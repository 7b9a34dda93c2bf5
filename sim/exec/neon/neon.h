/* The parts of the Advanced SIMD unit. neon.c gives an element-by-element operation its operands
 * and stores its result, as its Shape says, so a Kernel sees only elements of one width. */
#ifndef SIM_EXEC_NEON_NEON_H
#define SIM_EXEC_NEON_NEON_H

#include "sim/exec/neon/vector.h"
#include "sim/exec/units.h"

/* Gives the new value of d. Of the processor it may change only FPSCR's flags. */
typedef Vector Kernel(Cpu *cpu, const Insn *insn, Vector d, Vector n, Vector m);

/* For NEON_INTEGER_OPS, by operation, width and is_unsigned. */
extern Kernel *const neon_integer_kernels[][4][2];

/* The integer operations that have to take one element at a time. */
Kernel neon_shift_by_vector, neon_count_leading;

/* For NEON_FLOAT_OPS. The first uses the host's arithmetic if it can, and otherwise the second. */
Kernel neon_float, neon_soft_float;

void neon_move(Cpu *cpu, const Insn *insn);
bool neon_transfer(Machine *m, const Insn *insn);

#endif

#include "sim/exec/neon/neon.h"

#include "sim/exec/neon/host_vector.h"
#include "sim/exec/neon/integer.h"
#include "sim/exec/neon/shape.h"

static Vector float_kernel(Cpu *cpu, const Insn *insn, Vector d, Vector n, Vector m)
{
    Vector result;
    return neon_try_host(cpu, insn, d, n, m, &result) ? result
                                                      : neon_soft_float(cpu, insn, d, n, m);
}

bool neon_execute(Machine *m, const Insn *insn)
{
    Cpu *cpu = &m->cpu;
    if (neon_is_transfer(insn->op))
        return neon_transfer(m, insn);
    if (insn->op >= OP_NEON_SWP) {
        neon_move(cpu, insn);
    } else {
        Kernel *kernel = neon_is_float(insn->op) ? float_kernel : neon_integer_kernel(insn);
        Vectors in = neon_operands(cpu, insn);
        neon_set_result(cpu, insn, kernel(cpu, insn, in.d, in.n, in.m));
    }
    return true;
}

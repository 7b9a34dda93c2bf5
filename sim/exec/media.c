#include "sim/exec/media.h"

#include "sim/exec/units.h"

bool media_execute(Machine *m, const Insn *insn)
{
    m->cpu.r[insn->rd] = media_result(&m->cpu, insn);
    return true;
}

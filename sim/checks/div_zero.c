#include "sim/checks/div_zero.h"

#include "sim/checks/checks.h"

static bool check_divisor(Machine *m, RegisterSet divisor)
{
    FOR_EACH_REGISTER (reg, divisor)
        if (m->cpu.r[reg] != 0)
            return true;
    return divisor == 0 ||
           check_report(m, (Stop){.reason = STOP_DIVIDE_BY_ZERO, .registers = divisor});
}

bool div_zero_check_instruction(Machine *m, const Insn *insn)
{
    return (insn->op != OP_SDIV && insn->op != OP_UDIV) || check_divisor(m, register_set(insn->rm));
}

RegisterSet div_zero_divisor(const Routine *routine)
{
    Role role = routine ? routine->role : ROLE_PLAIN;
    return role == ROLE_DIVIDE ? 1u << 1 : role == ROLE_DIVIDE_LONG ? 1u << 2 | 1u << 3 : 0;
}

bool div_zero_check_call(Machine *m, const Routine *callee)
{
    return check_divisor(m, div_zero_divisor(callee));
}

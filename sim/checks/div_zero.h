/* The div-zero check. Neither the instructions nor the library trap, so the mistake is silent. */
#ifndef SIM_CHECKS_DIV_ZERO_H
#define SIM_CHECKS_DIV_ZERO_H

#include "sim/machine.h"

bool div_zero_check_instruction(Machine *m, const Insn *insn);

/* For a jump from hand-written code, which may lead to the library's division. */
bool div_zero_check_call(Machine *m, const Routine *callee);

/* The registers that hold a routine's divisor. */
RegisterSet div_zero_divisor(const Routine *routine);

#endif

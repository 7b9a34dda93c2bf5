/* How hand-written code uses its stack: the shadow of the slots that it reserves, saves lr in and
 * gives back, and the stack-balance check. */
#ifndef SIM_CHECKS_STACK_SLOTS_H
#define SIM_CHECKS_STACK_SLOTS_H

#include "sim/checks/trail.h"

/* Farther below sp than this, an address is not taken to mean the stack. */
enum { BELOW_SP_REACH = 4096 };

static inline bool insn_addresses_stack(const Insn *insn)
{
    return insn->rn == REG_SP || insn->rn == REG_FP;
}

/* The core registers that an instruction moves from or to memory. */
RegisterSet insn_transferred(const Insn *insn);

/* After an instruction has run; `before` holds r0-r14 as they were. */
void stack_slots_note(Machine *m, const Insn *insn, const uint32_t *before);

/* For the load under way. */
bool stack_slots_check_load(Machine *m);

/* For a return with sp this far from its value at the call. */
bool stack_slots_check_return(Machine *m, const Frame *frame, int32_t difference);

/* The push or pop that has no partner, or 0. */
uint32_t stack_slots_unmatched(const Trail *trail, int32_t difference);

#endif

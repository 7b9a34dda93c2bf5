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

/* Whether it is at a fixed offset from sp, or a word at one from fp, which may also be an ordinary
 * pointer. These are the accesses whose address is compared with sp. */
static inline bool insn_uses_frame(const Insn *insn)
{
    bool word = (insn->op == OP_LDR || insn->op == OP_STR) && !insn->writeback;
    return insn->operand == OPERAND_IMM && (insn->rn == REG_SP || (insn->rn == REG_FP && word));
}

static inline bool is_below_sp(uint32_t address, uint32_t sp)
{
    return sp - 1 - address < BELOW_SP_REACH;
}

/* The core registers that an instruction moves from or to memory. */
RegisterSet insn_transferred(const Insn *insn);

/* After an instruction has run; `before` holds r0-r14 as they were. */
void stack_slots_note(Machine *m, const Insn *insn, const uint32_t *before);

/* For the load under way. */
bool stack_slots_check_load(Machine *m);

/* For a return with sp not as it was at the call. */
bool stack_slots_check_return(Machine *m, const Frame *frame, const Trail *trail);

/* The push or pop that has no partner, or whatever else left sp this far out; 0 if unknown. */
uint32_t stack_slots_unmatched(const Machine *m, const Trail *trail, int32_t difference);

#endif

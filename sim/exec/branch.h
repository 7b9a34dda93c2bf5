/* Everything that writes pc, and what that means for the shadow call stack.
 *
 * ARM has no one call or return instruction, so a call is a jump made with lr pointing back, and
 * a return is an indirect jump to the address that a frame expects. */
#ifndef SIM_EXEC_BRANCH_H
#define SIM_EXEC_BRANCH_H

#include "sim/exec/fetch.h"

typedef enum JumpKind { JUMP_NONE, JUMP_PLAIN, JUMP_CALL, JUMP_RETURN, JUMP_UNWIND } JumpKind;

/* A jump that has passed its checks, and waits for branch_commit. */
typedef struct Jump {
    JumpKind kind;
    Frame *frame; /* the one that JUMP_RETURN ends */
} Jump;

/* Runs an instruction that may write pc. A bad jump stops before it, with nothing changed. */
bool branch_execute(Machine *m, const Insn *insn);
void branch_commit(Machine *m);

/* Whether it takes pc from lr or from the stack. */
bool insn_looks_like_return(const Insn *insn);

/* Whether it gives lr a constant, as `adr lr, back` does before a call made with `b`. */
bool insn_sets_link(const Insn *insn);
bool branch_follows_link(const Machine *m, const Fetched *jump);
void branch_note_link(Machine *m, const Fetched *fetched);

/* Pushes the frame for a call that is about to enter `entry` and will return to lr. */
void branch_push_frame(Machine *m, uint32_t entry, uint32_t return_address, unsigned flags);

#endif

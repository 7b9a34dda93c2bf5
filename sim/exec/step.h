/* The plain way to run one instruction: fetch, decode, check, execute. It defines what every
 * instruction does. The fast path must agree with it, and hands it whatever is unusual. */
#ifndef SIM_EXEC_STEP_H
#define SIM_EXEC_STEP_H

#include "sim/exec/branch.h"

enum { RECENT_COUNT = 256 };

typedef struct Step {
    const Fetched *current; /* NULL between instructions */
    /* The fast path has borrowed step_execute, and the machine is not up to date. Whatever would
     * warn or change decoded code fails instead, and is left to step(). */
    bool in_place;
    uint32_t next; /* where execution goes on, plus 1 for Thumb */
    Jump jump;
    uint32_t callee; /* the library routine that hand-written code is about to enter, or 0 */
    /* The memory that it has read or written. */
    Access access;
    uint32_t address, size;
    ShadowSummary shadow;
    Fetched recent[RECENT_COUNT];
} Step;

/* False if the machine stopped instead. */
bool step(Machine *m);

/* Carries out an instruction that does not write pc, once its condition has passed. */
bool step_execute(Machine *m, const Insn *insn);

static inline bool step_is_hand(const Machine *m)
{
    return m->step->current && m->step->current->kind == CODE_HAND;
}

/* The address of the instruction under way, or else of the next one. */
static inline uint32_t step_address(const Machine *m)
{
    return m->step->current ? m->step->current->address : m->cpu.r[REG_PC];
}

#endif

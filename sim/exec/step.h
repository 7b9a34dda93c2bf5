/* The plain way to run one instruction: fetch, decode, check, execute. It defines what every
 * instruction does. The fast path must agree with it, and hands it whatever is unusual. */
#ifndef SIM_EXEC_STEP_H
#define SIM_EXEC_STEP_H

#include "sim/exec/branch.h"

enum { RECENT_COUNT = 4096, RECENT_KEYS = 4096, SEEN_ONCE = 0x8000 };

/* Instructions that have been fetched more than once. They lie in the order in which they ran, so
 * that the next is usually adjacent, and a short program touches few of the host's pages. */
typedef struct Recent {
    size_t used, next; /* `fetched` is a ring */
    size_t expected;   /* the one after the last to be used */
    /* By address, and only a guess: one more than an index, or SEEN_ONCE and part of the address.
     */
    uint16_t places[RECENT_KEYS];
    Fetched fetched[RECENT_COUNT];
} Recent;

typedef struct Step {
    const Fetched *current; /* NULL between instructions */
    /* The fast path has borrowed step_execute, and the machine is not up to date. Whatever would
     * warn or change decoded code fails instead, and is left to step(). */
    bool in_place;
    bool trapped;  /* the host has been called */
    uint32_t next; /* where execution goes on, plus 1 for Thumb */
    Jump jump;
    uint32_t callee; /* the library routine that hand-written code is about to enter, or 0 */
    /* The memory that it has read or written. */
    Access access;
    uint32_t address, size;
    ShadowSummary shadow;
    Stretch stretch; /* where the last instruction was fetched from */
    Recent recent;
} Step;

/* NULL if the host lacks the memory. Release it with free. */
Step *step_create(void);

/* For when code, or the right to run it, has changed. */
void step_forget_decoded(Step *state);

/* Runs at least one instruction, and at most `count`: it ends after a trap or a change to decoded
 * code. False if the machine stopped instead. */
bool step(Machine *m, uint64_t count);

/* Carries out an instruction that does not write pc, once its condition has passed. */
bool step_execute(Machine *m, const Insn *insn);

static inline size_t recent_key(uint32_t address)
{
    return (address >> 2 ^ address >> 14 ^ (address & 2) * (RECENT_KEYS / 4)) % RECENT_KEYS;
}

/* The instruction at an address (plus 1 for Thumb), if it is code and was fetched lately. */
static inline const Fetched *step_recent(const Step *state, uint32_t address)
{
    size_t place = state->recent.places[recent_key(address)];
    if (place - 1 >= state->recent.used)
        return NULL;
    const Fetched *fetched = &state->recent.fetched[place - 1];
    return fetched_is_at(fetched, address) ? fetched : NULL;
}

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

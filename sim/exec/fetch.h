/* An instruction in its place in memory, with what the machine wants to know about it. */
#ifndef SIM_EXEC_FETCH_H
#define SIM_EXEC_FETCH_H

#include "sim/machine.h"

typedef struct Fetched {
    Insn insn; /* its size is 0 in an unused entry */
    uint32_t address, encoding;
    bool thumb;
    uint8_t it;
    uint8_t kind;       /* a CodeKind */
    bool ends_range;    /* it is the last of a range of hand-written code */
    bool on_stack;      /* a trampoline, which is rewritten too often to keep */
    RegisterSet reads;  /* the registers whose values matter to it; in hand-written code only */
    RegisterSet writes; /* pc is among them if it may jump */
    uint64_t *stamp;    /* in hand-written code: see checks/trail.h */
} Fetched;

/* Code that lies in one page and one region and has one owner, so that fetching from it needs no
 * searches. */
typedef struct Stretch {
    uint32_t start, size;
    PageBytes bytes;
    const CodeRange *range; /* NULL for the library */
} Stretch;

/* Whether an address (plus 1 for Thumb) holds instructions. The stack does not count. */
bool is_code(const Machine *m, uint32_t address);

/* Whether it holds hand-written instructions, but those of the other state. */
bool is_other_state(const Machine *m, uint32_t address);

/* Decodes the instruction at an address (plus 1 for Thumb), and arranges for a later write to it
 * to empty the caches. False if it is not code. */
bool fetch(Machine *m, uint32_t address, uint8_t it, Fetched *fetched);

/* The instruction that ends at an address (plus 1 for Thumb). In compiled Thumb, a guess. */
bool decode_before(const Machine *m, uint32_t address, Insn *insn);

/* Whether it can stand for the instruction at an address (plus 1 for Thumb). */
static inline bool fetched_is_at(const Fetched *fetched, uint32_t address)
{
    return (fetched->address | fetched->thumb) == address && !fetched->on_stack;
}

/* The address after it, plus 1 for Thumb. */
static inline uint32_t fetched_next(const Fetched *fetched)
{
    return (fetched->address + fetched->insn.size) | fetched->thumb;
}

/* What it reads as pc. */
static inline uint32_t fetched_pc(const Fetched *fetched)
{
    return fetched->address + (fetched->thumb ? 4 : 8);
}

#endif

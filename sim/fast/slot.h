/* Threaded code. A block of instructions becomes a row of slots; each slot names a handler, which
 * does its work and then tail-calls the handler of the next.
 *
 * A handler never stops the machine and never warns. If anything is out of the ordinary it leaves,
 * having changed nothing, and step() runs the instruction instead. Instructions are counted only
 * at taken branches, each of which knows how many came before it. */
#ifndef SIM_FAST_SLOT_H
#define SIM_FAST_SLOT_H

#include "sim/compiler.h"
#include "sim/exec/fetch.h"
#include "sim/fast/tally.h"

typedef union Slot Slot;

/* What stays in host registers from one handler to the next. `data` and `shadow` are the window's,
 * and `budget` is how many more instructions may run. The rest is for forwarding.h. */
#define STATE_PARAMETERS                                                                           \
    Machine *m, const Slot *slot, int64_t budget, uint8_t *data, uint8_t *shadow, float single1,   \
        float single2, double double1, double double2
#define STATE_AT(where) m, where, budget, data, shadow, single1, single2, double1, double2
#define STATE STATE_AT(slot)

/* Returns what is left of the budget. */
typedef int64_t Handler(STATE_PARAMETERS);

/* Some handlers need more than one slot's worth of operands, and take the next as an extension. */
union Slot {
    struct {
        Handler *run;
        uint32_t imm; /* for a shifted operand, the amount */
        uint8_t rd, rn, rm;
        uint8_t aux; /* ra, a bit position or a condition */
    };
    struct {
        const Slot *target;
        uint32_t address; /* of the target; a call's is where it returns to */
        uint8_t count;    /* instructions since the block began, this one included */
        uint8_t frame_flags, call_size;
    } jump;
    /* In hand-written code, about the instructions from here to the next such extension. */
    struct {
        RegisterSet reads, writes;
        union {
            uint64_t *stamp;  /* after a guard of its own */
            uint32_t address; /* after a save or a restore: where that instruction is */
        };
    } guard;
};

/* A comparison that the machine has passed, but whose flags it must still set if it leaves. */
typedef struct Owed {
    Insn insn;          /* its size is 0 if there is none */
    bool from_operands; /* it has been made, and left its operands in Machine.compared */
} Owed;

/* Where the machine is when a slot is about to run. Only the slower paths look at this. */
typedef struct SlotInfo {
    Fetched fetched;    /* with its Insn as the translator has rewritten it */
    uint8_t count;      /* instructions since the block began */
    bool must_pass;     /* if its access fails the test it leaves, and is not run in place */
    bool for_store;     /* it is a load whose test serves a later store */
    bool expects_fpscr; /* it relies on an earlier expect_usual_fpscr */
    Owed owed;
} SlotInfo;

typedef struct Entry {
    const Slot *slot; /* NULL if the entry is free */
    uint32_t address; /* plus 1 for Thumb */
    bool hand, scout;
} Entry;

enum {
    SLOT_CAPACITY = 1 << 18,
    MAX_BLOCK_ITEMS = 112,
    MAX_BLOCK_INSTRUCTIONS = 144,
    LONGEST_IDIOM = 36,
    LONGEST_GROUP = 6, /* of instructions that an exit passes over */
    HEAT_COUNTERS = 1 << 15,
};

typedef struct Cache {
    Entry *entries; /* a hash table of blocks, by address */
    uint32_t entry_mask, entry_count;
    Slot *slots;
    SlotInfo *infos; /* one for each slot */
    uint32_t slot_count;
    uint32_t turned_away;  /* blocks that were wanted while the cache was full */
    uint64_t deadline;     /* the instruction count at which the budget is 0 */
    const Slot *paused;    /* where the handlers ended, if they could have gone on */
    uint32_t *breakpoints; /* those that the blocks were made around */
    size_t breakpoint_count;
    uint8_t heat[HEAT_COUNTERS]; /* by address: how often step() has come there */
    Tally tallies[TALLY_COUNT];
} Cache;

ALWAYS_INLINE int64_t dispatch(STATE_PARAMETERS)
{
    return slot->run(STATE);
}

ALWAYS_INLINE const SlotInfo *slot_info(const Machine *m, const Slot *slot)
{
    return &m->cache->infos[slot - m->cache->slots];
}

/* For a handler that improves on its own slot. */
ALWAYS_INLINE Slot *writable_slot(const Machine *m, const Slot *slot)
{
    return &m->cache->slots[slot - m->cache->slots];
}

ALWAYS_INLINE Entry *find_entry(const Cache *cache, uint32_t address)
{
    for (uint32_t i = address >> 1;; i++) {
        Entry *entry = &cache->entries[i & cache->entry_mask];
        if (LIKELY(entry->address == address) || !entry->slot)
            return entry;
    }
}

/* These end the run of handlers before `slot`. `leave` brings the machine up to date for step() to
 * make the next move; `pause_at` is for when the budget has run out. */
Handler leave, pause_at;

/* For a branch whose target has no trace yet: finds its block, and once that is a trace makes the
 * branch go straight there. */
Handler link_branch;

/* Begins a scout, and pauses once that has run `imm` times. */
Handler count_run;
void restart_scout(const Machine *m, const Entry *entry);

/* Runs the instruction as step() would, but without leaving unless it would stop, warn or change
 * decoded code. For whatever has no handler. */
Handler execute_in_place;

/* Takes a branch that has come after `count` instructions. */
ALWAYS_INLINE int64_t go_to(STATE_PARAMETERS, unsigned count)
{
    budget -= count;
    return LIKELY(budget >= 0) ? dispatch(STATE) : pause_at(STATE);
}

#endif

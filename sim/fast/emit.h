/* What the emit files share as they turn a block into slots. */
#ifndef SIM_FAST_EMIT_H
#define SIM_FAST_EMIT_H

#include "sim/fast/block.h"
#include "sim/fast/handlers/handlers.h"
#include "sim/fast/kinds.h"

/* The VFP register whose value a handler has passed on; see forwarding.h. */
typedef struct Result {
    bool known;
    uint8_t reg;
} Result;

typedef struct Emitter {
    Machine *m;
    const Block *block;
    const Item *item; /* the one being emitted */
    unsigned count;   /* instructions before it in the block */
    /* The extensions of branches, whose targets are filled in last. */
    Slot *branches[MAX_BLOCK_ITEMS + MAX_CASES];
    unsigned branch_count;
    /* In hand-written code, the guard that answers for the item; NULL if it needs a new one. */
    Slot *guard;
    Slot *last_guard;     /* the latest that is sure to have run, with no call since */
    Slot unneeded_guard;  /* stands in when that one answers for the item too */
    RegisterSet written;  /* so far in the block */
    Slot *fpscr_test;     /* one that is sure to have run since FPSCR could have been set */
    Result results[2][2]; /* by precision and age */
} Emitter;

/* Adds a slot for the current item. `insn` is what it does, and supplies its operands. */
Slot *emit(Emitter *e, Handler *handler, const Insn *insn);
Slot *emit_extension(Emitter *e);

static inline SlotInfo *emit_info(const Emitter *e, const Slot *slot)
{
    return &e->m->cache->infos[slot - e->m->cache->slots];
}

/* Moves on to the next item. */
void emit_advance(Emitter *e);

Wish emit_wish(Emitter *e, Form form, Variant variant);

/* An instruction that does not jump, unless it is to leave the target in r15. */
void emit_operation(Emitter *e, const Insn *insn);

void emit_alu(Emitter *e, const Insn *insn);
void emit_vfp(Emitter *e, const Insn *insn);
void emit_neon(Emitter *e, const Insn *insn);
void forget_results(Emitter *e);

/* The writeback of a load or a store, as an instruction of its own. */
void emit_move_of_base(Emitter *e, Insn insn);

/* The handler among these kinds that will wait least for its operands, which may be swapped to
 * suit it. NULL if every one would have to look up a register in `avoid`. */
Handler *choose_handler(const Kind *kinds, Insn *insn, Wish wish);

/* The registers that the last few instructions wrote. */
RegisterSet recently_written(const Emitter *e);

/* These return false, having added nothing, if they have no handler for the instruction. */
bool emit_conditional_operation(Emitter *e, const Insn *insn);
bool emit_push_or_pop(Emitter *e, const Insn *insn);
bool emit_jump(Emitter *e, const Insn *insn);
bool emit_switch(Emitter *e, const Insn *insn);
bool emit_link_and_call(Emitter *e);

/* For ITEM_EXIT and ITEM_JOIN. */
void emit_exit(Emitter *e);

/* With the exit after it, if its handler can take that. */
void emit_idiom(Emitter *e);

/* For a jump to `target`, which is taken after `count` instructions. */
Slot *emit_branch_extension(Emitter *e, uint32_t target, unsigned count);
void emit_branch_targets(Emitter *e);

/* For hand-written code. Has a guard answer for the current item, adding one if need be. */
void emit_guard_for(Emitter *e, const Item *item);
/* Adds the extension that guards what follows a save or a restore. */
void emit_trailing_guard(Emitter *e);
/* An instruction that does not jump, with whatever the checks need of it. */
void emit_hand_operation(Emitter *e, const Insn *insn);

#endif

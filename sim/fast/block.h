/* A block on its way from guest memory to slots: gather.c reads it, frame_slots.c and simplify.c
 * rewrite it, and the emit files choose its handlers.
 *
 * A block has one way in and many ways out. It runs on past conditional branches and calls,
 * follows plain branches, and repeats a short loop, because going straight on is cheapest. */
#ifndef SIM_FAST_BLOCK_H
#define SIM_FAST_BLOCK_H

#include "sim/fast/slot.h"

typedef enum ItemRole {
    ITEM_RUN,
    ITEM_SKIP,  /* counts as an instruction, but has nothing left to do */
    ITEM_IDIOM, /* one handler does it and the skipped items after it */
    ITEM_STEP,  /* must be left to step() */
    ITEM_CALL,  /* a jump that is a call, by its nature or because lr has just been set */
    ITEM_JOIN,  /* no instruction: the block ends by going to the one at this address */
} ItemRole;

typedef struct Item {
    Fetched fetched;
    ItemRole role;
    bool known;          /* an earlier access in the block has shown that this one needs no test */
    bool vouches;        /* it is such an earlier access */
    const Insn *compare; /* an earlier comparison that is put off until the next branch */
    Handler *idiom;      /* for ITEM_IDIOM */
} Item;

typedef struct Block {
    Item items[MAX_BLOCK_INSTRUCTIONS + 1];
    unsigned count;
    bool hand;     /* all of it is hand-written; otherwise none is */
    bool straight; /* it was cut for its length, and has no branch */
} Block;

void block_gather(Machine *m, uint32_t address, Block *block);
void block_reuse_frame_slots(Block *block);
void block_simplify(Block *block);

/* The caller has made sure that the cache has room for MAX_BLOCK_SLOTS. */
const Slot *block_emit(Machine *m, const Block *block);
enum { MAX_BLOCK_SLOTS = 16 * MAX_BLOCK_INSTRUCTIONS };

/* Rewrites an instruction that reads pc so that it does not, where that can be done. */
void fold_pc(Machine *m, Fetched *fetched);

static inline bool item_jumps(const Item *item)
{
    return item->fetched.writes & 1u << REG_PC;
}

static inline bool insn_is_constant(const Insn *insn)
{
    return insn->op == OP_MOV && insn->operand == OPERAND_IMM;
}

/* Compilers keep the frame pointer in r11, or in r7 in Thumb. */
static inline bool item_uses_frame(const Item *item)
{
    unsigned base = item->fetched.insn.rn;
    return base == REG_SP || base == (item->fetched.thumb ? 7 : REG_FP);
}

static inline Insn insn_move(unsigned rd, unsigned rm)
{
    return (Insn){.op = OP_MOV,
                  .cond = COND_AL,
                  .rd = rd,
                  .rn = REG_NONE,
                  .rm = rm,
                  .ra = REG_NONE,
                  .operand = OPERAND_REG};
}

static inline Condition condition_opposite(Condition cond)
{
    return cond ^ 1;
}

#endif

/* A block on its way from guest memory to slots: gather.c reads it, simplify.c rewrites it, and
 * the emit files choose its handlers.
 *
 * A block has one way in and many ways out. It runs on past conditional branches and calls,
 * follows plain branches, and repeats a short loop, because going straight on is cheapest. */
#ifndef SIM_FAST_BLOCK_H
#define SIM_FAST_BLOCK_H

#include "sim/fast/slot.h"

typedef enum ItemRole {
    ITEM_RUN,
    ITEM_SKIP, /* counts as an instruction, but has nothing left to do */
    ITEM_STEP, /* must be left to step() */
    ITEM_CALL, /* a jump that is a call, by its nature or because lr has just been set */
    ITEM_JOIN, /* no instruction: the block ends by going to the one at this address */
} ItemRole;

typedef struct Item {
    Fetched fetched;
    ItemRole role;
} Item;

typedef struct Block {
    Item items[MAX_BLOCK_INSTRUCTIONS + 1];
    unsigned count;
    bool hand;
} Block;

void block_gather(Machine *m, uint32_t address, Block *block);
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

static inline Condition condition_opposite(Condition cond)
{
    return cond ^ 1;
}

#endif

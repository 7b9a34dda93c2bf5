/* A block on its way from guest memory to slots: gather.c and route.c read it, the passes declared
 * below rewrite it, and the emit files choose its handlers.
 *
 * A block has one way in and many ways out, and going straight on is cheapest. Code is first
 * translated plainly, into a scout that tallies which way its branches go. A scout that has run
 * often is replaced by a trace, which follows the usual path through branches, calls and returns,
 * and repeats a short loop. */
#ifndef SIM_FAST_BLOCK_H
#define SIM_FAST_BLOCK_H

#include "sim/fast/idiom.h"

typedef enum ItemRole {
    ITEM_RUN,
    ITEM_SKIP,   /* has nothing left to do */
    ITEM_EXIT,   /* a conditional branch out of the block */
    ITEM_IDIOM,  /* several instructions with one handler */
    ITEM_STEP,   /* must be left to step() */
    ITEM_CALL,   /* a jump that is a call, by its nature or because lr has just been set */
    ITEM_RETURN, /* expected to return from a call in this block */
    ITEM_TALLY,  /* asks a Question, in insn.imm, about the next item */
    ITEM_JOIN,   /* the block ends by going to the one at this address */
} ItemRole;

typedef struct Item Item;
struct Item {
    Fetched fetched;
    ItemRole role;
    uint8_t counts;       /* instructions; 0 for an item that the translator adds */
    uint8_t taken_counts; /* the same for ITEM_EXIT when taken; it may pass over several */
    bool known;           /* an earlier access in the block has shown that this one needs no test */
    bool vouches;         /* it is such an earlier access */
    bool for_store;       /* and it is a load, but one of the later ones is a store */
    const Item *caller;   /* the call in this block that it runs under, or NULL */
    uint32_t callee;      /* where a call by register is expected to go, or 0 */
    const Insn *compare;  /* for ITEM_EXIT, a comparison that its handler makes */
    bool lazy;            /* that sets the flags only if it is taken */
    Owed owed;
    const Idiom *idiom; /* for ITEM_IDIOM */
};

typedef struct Block {
    Item items[MAX_BLOCK_ITEMS];
    unsigned count;
    bool scout;
    bool hand;     /* all of it is hand-written; otherwise none is */
    bool straight; /* it was cut for its length, and has no branch */
} Block;

void block_gather(Machine *m, uint32_t address, Block *block);
void block_reuse_frame_slots(Block *block);
void block_simplify(Block *block);
void block_fuse_comparisons(Block *block);

/* The caller has made sure that the cache has room for MAX_BLOCK_SLOTS. */
void block_emit(Machine *m, const Block *block);
enum { MAX_CASES = 256, MAX_BLOCK_SLOTS = 16 * MAX_BLOCK_ITEMS + 2 * MAX_CASES };

/* Whether branch.c would let a jump go there; and whether it would have nothing to note, too. */
bool can_enter(const Machine *m, uint32_t target);
bool is_plain_target(const Machine *m, const Block *block, uint32_t target);

/* Rewrites an instruction that reads pc so that it does not, where that can be done. */
void fold_pc(Machine *m, Fetched *fetched);

/* Reads what nothing is expected to change or watch. If something does, the cache is emptied. */
bool read_literal(Machine *m, uint32_t address, uint32_t size, uint32_t *value);

/* The size of the entries in the table that a jump goes through, or 0 if it is not a switch. */
unsigned switch_entry_size(const Insn *insn);

/* What scouts have learnt of an instruction. It has no runs if that is nothing. */
Tally tally_of(const Machine *m, const Fetched *fetched, Question question);

static inline bool item_jumps(const Item *item)
{
    return item->fetched.writes & 1u << REG_PC;
}

static inline bool insn_is_constant(const Insn *insn)
{
    return insn->op == OP_MOV && insn->operand == OPERAND_IMM;
}

static inline bool insn_is_bx_lr(const Insn *insn)
{
    return insn->op == OP_BX && insn->rm == REG_LR;
}

/* Compilers keep the frame pointer in r11, or in r7 in Thumb. */
static inline bool item_uses_frame(const Item *item)
{
    unsigned base = item->fetched.insn.rn;
    return base == REG_SP || base == (item->fetched.thumb ? 7 : REG_FP);
}

/* An instruction with no operands yet. */
static inline Insn insn_blank(Op op, Condition cond)
{
    return (Insn){
        .op = op, .cond = cond, .rd = REG_NONE, .rn = REG_NONE, .rm = REG_NONE, .ra = REG_NONE};
}

static inline Insn insn_move(unsigned rd, unsigned rm)
{
    Insn move = insn_blank(OP_MOV, COND_AL);
    move.rd = rd;
    move.rm = rm;
    move.operand = OPERAND_REG;
    return move;
}

static inline Condition condition_opposite(Condition cond)
{
    return cond ^ 1;
}

/* What a push or a pop moves, and how many words it moves sp by. Empty for anything else. */
typedef struct StackList {
    RegisterSet list;
    uint32_t words;
} StackList;

StackList insn_stack_list(const Insn *insn);

#endif

/* Compiled code goes back to the same words of its frame again and again, above all at -O0. Only
 * the first visit in a block needs the test, and a word that is still in a register needs no load.
 */
#include "sim/exec/transfer.h"
#include "sim/fast/block.h"

enum { MAX_WORDS = 24 };

typedef struct Word {
    Item *tested_by;
    unsigned holder; /* a register with the same value, or REG_NONE */
} Word;

typedef struct Words {
    Word list[MAX_WORDS];
    unsigned count;
} Words;

static bool is_frame_word(const Item *item)
{
    const Insn *insn = &item->fetched.insn;
    return (insn->op == OP_LDR || insn->op == OP_STR) && item_uses_frame(item) &&
           insn->operand == OPERAND_IMM && !insn->writeback && insn->imm % 4 == 0 &&
           insn->cond == COND_AL && insn->rd < REG_PC;
}

static Word *find(Words *words, const Insn *insn)
{
    for (Word *word = words->list; word < words->list + words->count; word++) {
        const Insn *earlier = &word->tested_by->fetched.insn;
        if (earlier->rn == insn->rn && earlier->imm == insn->imm)
            return word;
    }
    return NULL;
}

/* A store may land on any word, unless it is at another offset from the same base. */
static void forget(Words *words, const Item *item)
{
    const Insn *insn = &item->fetched.insn;
    Unit unit = op_unit(insn->op);
    bool stores = unit == UNIT_TRANSFER || unit == UNIT_MULTIPLE
                      ? op_stores(insn->op)
                      : unit != UNIT_ALU && unit != UNIT_BRANCH && unit != UNIT_CONTROL;
    unsigned kept = 0;
    for (unsigned i = 0; i < words->count; i++) {
        Word word = words->list[i];
        unsigned base = word.tested_by->fetched.insn.rn;
        if (item->fetched.writes & register_set(word.holder) ||
            (stores && !(is_frame_word(item) && insn->rn == base)))
            word.holder = REG_NONE;
        if (!(item->fetched.writes & register_set(base)))
            words->list[kept++] = word;
    }
    words->count = unit == UNIT_SYSTEM ? 0 : kept;
}

static void visit(Words *words, Item *item)
{
    Insn *insn = &item->fetched.insn;
    Word *word = find(words, insn);
    unsigned holder = word && insn->op == OP_LDR ? word->holder : REG_NONE;
    item->known = word;
    if (word) {
        Item *first = word->tested_by;
        first->vouches = true;
        first->for_store |= insn->op == OP_STR && first->fetched.insn.op == OP_LDR;
    } else if (words->count < MAX_WORDS)
        words->list[words->count++] = (Word){item, REG_NONE};

    forget(words, item);
    if ((word = find(words, insn)))
        word->holder = insn->rd;
    if (holder == insn->rd)
        item->role = ITEM_SKIP;
    else if (holder != REG_NONE) {
        uint8_t size = insn->size;
        *insn = insn_move(insn->rd, holder);
        insn->size = size;
    }
}

void block_reuse_frame_slots(Block *block)
{
    Words words = {.count = 0};
    for (Item *item = block->items; !block->hand && item < block->items + block->count; item++) {
        if (item->role == ITEM_RUN && is_frame_word(item))
            visit(&words, item);
        else
            forget(&words, item);
    }
}

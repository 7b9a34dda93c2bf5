/* Moves a comparison into the handler of the exit that it decides. Where the block goes on and
 * nothing reads the flags, that handler only puts the operands aside, and the flags are owed. */
#include "sim/fast/block.h"
#include "sim/fast/kinds.h"

static bool reads_flags(const Item *item)
{
    const Insn *insn = &item->fetched.insn;
    if (item->role == ITEM_SKIP || item->compare)
        return false;
    return item->role == ITEM_IDIOM || insn->cond != COND_AL || insn_reads(insn) & SET_FLAGS ||
           op_unit(insn->op) == UNIT_SYSTEM;
}

static RegisterSet flags_set(const Item *item)
{
    if (item->compare)
        return insn_writes(item->compare) & SET_FLAGS;
    return item->fetched.insn.set_flags ? item->fetched.writes & SET_FLAGS : 0;
}

static bool has_fused_handler(const Block *block, const Item *setter, Condition cond)
{
    Insn fused = setter->fetched.insn;
    if (fused.cond != COND_AL || insn_reads(&fused) & 1u << REG_PC ||
        (block->hand && fused.rd == REG_SP))
        return false;
    fused.cond = cond;
    return kinds_find(comparison_kinds, &fused, form_of(&fused), VARIANT_BRANCH);
}

/* Whether a comparison can be made after this item instead of before it, registers aside. */
static bool can_be_passed(const Block *block, const Item *item)
{
    if (item->role == ITEM_SKIP)
        return !(block->hand && item_jumps(item));
    return item->role == ITEM_RUN && !block->hand && !reads_flags(item);
}

/* Compilers put other work between a comparison and its branch, and branch twice on one. One that
 * cannot move is made again, unless it has a result. */
static void fuse(Block *block, Item *exit)
{
    RegisterSet read = 0, written = 0;
    bool movable = true;
    Item *setter = exit - 1;
    for (; setter->compare || !flags_set(setter); setter--) {
        if (setter == block->items || op_unit(setter->fetched.insn.op) == UNIT_SYSTEM)
            return;
        movable &= can_be_passed(block, setter);
        read |= insn_reads(&setter->fetched.insn);
        written |= setter->fetched.writes;
    }
    movable &= setter->role == ITEM_RUN;

    const Insn *compare = &setter->fetched.insn;
    RegisterSet result = setter->fetched.writes & ~SET_FLAGS;
    if (!has_fused_handler(block, setter, exit->fetched.insn.cond) ||
        written & insn_reads(compare) || (result && (!movable || (read | written) & result)))
        return;
    exit->compare = compare;
    if (!movable)
        return;
    setter->role = ITEM_SKIP;
    for (Item *item = setter + 1; item <= exit; item++)
        item->owed = (Owed){.insn = *compare};
}

/* The item that sets these flags again, if nothing can see them first but by leaving. */
static Item *overwriter(Block *block, Item *exit, RegisterSet flags)
{
    for (Item *item = exit + 1; item < block->items + block->count; item++) {
        bool stays = item->role == ITEM_RETURN ||
                     (item->role == ITEM_CALL && item->fetched.insn.op == OP_BL);
        if (reads_flags(item))
            return NULL;
        if (flags_set(item))
            return flags & ~flags_set(item) ? NULL : item;
        if (item->role == ITEM_STEP)
            return item;
        if (item->role == ITEM_JOIN || (item_jumps(item) && item->role != ITEM_SKIP && !stays))
            return NULL;
    }
    return NULL;
}

static void make_lazy(Block *block, Item *exit)
{
    Item *last = overwriter(block, exit, flags_set(exit));
    exit->lazy = last;
    for (Item *item = exit + 1; last && item <= last; item++)
        item->owed = (Owed){*exit->compare, .from_operands = true};
}

void block_fuse_comparisons(Block *block)
{
    Item *end = block->items + block->count;
    for (Item *item = block->items + 1; item < end; item++)
        if (item->role == ITEM_EXIT && item->fetched.insn.op == OP_B)
            fuse(block, item);
    for (Item *item = block->items; item < end; item++)
        if (item->compare)
            make_lazy(block, item);
}

/* Decides which instructions make up a block, and which of them the fast path must not touch. */
#include "sim/exec/branch.h"
#include "sim/fast/block.h"

enum {
    LONGEST_IT_BLOCK = 4,
    /* A loop is repeated until the block is about this long. */
    UNROLLED_LENGTH = 64,
};

static bool must_be_seen(const Machine *m, const Fetched *fetched)
{
    const Preset *preset = &m->progress.preset;
    return fetched->on_stack || breakpoint_at(m, fetched->address) ||
           (preset->pending && fetched->address == (preset->address & ~1u)) ||
           (m->hooks.executed && fetched->kind != CODE_LIBRARY);
}

/* Whether branch.c would let a jump go there. */
static bool can_enter(const Machine *m, uint32_t target)
{
    return is_code(m, target) && (target & 1 || m->config.profile != PROFILE_M);
}

static bool is_plain_target(const Machine *m, const Block *block, const Fetched *fetched)
{
    uint32_t target = fetched->insn.imm;
    return is_code(m, target) && (target & ~1u) != fetched->address &&
           (!block->hand || code_kind(&m->config.code, target) == CODE_HAND);
}

/* The constant that the instruction before has put in lr, or 0. */
static uint32_t link_before(const Block *block, const Item *item)
{
    if (item == block->items)
        return 0;
    const Insn *before = &item[-1].fetched.insn;
    bool together = before->cond == item->fetched.insn.cond;
    return insn_is_constant(before) && before->rd == REG_LR && together ? before->imm : 0;
}

static ItemRole role_of_jump(const Machine *m, const Block *block, const Item *item)
{
    const Fetched *fetched = &item->fetched;
    const Insn *insn = &fetched->insn;
    uint32_t next = fetched_next(fetched);
    bool direct = insn->op == OP_B || insn->op == OP_BL;
    bool links = insn->op == OP_BL || insn->op == OP_BLX;
    if (!links && !insn_looks_like_return(insn) && branch_follows_link(m, fetched)) {
        links = link_before(block, item) == next &&
                (insn->op == OP_B ? insn->imm != next
                                  : op_unit(insn->op) != UNIT_BRANCH || insn->op == OP_BX);
        if (!links || (insn->op == OP_B && (insn->imm & ~1u) == fetched->address))
            return ITEM_STEP;
    }
    if (links)
        return is_code(m, next) && (!direct || can_enter(m, insn->imm)) ? ITEM_CALL : ITEM_STEP;
    if (direct || insn->op == OP_CBZ || insn->op == OP_CBNZ)
        return is_plain_target(m, block, fetched) ? ITEM_RUN : ITEM_STEP;
    return ITEM_RUN;
}

static ItemRole role_of(const Machine *m, const Block *block, const Item *item)
{
    const Fetched *fetched = &item->fetched;
    const Insn *insn = &fetched->insn;
    bool goes_on =
        insn->cond != COND_AL || !item_jumps(item) || insn->op == OP_CBZ || insn->op == OP_CBNZ;
    /* Only step() notes that the code has run off its end, which matters if more code follows. */
    uint32_t next = fetched_next(fetched);
    if (fetched->ends_range && goes_on && (is_code(m, next) || is_other_state(m, next)))
        return ITEM_STEP;
    if (item_jumps(item))
        return role_of_jump(m, block, item);
    if (insn->op == OP_NOP || insn->op == OP_IT)
        return ITEM_SKIP;
    return op_unit(insn->op) == UNIT_CONTROL ? ITEM_STEP : ITEM_RUN;
}

/* Whether step() would take the jump after this instruction for a call. */
static bool may_set_link(const Machine *m, const Block *block, const Insn *original,
                         const Insn *folded)
{
    if (!block->hand || !insn_sets_link(original))
        return false;
    return !insn_is_constant(folded) || code_kind(&m->config.code, folded->imm) == CODE_HAND;
}

static bool contains(const Block *block, uint32_t address)
{
    for (unsigned i = 0; i < block->count; i++)
        if (block->items[i].fetched.address == (address & ~1u))
            return true;
    return false;
}

/* Gives the address that the block goes on from; false if it ends here. A branch that is followed
 * is skipped, or turned round so that it is taken to leave the loop. */
static bool continue_after(const Block *block, Item *item, uint32_t *address)
{
    Insn *insn = &item->fetched.insn;
    bool conditional = insn->cond != COND_AL;
    *address = fetched_next(&item->fetched);
    if (item->role == ITEM_STEP)
        return conditional && !item->fetched.ends_range;
    if (item->role != ITEM_RUN || !item_jumps(item) || insn->op == OP_CBZ || insn->op == OP_CBNZ)
        return true;
    if (insn->op != OP_B)
        return conditional;

    uint32_t target = insn->imm;
    bool loops = contains(block, target);
    bool repeat =
        (target & ~1u) == block->items[0].fetched.address && block->count * 2 <= UNROLLED_LENGTH;
    if (conditional ? !repeat : loops && !repeat)
        return conditional;
    if (conditional) {
        insn->cond = condition_opposite(insn->cond);
        insn->imm = *address;
    } else {
        item->role = ITEM_SKIP;
    }
    *address = target;
    return true;
}

/* Joining a block that exists saves long straight code from being translated many times over, each
 * time cut in different places. */
static bool is_long_enough(const Machine *m, const Block *block, uint32_t address)
{
    return block->count >= MAX_BLOCK_INSTRUCTIONS - 2 * LONGEST_IT_BLOCK ||
           (block->count >= UNROLLED_LENGTH / 2 && find_entry(m->cache, address)->slot);
}

static void end_with(Block *block, ItemRole role, uint32_t address, uint8_t it)
{
    block->items[block->count++] =
        (Item){{.insn.cond = COND_AL, .address = address & ~1u, .thumb = address & 1, .it = it},
               .role = role};
}

void block_gather(Machine *m, uint32_t address, Block *block)
{
    block->count = 0;
    block->straight = false;
    bool jumps = false;
    block->hand = code_kind(&m->config.code, address) == CODE_HAND;
    Item *link = NULL; /* an instruction that is fast only as the first half of a call */
    for (uint8_t it = 0;;) {
        Item *item = &block->items[block->count];
        item->known = item->vouches = false;
        item->compare = NULL;
        Fetched *fetched = &item->fetched;
        bool usable = fetch(m, address, it, fetched) && !must_be_seen(m, fetched) &&
                      (fetched->kind == CODE_HAND) == block->hand;
        bool full = !it && !link && !link_before(block, item) && is_long_enough(m, block, address);
        Insn original = fetched->insn;
        if (usable) {
            fold_pc(m, fetched);
            item->role = role_of(m, block, item);
        }
        if (link && !(usable && item->role == ITEM_CALL && link_before(block, item))) {
            link->role = ITEM_STEP;
            link->fetched.insn.cond = COND_AL;
            return;
        }
        if (!usable || full || block->count == MAX_BLOCK_INSTRUCTIONS) {
            block->straight = usable && !jumps;
            end_with(block, usable && !it ? ITEM_JOIN : ITEM_STEP, address, it);
            return;
        }
        link = may_set_link(m, block, &original, &fetched->insn) ? item : NULL;
        block->count++;
        jumps |= item_jumps(item);
        it = original.op == OP_IT ? original.imm : it_advance(it);
        if (!continue_after(block, item, &address)) {
            if (item->role == ITEM_STEP)
                fetched->insn.cond = COND_AL;
            return;
        }
    }
}

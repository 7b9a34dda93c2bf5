/* Walks a block, and deals with conditions and counting. */
#include "sim/fast/emit.h"

static Slot *add_slot(Emitter *e, const Item *item, unsigned count)
{
    Cache *cache = e->m->cache;
    cache->infos[cache->slot_count] =
        (SlotInfo){item->fetched, count, item->vouches,
                   .owed = item->compare ? *item->compare : (Insn){.size = 0}};
    return &cache->slots[cache->slot_count++];
}

Slot *emit(Emitter *e, Handler *handler, const Insn *insn)
{
    Slot *slot = add_slot(e, e->item, e->count);
    e->m->cache->infos[slot - e->m->cache->slots].fetched.insn = *insn;
    *slot = (Slot){.run = handler,
                   .imm = insn->operand == OPERAND_SHIFTED ? insn->amount : insn->imm,
                   .rd = insn->rd,
                   .rn = insn->rn,
                   .rm = insn->rm,
                   .aux = insn->ra != REG_NONE ? insn->ra : insn->amount};
    return slot;
}

Slot *emit_extension(Emitter *e)
{
    Slot *slot = add_slot(e, e->item, e->count);
    *slot = (Slot){0};
    return slot;
}

Wish emit_wish(Emitter *e, Form form, Variant variant)
{
    /* Long straight code would fill the host's predictors with more copies than they can hold. */
    return (Wish){form, variant,
                  .copy = e->block->straight ? 0 : e->m->cache->copies[variant][form]++};
}

static void advance(Emitter *e)
{
    e->item++;
    e->count++;
}

static void emit_unconditional(Emitter *e)
{
    const Insn *insn = &e->item->fetched.insn;
    if (e->item->role == ITEM_STEP)
        emit(e, leave, insn);
    else if (!item_jumps(e->item))
        (e->block->hand ? emit_hand_operation : emit_operation)(e, insn);
    else if (!emit_jump(e, insn))
        emit(e, leave, insn);
}

/* Whether the next instruction can share the test of this one's condition. */
static bool shares_condition(const Emitter *e)
{
    const Item *item = e->item, *next = item + 1;
    return !e->block->hand && item->role == ITEM_RUN && next->role == ITEM_RUN &&
           !(item->fetched.writes & SET_FLAGS) && op_unit(item->fetched.insn.op) != UNIT_SYSTEM &&
           !item_jumps(item) && next->fetched.insn.cond == item->fetched.insn.cond &&
           next->fetched.insn.op != OP_B;
}

/* The instructions that share a condition. Returns the slot after them. */
static Slot *emit_group(Emitter *e)
{
    const Slot *guard_before = e->guard;
    emit_unconditional(e);
    while (shares_condition(e)) {
        advance(e);
        emit_unconditional(e);
    }
    /* A guard that may be skipped cannot answer for what follows. */
    if (e->guard != guard_before)
        e->guard = e->last_guard = NULL;
    return &e->m->cache->slots[e->m->cache->slot_count];
}

static void emit_skipped_unless(Emitter *e, Condition cond)
{
    Insn test = {.op = OP_NOP, .cond = cond};
    Slot *skip = emit(e, NULL, &test);
    skip->imm = (uint32_t)(emit_group(e) - (skip + 1));
    skip->aux = cond;
    Variant variant = skip->imm == 1 ? VARIANT_IF : VARIANT_PLAIN;
    skip->run = kinds_choose(branch_kinds, &test, emit_wish(e, FORM_IMM, variant));
}

/* Fuses a comparison with the branch after it, or with the test for a conditional jump. */
static bool emit_comparison(Emitter *e, const Insn *insn)
{
    const Item *user = e->item + 1;
    while (user->role == ITEM_SKIP && user->fetched.insn.op == OP_IT)
        user++;
    const Insn *jump = &user->fetched.insn;
    bool branches = jump->op == OP_B;
    if (user->role != ITEM_RUN || !item_jumps(user) || jump->cond == COND_AL ||
        !emit_compare_and_branch(e, insn, branches ? jump->cond : condition_opposite(jump->cond)))
        return false;
    while (e->item < user) {
        advance(e);
        emit_guard_for(e, e->item);
    }
    if (branches) {
        emit_branch_extension(e, jump->imm, e->count + 1);
    } else {
        Slot *over = emit_extension(e);
        over->jump.target = emit_group(e);
    }
    return true;
}

static void emit_item(Emitter *e)
{
    const Item *item = e->item;
    const Insn *insn = &item->fetched.insn;
    bool plain = item->role == ITEM_RUN && !item_jumps(item) &&
                 !(e->block->hand && item->fetched.writes & 1u << REG_SP);
    if (item->role == ITEM_JOIN) {
        emit_branch(e, COND_AL, item->fetched.address | item->fetched.thumb, e->count);
    } else if (item->role == ITEM_IDIOM) {
        emit(e, item->idiom, insn);
    } else if (item->role == ITEM_RUN && insn->op == OP_B) {
        if (item->compare && emit_compare_and_branch(e, item->compare, insn->cond)) {
            emit_branch_extension(e, insn->imm, e->count + 1);
            return;
        }
        if (item->compare)
            emit_alu(e, item->compare);
        emit_branch(e, insn->cond, insn->imm, e->count + 1);
    } else if (insn->cond == COND_AL) {
        if (!(plain && insn->set_flags && emit_comparison(e, insn)))
            emit_unconditional(e);
    } else if (item->role == ITEM_CALL) {
        /* The slot after a call is where it returns, with the count starting again. */
        emit_branch(e, condition_opposite(insn->cond), fetched_next(&item->fetched), e->count + 1);
        emit_unconditional(e);
    } else if (!(plain && emit_conditional_operation(e, insn))) {
        emit_skipped_unless(e, insn->cond);
    }
}

const Slot *block_emit(Machine *m, const Block *block)
{
    Emitter emitter = {.m = m, .block = block, .item = block->items}, *e = &emitter;
    const Slot *first = &m->cache->slots[m->cache->slot_count];
    while (e->item < block->items + block->count) {
        emit_guard_for(e, e->item);
        if (e->item->role != ITEM_SKIP)
            emit_item(e);
        if (item_jumps(e->item))
            e->guard = NULL;
        bool called = e->item->role == ITEM_CALL;
        advance(e);
        if (called) {
            e->count = 0;
            e->last_guard = NULL;
            forget_results(e);
        }
    }
    emit_branch_targets(e);
    return first;
}

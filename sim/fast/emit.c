/* Walks a block, and deals with conditions and counting. */
#include "sim/fast/emit.h"

static Slot *add_slot(Emitter *e, const Item *item, unsigned count)
{
    Cache *cache = e->m->cache;
    cache->infos[cache->slot_count] =
        (SlotInfo){item->fetched, count, item->vouches, item->for_store, .owed = item->owed};
    return &cache->slots[cache->slot_count++];
}

Slot *emit(Emitter *e, Handler *handler, const Insn *insn)
{
    Slot *slot = add_slot(e, e->item, e->count);
    emit_info(e, slot)->fetched.insn = *insn;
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
    /* Each translation of an instruction gets the same copy, so the host learns about it once.
     * Long straight code would fill its predictors with more copies than they can hold. */
    return (Wish){form, variant, .copy = e->block->straight ? 0 : e->item->fetched.address / 2,
                  .general = e->block->scout};
}

void emit_advance(Emitter *e)
{
    e->count += e->item++->counts;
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
           next->fetched.insn.cond == item->fetched.insn.cond;
}

/* The instructions that share a condition. Returns the slot after them. */
static Slot *emit_group(Emitter *e)
{
    const Slot *guard_before = e->guard;
    emit_unconditional(e);
    while (shares_condition(e)) {
        emit_advance(e);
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

static void emit_item(Emitter *e)
{
    const Item *item = e->item;
    const Insn *insn = &item->fetched.insn;
    bool plain = item->role == ITEM_RUN && !(e->block->hand && item->fetched.writes & 1u << REG_SP);
    if (item->role == ITEM_JOIN || item->role == ITEM_EXIT)
        emit_exit(e);
    else if (item->role == ITEM_IDIOM)
        emit_idiom(e);
    else if (item->role == ITEM_TALLY)
        emit(e, add_to_tally, insn);
    else if (insn->cond != COND_AL && !(plain && emit_conditional_operation(e, insn)))
        emit_skipped_unless(e, insn->cond);
    else if (insn->cond == COND_AL && !emit_link_and_call(e))
        emit_unconditional(e);
}

void block_emit(Machine *m, const Block *block)
{
    Emitter emitter = {.m = m, .block = block, .item = block->items}, *e = &emitter;
    if (block->scout)
        emit(e, count_run, &e->item->fetched.insn);
    for (; e->item < block->items + block->count; emit_advance(e)) {
        emit_guard_for(e, e->item);
        if (e->item->role != ITEM_SKIP)
            emit_item(e);
        if (item_jumps(e->item))
            e->guard = NULL;
        if (e->item->role == ITEM_CALL)
            e->last_guard = NULL;
    }
    emit_branch_targets(e);
}

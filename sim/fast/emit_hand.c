/* Places the guards in hand-written code, and chooses the handlers for its use of the stack. */
#include "sim/checks/stack_slots.h"
#include "sim/exec/transfer.h"
#include "sim/fast/emit.h"

static bool is_spill(const Insn *insn)
{
    return insn_uses_frame(insn) && (insn->op == OP_LDR || insn->op == OP_STR) &&
           !insn->writeback && insn->rd != REG_SP && insn->rd != REG_PC;
}

/* Whether its own handler keeps track of which registers have values. */
static bool saves_or_restores(const Insn *insn)
{
    return is_spill(insn) || insn_stack_list(insn).list;
}

/* What the guard must find set, for the instruction to need no further care. */
static RegisterSet needs_of(const Emitter *e, const Item *item)
{
    const Insn *insn = &item->fetched.insn;
    RegisterSet reads = item->fetched.reads, writes = item->fetched.writes;
    if (item->role == ITEM_CALL && (insn->op == OP_BL || insn->op == OP_B)) {
        const Routine *callee = code_routine(&e->m->config.code, insn->imm);
        reads |= callee ? callee->arguments : 0;
    }
    if (saves_or_restores(insn))
        reads &= register_set(insn->rn);
    else if (insn->cond != COND_AL)
        reads |= writes;
    return reads | condition_reads(insn->cond) | (writes & SET_D8_D15) |
           (writes & 1u << REG_SP ? SET_STORED_BELOW_SP : 0);
}

/* Whether an earlier guard can answer for the instructions from here to the next branch. They
 * must need no new stamp (see trail.h), and use only registers that have values as the block is
 * translated. */
static bool join_earlier_guard(Emitter *e, const Item *first)
{
    RegisterSet used = 0;
    for (const Item *item = first;; item++) {
        const Insn *insn = &item->fetched.insn;
        RegisterSet writes = item->fetched.writes;
        bool branch = insn->op == OP_B || insn_tests_for_zero(insn);
        if (item->role > ITEM_EXIT || insn_addresses_stack(insn) ||
            (item_jumps(item) && !branch && insn->op != OP_NOP) ||
            writes & (1u << REG_SP | 1u << REG_LR | SET_D8_D15) ||
            (writes & SET_CALLEE_SAVED && !*first->fetched.stamp))
            return false;
        used |= needs_of(e, item) | writes;
        if (branch)
            break;
    }
    if (used & e->m->progress.checks.unset & ~e->written)
        return false;
    e->last_guard->guard.reads |= used & ~e->last_guard->guard.writes;
    return true;
}

void emit_guard_for(Emitter *e, const Item *item)
{
    if (!e->block->hand || item->role == ITEM_JOIN || !item->fetched.stamp)
        return;
    const Insn *insn = &item->fetched.insn;
    if (!e->guard && e->last_guard && join_earlier_guard(e, item))
        e->guard = &e->unneeded_guard;
    if (!e->guard) {
        Insn guard = insn_blank(OP_NOP, COND_AL);
        guard.imm = e->count;
        emit(e, kinds_choose(hand_kinds, &guard, emit_wish(e, FORM_IMM, VARIANT_PLAIN)), &guard);
        e->guard = e->last_guard = emit_extension(e);
        e->guard->guard.stamp = item->fetched.stamp;
    }
    e->guard->guard.reads |= needs_of(e, item) & ~e->guard->guard.writes;
    if (item->role != ITEM_STEP && !saves_or_restores(insn))
        e->guard->guard.writes |= item->fetched.writes & ~SET_D8_D15;
    e->written |= e->guard->guard.writes;
}

void emit_trailing_guard(Emitter *e)
{
    const Item *item = e->item;
    uint32_t address = item->fetched.address;
    /* If this guard fails, the instruction is done and the machine is at the next. */
    bool has_next = item + 1 < e->block->items + e->block->count;
    e->item += has_next;
    e->count++;
    e->guard = e->last_guard = emit_extension(e);
    e->guard->guard.address = address;
    e->count--;
    e->item = item;
}

static bool emit_move_of_sp(Emitter *e, const Insn *insn)
{
    bool from_fp = insn->op == OP_MOV && insn->operand == OPERAND_REG && insn->rm == REG_FP;
    bool by_constant =
        insn->op == OP_ADD && insn->operand == OPERAND_IMM && insn_addresses_stack(insn);
    if (insn->set_flags || !(from_fp || by_constant))
        return false;
    Slot *slot = emit(e, hand_move_sp, insn);
    slot->rn = from_fp ? REG_FP : insn->rn;
    slot->imm = from_fp ? 0 : insn->imm;
    return true;
}

/* Whether stack_slots.c would have something to note that no handler does. */
static bool is_unusual_stack_use(const Item *item)
{
    const Insn *insn = &item->fetched.insn;
    if (item->fetched.writes & 1u << REG_SP)
        return op_unit(insn->op) != UNIT_VFP || insn->rn != REG_SP;
    bool below = insn->rn == REG_FP ||
                 (op_unit(insn->op) == UNIT_MULTIPLE ? insn->subtract : (int32_t)insn->imm < 0);
    bool accesses = insn_transferred(insn) || insn->op == OP_VLDR || insn->op == OP_VSTR;
    return accesses && insn_uses_frame(insn) &&
           (below || (op_stores(insn->op) && insn_transferred(insn) & 1u << REG_LR));
}

void emit_hand_operation(Emitter *e, const Insn *insn)
{
    if (is_spill(insn)) {
        emit(e, kinds_find(hand_kinds, insn, FORM_IMM, VARIANT_PLAIN), insn);
        emit_trailing_guard(e);
    } else if (emit_push_or_pop(e, insn) || (insn->rd == REG_SP && emit_move_of_sp(e, insn))) {
        return;
    } else if (is_unusual_stack_use(e->item)) {
        emit(e, leave, insn);
    } else {
        emit_operation(e, insn);
    }
}

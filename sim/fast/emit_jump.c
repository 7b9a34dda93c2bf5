/* Chooses the handlers for branches, calls and returns. */
#include "sim/checks/div_zero.h"
#include "sim/checks/stack_slots.h"
#include "sim/exec/branch.h"
#include "sim/fast/emit.h"

Slot *emit_branch_extension(Emitter *e, uint32_t target, unsigned count)
{
    Slot *extension = e->branches[e->branch_count++] = emit_extension(e);
    extension->jump.address = target;
    extension->jump.count = count;
    return extension;
}

void emit_exit(Emitter *e)
{
    const Item *item = e->item;
    Insn insn = item->compare ? *item->compare : item->fetched.insn;
    uint32_t target = item->fetched.insn.imm;
    insn.cond = item->fetched.insn.cond;
    if (item->role == ITEM_JOIN) {
        insn.op = OP_B;
        target = item->fetched.address | item->fetched.thumb;
    }
    Wish wish = item->compare
                    ? emit_wish(e, form_of(&insn), item->lazy ? VARIANT_LAZY : VARIANT_BRANCH)
                    : emit_wish(e, FORM_IMM, VARIANT_PLAIN);
    emit(e, kinds_choose(item->compare ? comparison_kinds : branch_kinds, &insn, wish), &insn)
        ->aux = insn.cond;
    emit_branch_extension(e, target, e->count + item->taken_counts);
}

void emit_idiom(Emitter *e)
{
    enum { NEVER = 2 };
    const Idiom *idiom = e->item->idiom;
    const Insn *branch = &e->item[1].fetched.insn;
    Slot *slot = emit(e, idiom->handler, &e->item->fetched.insn);
    if (idiom->tested == COND_AL)
        return;
    if (e->item[1].role != ITEM_EXIT || branch->op != OP_B ||
        (branch->cond != idiom->tested && branch->cond != condition_opposite(idiom->tested))) {
        slot->aux = NEVER;
        emit_extension(e);
        return;
    }
    slot->aux = branch->cond == idiom->tested;
    emit_advance(e);
    emit_branch_extension(e, branch->imm, e->count + e->item->taken_counts);
}

/* A branch whose target has no trace yet goes to a slot that will look for one. */
void emit_branch_targets(Emitter *e)
{
    Cache *cache = e->m->cache;
    e->count = 0;
    for (unsigned i = 0; i < e->branch_count; i++) {
        Slot *branch = e->branches[i];
        uint32_t address = branch->jump.address;
        const Entry *entry = find_entry(cache, address);
        branch->jump.target = entry->slot;
        if (entry->slot && !entry->scout)
            continue;
        Item target = {.fetched = {.address = address & ~1u, .thumb = address & 1}};
        e->item = &target;
        branch->jump.target = emit(e, link_branch, &(Insn){.imm = branch - cache->slots});
    }
    e->item = NULL;
}

static Handler *choose_call(Emitter *e, Op op, unsigned rm, Variant variant)
{
    Insn insn = {.op = op, .rm = rm};
    return kinds_choose(call_kinds, &insn,
                        emit_wish(e, op == OP_BL ? FORM_IMM : FORM_REG, variant));
}

/* The call may come just after the current item, whose place its slot then takes. */
static Slot *emit_call(Emitter *e, const Item *call, Handler *handler, unsigned flags)
{
    Slot *slot = emit(e, handler, &call->fetched.insn);
    unsigned count = e->count + (call - e->item) + 1;
    Slot *extension = emit_branch_extension(e, fetched_next(&call->fetched), count);
    extension->jump.frame_flags = flags | (e->block->hand ? FRAME_FROM_HAND : 0);
    extension->jump.call_size = call->fetched.insn.size;
    return slot;
}

static void emit_direct_call(Emitter *e, const Insn *insn)
{
    const MachineConfig *config = &e->m->config;
    bool to_hand = code_kind(&config->code, insn->imm) == CODE_HAND, from_hand = e->block->hand;
    Handler *handler = to_hand && from_hand ? call_hand
                       : to_hand || from_hand || config->record_registers
                           ? call_recorded
                           : choose_call(e, OP_BL, 0, VARIANT_PLAIN);
    Slot *slot = emit_call(e, e->item, handler, to_hand ? FRAME_HAND : 0);
    RegisterSet divisor = from_hand ? div_zero_divisor(code_routine(&config->code, insn->imm)) : 0;
    slot->rn = divisor ? __builtin_ctz(divisor) : REG_SP;
    slot->rm = divisor ? 31 - __builtin_clz(divisor) : REG_SP;
}

static void emit_call_by_register(Emitter *e, const Item *call, unsigned target)
{
    bool recorded = e->block->hand || e->m->config.record_registers;
    Handler *handler = call->callee ? choose_call(e, OP_BLX, target, VARIANT_PLAIN)
                       : recorded   ? call_recorded_register
                                    : call_light_register;
    Slot *slot = emit_call(e, call, handler, 0);
    slot->imm = call->callee;
    slot->rm = target;
}

/* ARMv4T calls a register by setting lr first, which the call's handler does anyway. */
bool emit_link_and_call(Emitter *e)
{
    const Insn *link = &e->item->fetched.insn;
    if (e->block->hand || e->item->role != ITEM_RUN || !insn_is_constant(link) ||
        link->rd != REG_LR || link->set_flags)
        return false;
    const Item *call = e->item + 1;
    const Insn *jump = &call->fetched.insn;
    if (call->role != ITEM_CALL || jump->op != OP_BX || jump->rm >= REG_LR)
        return false;
    emit_call_by_register(e, call, jump->rm);
    emit_advance(e);
    return true;
}

/* The register that holds the target, after any slots that work it out into r15. Those have no
 * other effect, so the jump can still leave. REG_NONE if that cannot be done. */
static unsigned emit_target(Emitter *e, const Insn *insn)
{
    bool is_move = insn->op == OP_MOV && insn->operand == OPERAND_REG;
    if (insn->op == OP_BX || insn->op == OP_BLX || is_move)
        return insn->rm == REG_PC ? REG_NONE : insn->rm;
    bool stub = insn->operand == OPERAND_IMM && insn->pre_index && !e->block->hand &&
                e->item->role != ITEM_CALL && !insn_looks_like_return(insn);
    if (op_unit(insn->op) != UNIT_ALU && !(insn->op == OP_LDR && (!insn->writeback || stub)))
        return REG_NONE;
    if (e->block->hand && insn->op == OP_LDR && insn_uses_frame(insn))
        return REG_NONE;
    Insn without_writeback = *insn;
    without_writeback.writeback = false;
    emit_operation(e, &without_writeback);
    return REG_PC;
}

static bool emit_indirect(Emitter *e, const Insn *insn)
{
    bool hand = e->block->hand, call = e->item->role == ITEM_CALL;
    bool stays_thumb = e->item->fetched.thumb && op_unit(insn->op) == UNIT_ALU;
    unsigned target = call && stays_thumb ? REG_NONE : emit_target(e, insn);
    if (target == REG_NONE)
        return false;
    if (call) {
        emit_call_by_register(e, e->item, target);
        return true;
    }
    Handler *handler = insn_looks_like_return(insn)
                           ? (hand ? hand_return_register : return_register)
                           : (hand ? hand_jump_register : jump_register);
    if (!hand && insn_is_bx_lr(insn))
        handler = choose_call(e, OP_BX, REG_LR,
                              e->item->role == ITEM_RETURN ? VARIANT_INLINE : VARIANT_PLAIN);
    Slot *slot = emit(e, handler, insn);
    *slot = (Slot){.run = handler,
                   .imm = insn->writeback ? insn->imm : 0,
                   .rd = e->count + 1,
                   .rn = insn->writeback ? insn->rn : 0,
                   .rm = target,
                   .aux = stays_thumb};
    return true;
}

bool emit_jump(Emitter *e, const Insn *insn)
{
    if (insn->op == OP_B || insn->op == OP_BL) {
        emit_direct_call(e, insn);
        return true;
    }
    return (e->item->role != ITEM_CALL && (emit_push_or_pop(e, insn) || emit_switch(e, insn))) ||
           emit_indirect(e, insn);
}

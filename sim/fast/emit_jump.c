/* Chooses the handlers for branches, calls and returns. */
#include "sim/checks/div_zero.h"
#include "sim/checks/stack_slots.h"
#include "sim/exec/branch.h"
#include "sim/fast/emit.h"

void emit_branch_extension(Emitter *e, uint32_t target, unsigned count)
{
    Slot *extension = e->branches[e->branch_count++] = emit_extension(e);
    extension->jump.address = target;
    extension->jump.count = count;
}

void emit_branch(Emitter *e, Condition cond, uint32_t target, unsigned count)
{
    Insn branch = {.op = OP_B, .cond = cond};
    emit(e, kinds_choose(branch_kinds, &branch, emit_wish(e, FORM_IMM, VARIANT_PLAIN)), &branch)
        ->aux = cond;
    emit_branch_extension(e, target, count);
}

/* A branch whose target has no block yet goes to a slot that will look for one. */
void emit_branch_targets(Emitter *e)
{
    Cache *cache = e->m->cache;
    e->count = 0;
    for (unsigned i = 0; i < e->branch_count; i++) {
        Slot *branch = e->branches[i];
        uint32_t address = branch->jump.address;
        branch->jump.target = find_entry(cache, address)->slot;
        if (branch->jump.target)
            continue;
        Item target = {.fetched = {.address = address & ~1u, .thumb = address & 1}};
        e->item = &target;
        branch->jump.target = emit(e, link_branch, &(Insn){.imm = branch - cache->slots});
    }
    e->item = NULL;
}

static void finish_call(Emitter *e, Slot *slot, unsigned flags)
{
    const Fetched *fetched = &e->item->fetched;
    slot->imm = fetched_next(fetched);
    slot[1].jump.count = e->count + 1;
    slot[1].jump.frame_flags = flags;
    slot[1].jump.call_size = fetched->insn.size;
}

static void emit_direct_call(Emitter *e, const Insn *insn)
{
    const MachineConfig *config = &e->m->config;
    bool to_hand = code_kind(&config->code, insn->imm) == CODE_HAND, from_hand = e->block->hand;
    Handler *handler = to_hand && from_hand                               ? call_hand
                       : to_hand || from_hand || config->record_registers ? call_recorded
                                                                          : call_light;
    Slot *slot = emit(e, handler, insn);
    RegisterSet divisor = from_hand ? div_zero_divisor(code_routine(&config->code, insn->imm)) : 0;
    slot->rn = divisor ? __builtin_ctz(divisor) : REG_SP;
    slot->rm = divisor ? 31 - __builtin_clz(divisor) : REG_SP;
    emit_branch_extension(e, insn->imm, 0);
    finish_call(e, slot, (to_hand ? FRAME_HAND : 0) | (from_hand ? FRAME_FROM_HAND : 0));
}

/* The ways in which compilers and people write a switch. */
static bool emit_switch(Emitter *e, const Insn *insn)
{
    bool by_words =
        insn->operand == OPERAND_SHIFTED && insn->shift == SHIFT_LSL && insn->amount == 2;
    bool at_pc = insn->rn == REG_PC && insn->rm != REG_PC && e->item->role == ITEM_RUN;
    Handler *handler = NULL;
    if (insn->op == OP_TBB || insn->op == OP_TBH)
        handler = insn->op == OP_TBB ? switch_by_byte : switch_by_halfword;
    else if (at_pc && by_words && insn->op == OP_LDR && !insn->subtract && !insn->writeback)
        handler = switch_by_address;
    else if (at_pc && by_words && insn->op == OP_ADD && !insn_looks_like_return(insn))
        handler = switch_by_position;
    if (!handler)
        return false;
    Slot *slot = emit(e, handler, insn);
    slot->imm = fetched_pc(&e->item->fetched);
    slot->rd = e->count + 1;
    slot->aux = e->block->hand;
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
        bool recorded = hand || e->m->config.record_registers;
        Slot *slot = emit(e, recorded ? call_recorded_register : call_light_register, insn);
        slot->rm = target;
        emit_extension(e);
        finish_call(e, slot, hand ? FRAME_FROM_HAND : 0);
        return true;
    }
    Handler *handler = insn_looks_like_return(insn)
                           ? (hand ? hand_return_register : return_register)
                           : (hand ? hand_jump_register : jump_register);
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
    switch (insn->op) {
    case OP_B:
    case OP_BL:
        emit_direct_call(e, insn);
        return true;
    case OP_CBZ:
    case OP_CBNZ:
        emit(e, kinds_find(branch_kinds, insn, FORM_IMM, VARIANT_PLAIN), insn);
        emit_branch_extension(e, insn->imm, e->count + 1);
        return true;
    default:
        return (e->item->role != ITEM_CALL && emit_push_or_pop(e, insn)) || emit_switch(e, insn) ||
               emit_indirect(e, insn);
    }
}

/* Chooses the handlers for instructions that do not jump. */
#include "sim/exec/neon/neon.h"
#include "sim/exec/transfer.h"
#include "sim/fast/emit.h"

static Form form_of(const Insn *insn)
{
    switch (insn->operand) {
    case OPERAND_SHIFTED:
        return FORM_LSL + insn->shift;
    case OPERAND_SHIFTED_BY_REG:
        return FORM_LSL_BY_REG + insn->shift;
    default:
        return insn->rm != REG_NONE ? FORM_REG : insn->imm_rotated ? FORM_IMM_CARRY : FORM_IMM;
    }
}

static bool reads_pc(const Insn *insn)
{
    return insn_reads(insn) & 1u << REG_PC;
}

static void emit_alu(Emitter *e, const Insn *insn)
{
    static const Kind *const tables[] = {arithmetic_kinds, bitwise_kinds, uncommon_alu_kinds};
    Variant variant = insn->set_flags ? VARIANT_FLAGS : VARIANT_PLAIN;
    Handler *handler = NULL;
    for (size_t i = 0; !handler && i < COUNT_OF(tables); i++)
        handler = kinds_find(tables[i], insn, form_of(insn), variant);
    emit(e, handler ? handler : general_alu, insn);
}

bool emit_conditional_operation(Emitter *e, const Insn *insn)
{
    Handler *handler = kinds_find(conditional_kinds, insn, form_of(insn), VARIANT_IF);
    if (!handler || insn->set_flags || reads_pc(insn))
        return false;
    emit(e, handler, insn)->aux = insn->cond;
    return true;
}

bool emit_compare_and_branch(Emitter *e, const Insn *insn, const Insn *branch)
{
    if (!insn->set_flags || reads_pc(insn))
        return false;
    Insn fused = *insn;
    fused.cond = branch->cond;
    Handler *handler = kinds_find(conditional_kinds, &fused, form_of(insn), VARIANT_BRANCH);
    if (!handler)
        return false;
    emit(e, handler, &fused)->aux = fused.cond;
    emit_branch_extension(e, branch->imm, e->count + 2);
    return true;
}

static void emit_transfer(Emitter *e, const Insn *insn)
{
    Variant variant = !insn->pre_index  ? VARIANT_POST
                      : insn->writeback ? VARIANT_PRE
                                        : VARIANT_PLAIN;
    bool minus = insn->subtract && insn->operand != OPERAND_IMM;
    Handler *handler = kinds_find(op_stores(insn->op) ? store_kinds : load_kinds, insn,
                                  form_of(insn), minus ? VARIANT_MINUS : variant);
    if (!handler || (minus && insn->writeback)) {
        emit(e, e->block->hand ? leave : execute_in_place, insn);
        return;
    }
    Slot *slot = emit(e, handler, insn);
    uint32_t size = transfer_size(insn->op);
    if (size < 8)
        slot->aux = e->m->config.unaligned_library && !e->block->hand ? 0 : size - 1;
    if (insn->operand == OPERAND_IMM && variant == VARIANT_PLAIN)
        slot->imm -= e->m->memory.window_start;
}

static void emit_multiple(Emitter *e, const Insn *insn)
{
    Slot *slot = emit(e, insn->op == OP_STM ? store_multiple : load_multiple, insn);
    slot->aux = __builtin_popcount(insn->imm);
    slot->rm = (insn->pre_index ? MULTIPLE_BEFORE : 0) | (insn->subtract ? MULTIPLE_DECREMENT : 0) |
               (insn->writeback ? MULTIPLE_WRITEBACK : 0);
}

static void emit_vector_transfer(Emitter *e, const Insn *insn)
{
    if (e->block->hand && insn->rn == REG_SP) { /* the stack's checks must see it */
        emit(e, execute_in_place, insn);
        return;
    }
    bool is_neon = op_unit(insn->op) == UNIT_NEON;
    uint32_t distance = is_neon ? insn->imm : 4 * insn->amount;
    Slot *slot = emit(e, vector_transfer_handler(insn), insn);
    slot->rd = insn->vd;
    slot->imm = !insn->writeback || insn->rm != REG_NONE ? 0
                : insn->subtract                         ? -distance
                                                         : distance;
    slot->aux = (is_neon ? neon_alignment(insn).bytes : 4) - 1;
}

static void emit_neon(Emitter *e, const Insn *insn)
{
    if (neon_is_transfer(insn->op)) {
        emit_vector_transfer(e, insn);
        return;
    }
    Slot *slot = emit(e, neon_handler(insn), insn);
    slot->rd = insn->vd;
    slot->rn = insn->vn;
    slot->rm = insn->vm;
    slot->aux = insn->rounding;
}

static void emit_vfp(Emitter *e, const Insn *insn)
{
    if (insn->op == OP_VLDM || insn->op == OP_VSTM) {
        emit_vector_transfer(e, insn);
        return;
    }
    Form form = insn->width == WIDTH_64 ? FORM_DOUBLE : FORM_SINGLE;
    Handler *handler = insn->width >= WIDTH_32 || insn->op == OP_VMRS_FLAGS
                           ? kinds_find(vfp_kinds, insn, form, VARIANT_PLAIN)
                           : NULL;
    Slot *slot = emit(e, handler ? handler : execute_in_place, insn);
    bool has_base = insn->op == OP_VLDR || insn->op == OP_VSTR;
    slot->rd = insn->rd != REG_NONE ? insn->rd : insn->vd;
    slot->rn = insn->rn != REG_NONE || has_base ? insn->rn : insn->vn;
    slot->rm = insn->rm != REG_NONE ? insn->rm : insn->vm;
}

StackList insn_stack_list(const Insn *insn)
{
    bool store = op_stores(insn->op);
    if (insn->rn != REG_SP || !insn->writeback || insn->pre_index != store)
        return (StackList){0};
    StackList found = {insn->imm, __builtin_popcount(insn->imm)};
    bool plain = op_unit(insn->op) == UNIT_MULTIPLE && insn->subtract == store;
    if ((insn->op == OP_LDR || insn->op == OP_STR) && insn->operand == OPERAND_IMM) {
        uint32_t bytes = store ? -insn->imm : insn->imm;
        found = (StackList){1u << insn->rd, bytes / 4};
        plain = bytes % 4 == 0 && bytes > 0 && found.words <= UINT8_MAX;
    }
    bool odd = found.list & 1u << REG_SP || found.list >> REG_LR == 3 ||
               (store && found.list & 1u << REG_PC);
    return plain && !odd ? found : (StackList){0};
}

bool emit_push_or_pop(Emitter *e, const Insn *insn)
{
    RegisterSet list = insn_stack_list(insn).list;
    uint32_t words = insn_stack_list(insn).words;
    StackOp op = op_stores(insn->op) ? STACK_PUSH : STACK_POP;
    bool hand = e->block->hand;
    uint32_t length = __builtin_popcount(list);
    if (!list || (!hand && words != length))
        return false;

    Insn multiple = *insn;
    if (!hand && list & 1u << REG_PC)
        multiple = (Insn){.op = OP_LDM, .imm = list};
    Slot *slot = emit(e, (hand ? hand_stack_handler : stack_handler)(op, list), &multiple);
    *slot = (Slot){.run = slot->run, .imm = list, .rd = e->count + 1, .rm = length, .aux = words};
    if (hand)
        emit_trailing_guard(e);
    return true;
}

void emit_operation(Emitter *e, const Insn *insn)
{
    if (reads_pc(insn))
        emit_alu(e, &(Insn){.op = OP_MOV,
                            .rd = REG_PC,
                            .rn = REG_NONE,
                            .rm = REG_NONE,
                            .imm = fetched_pc(&e->item->fetched)});
    switch (op_unit(insn->op)) {
    case UNIT_ALU:
        emit_alu(e, insn);
        break;
    case UNIT_TRANSFER:
        if (!emit_push_or_pop(e, insn))
            emit_transfer(e, insn);
        break;
    case UNIT_MULTIPLE:
        if (!emit_push_or_pop(e, insn))
            emit_multiple(e, insn);
        break;
    case UNIT_VFP:
        emit_vfp(e, insn);
        break;
    case UNIT_NEON:
        emit_neon(e, insn);
        break;
    default:
        emit(e, execute_in_place, insn);
    }
}

/* Chooses the handlers for instructions that do not jump. */
#include "sim/exec/transfer.h"
#include "sim/fast/emit.h"

static bool emit_access(Emitter *e, Insn insn, Variant variant)
{
    const Kind *kinds = op_stores(insn.op) ? store_kinds : load_kinds;
    Wish wish = emit_wish(e, form_of(&insn), variant);
    wish.avoid = variant == VARIANT_PLAIN ? recently_written(e) : 0;
    Handler *handler = choose_handler(kinds, &insn, wish);
    wish.avoid = 0;
    if (!handler && !(handler = choose_handler(kinds, &insn, wish)))
        return false;
    Slot *slot = emit(e, handler, &insn);
    if (insn.operand == OPERAND_IMM && !insn.writeback)
        slot->imm -= e->m->memory.window_start;
    return true;
}

void emit_move_of_base(Emitter *e, Insn insn)
{
    insn.op = insn.subtract && insn.operand != OPERAND_IMM ? OP_SUB : OP_ADD;
    insn.rd = insn.rn;
    insn.ra = REG_NONE;
    insn.writeback = false;
    emit_alu(e, &insn);
}

static bool emit_without_writeback(Emitter *e, Insn insn)
{
    if (!insn.pre_index) {
        insn.operand = OPERAND_IMM;
        insn.rm = REG_NONE;
        insn.imm = 0;
    }
    insn.pre_index = true;
    insn.writeback = false;
    bool minus = insn.subtract && insn.operand != OPERAND_IMM;
    Variant variant = minus                ? VARIANT_MINUS
                      : e->item->for_store ? VARIANT_FOR_STORE
                                           : VARIANT_PLAIN;
    return emit_access(e, insn, e->item->known ? VARIANT_KNOWN : variant);
}

static void emit_transfer(Emitter *e, const Insn *insn)
{
    if (insn->writeback && emit_access(e, *insn, insn->pre_index ? VARIANT_PRE : VARIANT_POST))
        return;
    bool loses_offset = insn->writeback && !op_stores(insn->op) &&
                        (insn->rm != REG_NONE && (insn->rm == insn->rd || insn->rm == insn->ra));
    if (loses_offset || !emit_without_writeback(e, *insn))
        emit(e, e->block->hand ? leave : execute_in_place, insn);
    else if (insn->writeback)
        emit_move_of_base(e, *insn);
}

/* One or two registers of a list, at this offset from its base. */
static void emit_listed(Emitter *e, const Insn *multiple, RegisterSet registers, uint32_t offset,
                        Variant variant)
{
    bool store = multiple->op == OP_STM, pair = registers & (registers - 1);
    Insn access = insn_blank(pair ? (store ? OP_STRD : OP_LDRD) : store ? OP_STR : OP_LDR, COND_AL);
    access.rd = __builtin_ctz(registers);
    access.ra = pair ? 31 - __builtin_clz(registers) : REG_NONE;
    access.rn = multiple->rn;
    access.pre_index = true;
    access.imm = offset;
    emit_access(e, access, variant);
}

/* Moves two registers at a time, since handlers with fixed registers are so much quicker. */
static void emit_multiple(Emitter *e, const Insn *insn)
{
    uint32_t count = __builtin_popcount(insn->imm);
    Transfer from_zero = transfer_multiple(&(Cpu){0}, *insn, count);
    Variant variant = count == 2 ? VARIANT_PLAIN : VARIANT_KNOWN;
    if (variant == VARIANT_KNOWN) {
        Slot *test = emit(e, insn->op == OP_STM ? test_for_store : test_for_load, insn);
        test->imm = from_zero.address - e->m->memory.window_start;
        test->aux = from_zero.size;
        emit_info(e, test)->must_pass = true;
    }
    RegisterSet last = 0; /* what loads the base must wait until the others have used it */
    uint32_t offset = from_zero.address, last_offset = 0;
    for (RegisterSet rest = insn->imm; rest; offset += 8) {
        RegisterSet after = rest & (rest - 1), pair = rest ^ (after & (after - 1));
        rest ^= pair;
        if (pair & 1u << insn->rn) {
            last = pair;
            last_offset = offset;
        } else {
            emit_listed(e, insn, pair, offset, variant);
        }
    }
    if (last)
        emit_listed(e, insn, last, last_offset, variant);
    if (insn->writeback)
        emit_move_of_base(e, (Insn){.rn = insn->rn, .rm = REG_NONE, .imm = from_zero.new_base});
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

    const Item *next = e->item + 1;
    bool then_returns = !hand && op == STACK_POP && list & 1u << REG_LR && insn->cond == COND_AL &&
                        (next->role == ITEM_RUN || next->role == ITEM_RETURN) &&
                        insn_is_bx_lr(&next->fetched.insn);
    if (then_returns)
        list |= 1u << REG_PC;
    if ((then_returns ? next : e->item)->role == ITEM_RETURN)
        op = STACK_POP_INLINE;
    Slot *slot = emit(e, (hand ? hand_stack_handler : stack_handler)(op, list), insn);
    if (then_returns)
        emit_advance(e);
    *slot = (Slot){.run = slot->run, .imm = list, .rd = e->count + 1, .rm = length, .aux = words};
    if (hand)
        emit_trailing_guard(e);
    return true;
}

static void emit_media(Emitter *e, const Insn *insn)
{
    Variant variant = VARIANT_PLAIN;
    if ((insn->op == OP_ADD8 || insn->op == OP_SUB8) && insn->imm & LANES_UNSIGNED &&
        !(insn->imm & LANES_HALVING))
        variant = insn->imm & LANES_SATURATING ? VARIANT_SATURATING : VARIANT_WRAPPING;
    Wish wish = emit_wish(e, form_of(insn), variant);
    Handler *handler = kinds_choose(media_kinds, insn, wish);
    emit(e, handler ? handler : general_media, insn)->aux = insn->ra;
}

void emit_operation(Emitter *e, const Insn *insn)
{
    if (insn_reads(insn) & 1u << REG_PC)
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
    case UNIT_MEDIA:
        emit_media(e, insn);
        break;
    case UNIT_VFP:
        emit_vfp(e, insn);
        break;
    case UNIT_NEON:
        emit_neon(e, insn);
        break;
    default:
        emit(e, execute_in_place, insn);
        forget_results(e);
        e->fpscr_test = NULL;
    }
}

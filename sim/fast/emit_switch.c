/* Chooses the handlers for jumps through a table. */
#include "sim/exec/branch.h"
#include "sim/fast/emit.h"

/* The ways in which compilers and people write a switch. */
unsigned switch_entry_size(const Insn *insn)
{
    if (insn->op == OP_TBB || insn->op == OP_TBH)
        return insn->op == OP_TBB ? 1 : 2;
    bool by_words = insn->operand == OPERAND_SHIFTED && insn->shift == SHIFT_LSL &&
                    insn->amount == 2 && insn->rd == REG_PC && insn->rn == REG_PC &&
                    insn->rm != REG_PC;
    bool loads = insn->op == OP_LDR && !insn->subtract && !insn->writeback;
    return by_words && (loads || (insn->op == OP_ADD && !insn_looks_like_return(insn))) ? 4 : 0;
}

static bool find_case(Emitter *e, const Insn *insn, uint32_t index, uint32_t *target)
{
    uint32_t size = switch_entry_size(insn), pc = fetched_pc(&e->item->fetched);
    *target = pc + index * size;
    if (insn->op != OP_ADD && !read_literal(e->m, *target, size, target))
        return false;
    if (size < 4)
        *target = (pc + 2 * *target) | 1;
    return is_plain_target(e->m, e->block, *target);
}

/* Reads as much of the table as the program has been seen to use, which saves looking blocks up. */
static void emit_known_cases(Emitter *e, const Insn *insn)
{
    Tally tally = tally_of(e->m, &e->item->fetched, ASK_INDEX);
    if (e->block->scout || insn->rn != REG_PC || !tally.runs)
        return;
    Insn by_index = {.op = switch_entry_size(insn) < 4 ? OP_TBB : OP_LDR, .rm = insn->rm};
    Slot *slot = emit(e, kinds_find(switch_kinds, &by_index, FORM_REG, VARIANT_PLAIN), &by_index);
    uint32_t target;
    for (; slot->imm <= tally.value && slot->imm < MAX_CASES &&
           find_case(e, insn, slot->imm, &target);
         slot->imm++)
        emit_branch_extension(e, target, e->count + 1);
}

bool emit_switch(Emitter *e, const Insn *insn)
{
    unsigned size = switch_entry_size(insn);
    if (!size)
        return false;
    emit_known_cases(e, insn);
    Slot *slot = emit(e,
                      size == 1            ? switch_by_byte
                      : size == 2          ? switch_by_halfword
                      : insn->op == OP_LDR ? switch_by_address
                                           : switch_by_position,
                      insn);
    slot->imm = fetched_pc(&e->item->fetched);
    slot->rd = e->count + 1;
    slot->aux = e->block->hand;
    return true;
}

/* Rewrites a block's instructions into cheaper ones that leave the same state wherever the fast
 * path can be left. */
#include "sim/exec/transfer.h"
#include "sim/fast/handlers/handlers.h"

static void make_constant(Insn *insn, uint32_t value)
{
    *insn = (Insn){.op = OP_MOV,
                   .cond = insn->cond,
                   .size = insn->size,
                   .rd = insn->rd,
                   .rn = REG_NONE,
                   .rm = REG_NONE,
                   .ra = REG_NONE,
                   .imm = value};
}

bool read_literal(Machine *m, uint32_t address, uint32_t size, uint32_t *value)
{
    Memory *mem = &m->memory;
    *value = 0;
    if (address % size || m->config.levels[CHECK_READONLY] != LEVEL_STOP ||
        mem_peek(mem, address, value, size) < size)
        return false;
    ShadowSummary shadow = mem_shadow(mem, address, size);
    if (!(shadow.all & SHADOW_READ) || shadow.any & ~(SHADOW_READ | SHADOW_DECODED | SHADOW_CLEAN))
        return false;
    mem_mark(mem, address, size, SHADOW_DECODED, 0);
    return true;
}

void fold_pc(Machine *m, Fetched *fetched)
{
    Insn *insn = &fetched->insn;
    Op op = insn->op;
    uint32_t pc = fetched_pc(fetched), value;
    bool from_pc = insn->rn == REG_PC && insn->operand == OPERAND_IMM;
    if (insn->set_flags || insn->writeback || (insn->rn != REG_PC && insn->rm != REG_PC))
        return;
    if (from_pc && (op == OP_ADD || op == OP_SUB)) {
        make_constant(insn, op == OP_ADD ? pc + insn->imm : pc - insn->imm);
    } else if (op == OP_BX) {
        insn->op = OP_B;
        insn->rm = REG_NONE;
        insn->imm = pc;
    } else if (op == OP_MOV && insn->operand == OPERAND_REG) {
        make_constant(insn, pc);
    } else if (from_pc && op == OP_LDR && read_literal(m, pc + insn->imm, 4, &value)) {
        if (insn->rd != REG_PC) {
            make_constant(insn, value);
            return;
        }
        insn->rn = REG_NONE;
        insn->imm += pc;
    } else if (from_pc && (op_unit(op) == UNIT_TRANSFER || op == OP_VLDR)) {
        insn->rn = REG_NONE;
        insn->imm += pc;
    } else if (op == OP_ADD && insn->operand == OPERAND_REG && insn->rn != insn->rm) {
        insn->rn = insn->rn == REG_PC ? insn->rm : insn->rn;
        insn->rm = REG_NONE;
        insn->operand = OPERAND_IMM;
        insn->imm = pc;
    }
}

/* Whether the fast path is sure to go straight through an item. */
static bool never_leaves(const Block *block, const Item *item)
{
    const Insn *insn = &item->fetched.insn;
    if (item->known)
        return true;
    if (item->role == ITEM_SKIP)
        return !(block->hand && item_jumps(item));
    return item->role == ITEM_RUN && op_unit(insn->op) == UNIT_ALU && !item_jumps(item) &&
           insn->op != OP_SDIV && insn->op != OP_UDIV && !(block->hand && insn->rd == REG_SP);
}

/* Thumb's short instructions set the flags whether or not anything wants them. */
static void drop_dead_flags(Block *block)
{
    RegisterSet live = SET_FLAGS;
    for (Item *item = block->items + block->count; item-- > block->items;) {
        Insn *insn = &item->fetched.insn;
        if (!never_leaves(block, item)) {
            live = SET_FLAGS;
            continue;
        }
        if (item->role == ITEM_SKIP)
            continue;
        RegisterSet written = item->fetched.writes & SET_FLAGS;
        if (written && !(written & live) && !(op_uses(insn->op) & KEEPS_RD))
            insn->set_flags = false;
        /* A shift by a register that holds 0 keeps the carry. */
        else if (insn->cond == COND_AL && insn->operand != OPERAND_SHIFTED_BY_REG)
            live &= ~written;
        live |= (insn_reads(insn) | condition_reads(insn->cond)) & SET_FLAGS;
    }
}

/* Fewer kinds of instruction need fewer kinds of handler. */
static void normalise(Insn *insn)
{
    if ((insn->op == OP_UXTB || insn->op == OP_UXTH) && insn->rn == REG_NONE && !insn->amount) {
        insn->imm = insn->op == OP_UXTB ? UINT8_MAX : UINT16_MAX;
        insn->op = OP_AND;
        insn->operand = OPERAND_IMM;
        insn->rn = insn->rm;
        insn->rm = REG_NONE;
    }
    if (insn->operand != OPERAND_IMM || op_unit(insn->op) != UNIT_ALU)
        return;
    if (!insn->set_flags || op_uses(insn->op) & SETS_CV)
        insn->imm_rotated = false;
    if (insn->set_flags)
        return;
    if (insn->op == OP_SUB) {
        insn->op = OP_ADD;
        insn->imm = -insn->imm;
    } else if (insn->op == OP_BIC || insn->op == OP_MVN) {
        insn->op = insn->op == OP_BIC ? OP_AND : OP_MOV;
        insn->imm = ~insn->imm;
    }
}

static void join_halves(Item *first, Item *second)
{
    Insn *low = &first->fetched.insn;
    const Insn *high = &second->fetched.insn;
    if (first->role == ITEM_RUN && second->role == ITEM_RUN && insn_is_constant(low) &&
        !low->set_flags && high->op == OP_MOVT && high->rd == low->rd && high->rd < REG_SP &&
        low->cond == COND_AL && high->cond == COND_AL) {
        low->imm = (low->imm & 0xffff) | high->imm << 16;
        second->role = ITEM_SKIP;
    }
}

static void join_comparison(Item *first, Item *second)
{
    Insn *compare = &first->fetched.insn;
    const Insn *copy = &second->fetched.insn;
    if (first->role == ITEM_RUN && second->role == ITEM_RUN && copy->op == OP_VMRS_FLAGS &&
        (compare->op == OP_VCMP || compare->op == OP_VCMP_ZERO) && compare->width >= WIDTH_32 &&
        compare->cond == COND_AL && copy->cond == COND_AL) {
        compare->set_flags = true;
        first->fetched.writes |= SET_FLAGS;
        second->role = ITEM_SKIP;
    }
}

/* Of two instructions that give a register one value or else another, the first may as well run. */
static void join_alternatives(const Block *block, Item *first, const Item *second)
{
    Insn *one = &first->fetched.insn;
    const Insn *other = &second->fetched.insn;
    if (first->role == ITEM_RUN && never_leaves(block, first) && second->role == ITEM_RUN &&
        never_leaves(block, second) && one->cond != COND_AL &&
        other->cond == condition_opposite(one->cond) && !one->set_flags &&
        first->fetched.writes == second->fetched.writes &&
        !(insn_reads(other) & first->fetched.writes))
        one->cond = COND_AL;
}

void block_simplify(Block *block)
{
    drop_dead_flags(block);

    for (unsigned i = 0; i < block->count; i++) {
        Item *item = &block->items[i];
        if (item->role == ITEM_RUN && !item_jumps(item))
            normalise(&item->fetched.insn);
        if (i > 0) {
            join_halves(item - 1, item);
            join_comparison(item - 1, item);
            join_alternatives(block, item - 1, item);
        }
    }
}

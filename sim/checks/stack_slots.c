#include "sim/checks/stack_slots.h"

#include "sim/checks/report.h"
#include "sim/exec/step.h"
#include "sim/exec/transfer.h"

#include <stdlib.h>

enum { MAX_OPEN_PUSHES = 64 };

RegisterSet insn_transferred(const Insn *insn)
{
    Unit unit = op_unit(insn->op);
    if (unit == UNIT_MULTIPLE)
        return insn->imm;
    return unit == UNIT_TRANSFER ? register_set(insn->rd) | register_set(insn->ra) : 0;
}

static bool in_stack(const Machine *m, uint32_t address)
{
    const Region *region = mem_region(&m->memory, address);
    return region && region->kind == REGION_STACK;
}

/* Space that is given back loses its contents just as space newly reserved has none. */
static void note_sp_moved(Machine *m, const Insn *insn, uint32_t old_sp)
{
    uint32_t sp = m->cpu.r[REG_SP];
    RegisterSet *reminders = &m->progress.checks.unset;
    if (sp < old_sp) {
        bool in_use = *reminders & SET_STORED_BELOW_SP;
        *reminders &= ~SET_STORED_BELOW_SP;
        if (in_use || op_unit(insn->op) != UNIT_ALU || insn->rn != REG_SP)
            return;
    } else if (!insn_addresses_stack(insn) && !(insn->op == OP_MOV && insn->rm == REG_FP)) {
        return;
    }
    uint32_t low = sp < old_sp ? sp : old_sp, size = (sp < old_sp ? old_sp : sp) - low;

    if (mem_extent(&m->memory, low, size, PERMIT_WRITE) == size &&
        (size <= BELOW_SP_REACH || in_stack(m, low)))
        mem_mark(&m->memory, low, size, SHADOW_UNSET, SHADOW_LINK);
}

static void note_store(Machine *m, const Insn *insn, const uint32_t *before)
{
    const Step *state = m->step;
    if (is_below_sp(state->address, m->cpu.r[REG_SP]))
        m->progress.checks.unset |= SET_STORED_BELOW_SP;

    RegisterSet stored = insn_transferred(insn);
    if (stored & 1u << REG_LR && state->size >= 4 &&
        before[REG_LR] == m->calls.top->return_address) {
        uint32_t offset =
            insn->op == OP_STM ? 4 * __builtin_popcount(stored & 0x3fff) : 4 * (insn->rd != REG_LR);
        mem_mark(&m->memory, state->address + offset, 4, SHADOW_LINK, 0);
    }
}

void stack_slots_note(Machine *m, const Insn *insn, const uint32_t *before)
{
    if (m->cpu.r[REG_SP] != before[REG_SP])
        note_sp_moved(m, insn, before[REG_SP]);
    if (m->step->access == ACCESS_WRITE && insn_uses_frame(insn))
        note_store(m, insn, before);
}

bool stack_slots_check_load(Machine *m)
{
    Step *state = m->step;
    const Insn *insn = &state->current->insn;
    bool moves_sp = insn->rn == REG_SP && insn->writeback;
    bool suspect = insn_uses_frame(insn) || state->shadow.any & SHADOW_UNSET;
    if (!suspect || moves_sp || !is_below_sp(state->address, m->cpu.r[REG_SP]) ||
        !in_stack(m, state->address))
        return true;
    /* One warning is enough, so the value counts as set. */
    state->shadow.any &= ~SHADOW_UNSET;
    return check_report(m, (Stop){.reason = STOP_BELOW_SP,
                                  .address = state->address,
                                  .size = state->size,
                                  .access = ACCESS_READ});
}

/* How far an instruction moves sp, if that is a constant. */
static int32_t sp_movement(const Insn *insn)
{
    if (insn->rn != REG_SP || !(insn_writes(insn) & 1u << REG_SP))
        return 0;
    if (op_unit(insn->op) == UNIT_MULTIPLE)
        return (insn->subtract ? -4 : 4) * __builtin_popcount(insn->imm);
    if (insn->operand != OPERAND_IMM)
        return 0;
    if (insn->op == OP_SUB)
        return -(int32_t)insn->imm;
    return insn->op == OP_ADD || op_unit(insn->op) == UNIT_TRANSFER ? (int32_t)insn->imm : 0;
}

/* With the same registers if `exactly`, counting pc as lr; otherwise by size alone. */
static bool undoes(const Insn *pop, const Insn *push, bool exactly)
{
    RegisterSet popped = insn_transferred(pop);
    if (popped & 1u << REG_PC)
        popped ^= 1u << REG_PC | 1u << REG_LR;
    return sp_movement(pop) == -sp_movement(push) && (!exactly || popped == insn_transferred(push));
}

static size_t remove_pairs(const Visit **moves, size_t count, bool exactly)
{
    for (size_t pop = 0; pop < count; pop++) {
        for (size_t push = pop; moves[pop] && sp_movement(&moves[pop]->insn) > 0 && push-- > 0;)
            if (moves[push] && undoes(&moves[pop]->insn, &moves[push]->insn, exactly))
                moves[pop] = moves[push] = NULL;
    }
    size_t left = 0;
    for (size_t i = 0; i < count; i++)
        if (moves[i])
            moves[left++] = moves[i];
    return left;
}

static uint32_t unmatched_from(const Trail *trail, size_t first, int32_t difference)
{
    const Visit *moves[MAX_OPEN_PUSHES];
    size_t count = 0;
    for (size_t i = first; i < trail->count; i++) {
        if (count == MAX_OPEN_PUSHES &&
            (count = remove_pairs(moves, count, true)) == MAX_OPEN_PUSHES)
            return 0;
        if (sp_movement(&trail->visits[i].insn))
            moves[count++] = &trail->visits[i];
    }
    count = remove_pairs(moves, remove_pairs(moves, count, true), false);
    for (size_t i = count; i-- > 0;)
        if ((sp_movement(&moves[i]->insn) < 0) == (difference < 0))
            return moves[i]->address;
    return 0;
}

/* The latest instruction that set sp from some other register, or 0. */
static uint32_t last_reset(const Trail *trail)
{
    for (size_t i = trail->count; i-- > trail->first_recent;) {
        const Insn *insn = &trail->visits[i].insn;
        if (insn_writes(insn) & 1u << REG_SP && !sp_movement(insn))
            return trail->visits[i].address;
    }
    return 0;
}

static uint32_t own_imbalance(const Trail *trail, int32_t difference)
{
    uint32_t address = last_reset(trail);
    if (!address)
        address = unmatched_from(trail, trail->first_recent, difference);
    return address ? address : unmatched_from(trail, 0, difference);
}

uint32_t stack_slots_unmatched(const Machine *m, const Trail *trail, int32_t difference)
{
    const Leak *leak = &m->progress.checks.leak;
    uint32_t address = own_imbalance(trail, difference);
    return !address && leak->difference == difference ? leak->pc : address;
}

bool stack_slots_check_return(Machine *m, const Frame *frame, const Trail *trail)
{
    Leak *leak = &m->progress.checks.leak;
    int32_t difference = (int32_t)(m->cpu.r[REG_SP] - frame->sp);
    uint32_t origin = own_imbalance(trail, difference);
    if (!origin &&
        (leak->difference == difference || !trail_last_write(trail, 1u << REG_SP, UINT64_MAX))) {
        check_found_nothing(m, CHECK_STACK_BALANCE, step_address(m));
        return true;
    }
    if (!check_report(m, (Stop){.reason = STOP_SP_CHANGED,
                                .address = frame->return_address,
                                .value = (uint32_t)difference,
                                .origin = origin}))
        return false;
    *leak = (Leak){origin, difference};
    return true;
}

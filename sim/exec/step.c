#include "sim/exec/step.h"

#include "sim/checks/div_zero.h"
#include "sim/checks/fall_off.h"
#include "sim/checks/stack_slots.h"
#include "sim/checks/unset.h"
#include "sim/exec/branch.h"
#include "sim/exec/transfer.h"
#include "sim/exec/units.h"

#include <stdlib.h>

Step *step_create(void)
{
    Step *state = malloc(sizeof *state);
    return state ? memset(state, 0, offsetof(Step, recent.fetched)) : NULL;
}

void step_forget_decoded(Step *state)
{
    state->recent.used = state->recent.next = 0;
    state->stretch = (Stretch){0};
}

static NEVER_INLINE bool execute_transfer(Machine *m, const Insn *insn)
{
    Cpu *cpu = &m->cpu;
    bool multiple = op_unit(insn->op) == UNIT_MULTIPLE;
    Transfer transfer = multiple ? transfer_multiple(cpu, *insn, __builtin_popcount(insn->imm))
                                 : transfer_single(cpu, *insn);
    Alignment alignment = {.bytes = transfer.size < 4 ? transfer.size : 4,
                           .always = multiple || transfer.size > 4};
    uint8_t bytes[MAX_TRANSFER_SIZE];

    if (op_stores(insn->op)) {
        if (multiple)
            transfer_store_list(cpu, insn->imm, bytes);
        else
            transfer_store(cpu, *insn, bytes);
        if (!access_store(m, transfer.address, bytes, transfer.size, alignment))
            return false;
        transfer_write_back(cpu, *insn, transfer);
        return true;
    }
    if (!access_load(m, transfer.address, bytes, transfer.size, alignment))
        return false;
    transfer_write_back(cpu, *insn, transfer);
    if (multiple)
        transfer_load_list(cpu, insn->imm, bytes);
    else
        transfer_load(cpu, *insn, bytes);
    return true;
}

static NEVER_INLINE bool refuse_encoding(Machine *m, Reason reason)
{
    const Fetched *current = m->step->current;
    return machine_stop(
        m, (Stop){.reason = reason, .value = current->encoding, .size = current->insn.size});
}

static NEVER_INLINE bool execute_control(Machine *m, const Insn *insn)
{
    switch (insn->op) {
    case OP_IT: /* takes effect in commit */
    case OP_NOP:
        return true;
    case OP_SVC:
    case OP_BKPT:
    case OP_HLT:
        m->cpu.r[REG_PC] = step_address(m);
        m->step->trapped = true;
        if (m->hooks.trap)
            return m->hooks.trap(m->hooks.trap_context, m, insn);
        if (insn->op == OP_BKPT)
            return machine_stop(m, (Stop){.reason = STOP_BKPT, .value = insn->imm});
        return refuse_encoding(m, STOP_UNDEFINED);
    case OP_UNPREDICTABLE:
        return refuse_encoding(m, STOP_UNPREDICTABLE);
    default:
        return refuse_encoding(m, STOP_UNDEFINED);
    }
}

ALWAYS_INLINE bool execute_in_unit(Machine *m, const Insn *insn)
{
    switch (op_unit(insn->op)) {
    case UNIT_ALU:
        alu_execute(&m->cpu, *insn);
        return true;
    case UNIT_TRANSFER:
    case UNIT_MULTIPLE:
        return execute_transfer(m, insn);
    case UNIT_MEDIA:
        return media_execute(m, insn);
    case UNIT_SYSTEM:
        return system_execute(m, insn);
    case UNIT_VFP:
        return vfp_execute(m, insn);
    case UNIT_NEON:
        return neon_execute(m, insn);
    default:
        return execute_control(m, insn);
    }
}

bool step_execute(Machine *m, const Insn *insn)
{
    return execute_in_unit(m, insn);
}

static NEVER_INLINE void refuse_fetch(Machine *m)
{
    const Cpu *cpu = &m->cpu;
    uint32_t pc = cpu->r[REG_PC];
    if (is_other_state(m, pc | cpu->thumb) && !m->progress.checks.ran_off)
        machine_stop(m, (Stop){.reason = STOP_WRONG_STATE, .address = pc | cpu->thumb});
    else if (fall_off_ends_at(m, pc))
        fall_off_report(m, pc);
    else
        machine_stop(m, (Stop){.reason = STOP_NOT_CODE, .address = pc});
}

static NEVER_INLINE const Fetched *fetch_and_keep(Machine *m, uint32_t address)
{
    Recent *recent = &m->step->recent;
    size_t index = recent->next;
    Fetched *fetched = &recent->fetched[index];
    if (!fetch(m, address, m->cpu.it, fetched)) {
        step_forget_decoded(m->step); /* the entry that it was to replace is spoilt */
        return NULL;
    }
    uint16_t *place = &recent->places[recent_key(address)];
    uint16_t seen_once = (uint16_t)(address / (4 * RECENT_KEYS) | SEEN_ONCE);
    if (*place != seen_once) {
        *place = seen_once;
        return fetched;
    }
    *place = index + 1;
    recent->next = (index + 1) % RECENT_COUNT;
    recent->used += recent->used == index;
    return fetched;
}

ALWAYS_INLINE const Fetched *fetch_next(Machine *m)
{
    if (UNLIKELY(m->progress.checks.ran_off))
        return NULL;
    Recent *recent = &m->step->recent;
    uint32_t address = m->cpu.r[REG_PC] | m->cpu.thumb;
    const Fetched *known = &recent->fetched[recent->expected];
    if (recent->expected >= recent->used || !fetched_is_at(known, address))
        known = step_recent(m->step, address);
    if (!known || known->it != m->cpu.it)
        return fetch_and_keep(m, address);
    recent->expected = known - recent->fetched + 1;
    return known;
}

ALWAYS_INLINE bool execute(Machine *m, const Fetched *fetched)
{
    if (fetched->writes & 1u << REG_PC)
        return branch_execute(m, &fetched->insn);
    return execute_in_unit(m, &fetched->insn);
}

static NEVER_INLINE bool execute_hand_written(Machine *m, const Fetched *fetched, bool passed)
{
    *fetched->stamp = m->progress.instructions + 1;
    if (!unset_check_inputs(m, fetched, passed))
        return false;
    if (!passed)
        return true;

    uint32_t before[REG_PC];
    memcpy(before, m->cpu.r, sizeof before);
    if (!div_zero_check_instruction(m, &fetched->insn) || !execute(m, fetched))
        return false;
    unset_note_results(m, fetched, before);
    stack_slots_note(m, &fetched->insn, before);
    branch_note_link(m, fetched);
    return true;
}

ALWAYS_INLINE void commit(Machine *m, const Fetched *fetched)
{
    Cpu *cpu = &m->cpu;
    if (m->step->jump.kind != JUMP_NONE)
        branch_commit(m);
    cpu->r[REG_PC] = m->step->next & ~1u;
    cpu->thumb = m->step->next & 1;
    cpu->it = it_after(&fetched->insn, cpu->it);
    m->progress.checks.ran_off = fetched->ends_range && m->step->jump.kind == JUMP_NONE;
    m->progress.instructions++;
}

ALWAYS_INLINE bool run(Machine *m, const Fetched *fetched, bool passed)
{
    Step *state = m->step;
    state->current = fetched;
    state->next = fetched_next(fetched);
    state->access = ACCESS_NONE;
    state->jump.kind = JUMP_NONE;
    state->callee = 0;
    m->cpu.r[REG_PC] = fetched_pc(fetched);

    bool done = fetched->kind == CODE_HAND ? execute_hand_written(m, fetched, passed)
                                           : !passed || execute(m, fetched);
    if (done)
        commit(m, fetched);
    else
        m->cpu.r[REG_PC] = fetched->address;
    state->current = NULL;
    return done;
}

static NEVER_INLINE bool run_observed(Machine *m, const Fetched *fetched, bool passed)
{
    Cpu copy;
    const Cpu *before = m->hooks.only_counts ? NULL : memcpy(&copy, &m->cpu, sizeof copy);
    bool done = run(m, fetched, passed);
    if (done || stop_is_exit(&m->stop)) {
        const Step *state = m->step;
        Executed what = {fetched->address, fetched->encoding, fetched->thumb,
                         passed,           &fetched->insn,    before,
                         state->access,    state->address,    state->size};
        m->hooks.executed(m->hooks.executed_context, m, &what);
    }
    return done;
}

ALWAYS_INLINE bool step_once(Machine *m)
{
    const Fetched *fetched = fetch_next(m);
    if (!fetched) {
        refuse_fetch(m);
        return false;
    }
    Condition cond = fetched->insn.cond;
    bool passed = cond == COND_AL || condition_holds(&m->cpu, cond);
    if (m->hooks.executed && fetched->kind != CODE_LIBRARY)
        return run_observed(m, fetched, passed);
    return run(m, fetched, passed);
}

bool step(Machine *m, uint64_t count)
{
    m->step->trapped = false;
    do {
        if (!step_once(m))
            return false;
    } while (--count && !m->step->trapped && !m->memory.decoded_changed && !m->memory.exhausted);
    return true;
}

/* The handlers for what is rare, and for ending a run. */
#include "sim/checks/stack_slots.h"
#include "sim/exec/step.h"
#include "sim/fast/forwarding.h"
#include "sim/fast/handlers/handlers.h"
#include "sim/fast/kinds.h"
#include "sim/fast/window.h"

int64_t leave(STATE_PARAMETERS)
{
    (void)data, (void)shadow, (void)single1, (void)single2, (void)double1, (void)double2;
    const SlotInfo *info = slot_info(m, slot);
    const Insn *owed = &info->owed.insn;
    if (info->owed.from_operands)
        compare_values(&m->cpu, *owed, m->compared[0],
                       owed->operand == OPERAND_IMM ? owed->imm : m->compared[1]);
    else if (owed->size)
        alu_execute(&m->cpu, *owed);
    m->cpu.r[REG_PC] = info->fetched.address;
    m->cpu.thumb = info->fetched.thumb;
    m->cpu.it = info->fetched.it;
    return budget - info->count;
}

int64_t pause_at(STATE_PARAMETERS)
{
    (void)data, (void)shadow, (void)single1, (void)single2, (void)double1, (void)double2;
    m->cache->paused = slot;
    return budget;
}

int64_t link_branch(STATE_PARAMETERS)
{
    Slot *branch = &m->cache->slots[slot->imm];
    const Entry *entry = find_entry(m->cache, branch->jump.address);
    if (!entry->slot)
        return pause_at(STATE);
    if (!entry->scout)
        branch->jump.target = entry->slot;
    return dispatch(STATE_AT(entry->slot));
}

static int64_t go_on(STATE_PARAMETERS)
{
    return dispatch(STATE_AT(slot + 1));
}

int64_t expect_any_fpscr(STATE_PARAMETERS)
{
    for (Slot *later = writable_slot(m, slot) + slot->imm; later > slot; later--) {
        const SlotInfo *info = slot_info(m, later);
        if (info->expects_fpscr)
            later->run = kinds_find(vfp_kinds, &info->fetched.insn, form_of(&info->fetched.insn),
                                    VARIANT_GENERAL);
    }
    writable_slot(m, slot)->run = go_on;
    return go_on(STATE);
}

int64_t general_alu(STATE_PARAMETERS)
{
    alu_execute(&m->cpu, slot_info(m, slot)->fetched.insn);
    return dispatch(STATE_AT(slot + 1));
}

/* Apart from its caller, because a handler with a local array could not make a tail call. */
static NEVER_INLINE bool execute_noting_sp(Machine *m, const Insn *insn)
{
    uint32_t before[REG_PC];
    memcpy(before, m->cpu.r, sizeof before);
    m->step->access = ACCESS_NONE;
    if (!step_execute(m, insn))
        return false;
    stack_slots_note(m, insn, before);
    return true;
}

int64_t execute_in_place(STATE_PARAMETERS)
{
    const Fetched *fetched = &slot_info(m, slot)->fetched;
    m->step->current = fetched;
    m->step->in_place = true;
    bool done = fetched->kind == CODE_HAND && fetched->writes & 1u << REG_SP
                    ? execute_noting_sp(m, &fetched->insn)
                    : step_execute(m, &fetched->insn);
    m->step->current = NULL;
    m->step->in_place = false;
    if (done)
        return dispatch_with_result(STATE_AT(slot + 1), fetched->insn);
    m->stop = (Stop){.reason = STOP_NONE};
    return leave(STATE);
}

/* Apart from its caller, because a handler with a local variable in memory could not make a tail
 * call. */
static NEVER_INLINE Handler *tolerant_handler(const Machine *m, const Fetched *fetched)
{
    const Insn *insn = &fetched->insn;
    if (!m->config.unaligned_library || op_unit(insn->op) != UNIT_TRANSFER || insn->writeback ||
        (insn->subtract && insn->operand != OPERAND_IMM) ||
        transfer_single(&m->cpu, *insn).address % transfer_size(insn->op) == 0)
        return NULL;
    return kinds_find(op_stores(insn->op) ? store_kinds : load_kinds, insn, form_of(insn),
                      VARIANT_UNALIGNED);
}

/* An access whose only fault is to lie outside the window. */
static NEVER_INLINE bool transfer_far(Machine *m, const Insn *insn)
{
    if (op_unit(insn->op) != UNIT_TRANSFER)
        return false;
    Transfer transfer = transfer_single(&m->cpu, *insn);
    bool store = op_stores(insn->op);
    uint8_t minded = store ? UINT8_MAX : (uint8_t)~LOAD_IGNORES;
    uint8_t *bytes = transfer.address & (transfer.size - 1)
                         ? NULL
                         : mem_plain_bytes(&m->memory, transfer.address, transfer.size,
                                           ORDINARY & minded, ~ORDINARY & minded);
    if (bytes)
        transfer_move(&m->cpu, *insn, transfer, bytes);
    return bytes;
}

/* In hand-written code the checks have a say in anything else. */
int64_t access_missed(STATE_PARAMETERS)
{
    const SlotInfo *info = slot_info(m, slot);
    if (!info->must_pass && transfer_far(m, &info->fetched.insn))
        return dispatch(STATE_AT(slot + 1));
    if (info->fetched.kind == CODE_HAND)
        return leave(STATE);
    Handler *tolerant = info->for_store ? NULL : tolerant_handler(m, &info->fetched);
    if (tolerant && tolerant != slot->run) {
        writable_slot(m, slot)->run = tolerant;
        return dispatch(STATE);
    }
    return info->must_pass ? leave(STATE) : execute_in_place(STATE);
}

ALWAYS_INLINE int64_t give_values(STATE_PARAMETERS, uint32_t offset, uint32_t size, uint32_t step)
{
    static const uint32_t ordinary = (uint32_t)EACH_BYTE(ORDINARY);
    for (uint32_t i = 0; i < size; i += step)
        if (!shadow_is(shadow + offset + i, step, ORDINARY, SHADOW_UNSET))
            return access_missed(STATE);
    for (uint32_t i = 0; i < size; i += step)
        memcpy(shadow + offset + i, &ordinary, step);
    return dispatch(STATE);
}

int64_t store_missed(STATE_PARAMETERS, uint64_t offset_and_size)
{
    uint32_t offset = (uint32_t)offset_and_size, size = offset_and_size >> 32;
    return size % 4 ? give_values(STATE, offset, size, 1) : give_values(STATE, offset, size, 4);
}

int64_t byte_store_missed(STATE_PARAMETERS, size_t offset)
{
    return give_values(STATE, offset, 1, 1);
}

int64_t word_store_missed(STATE_PARAMETERS, size_t offset)
{
    return give_values(STATE, offset, 4, 4);
}

ALWAYS_INLINE int64_t test_words(STATE_PARAMETERS, bool store)
{
    uint32_t offset = m->cpu.r[slot->rn] + slot->imm, size = slot->aux;
    if (!in_window(m, offset, 3))
        return leave(STATE);
    if (!words_are_ordinary(shadow + offset, size, store))
        return missed(STATE, offset, size, store);
    return dispatch(STATE_AT(slot + 1));
}

int64_t test_for_load(STATE_PARAMETERS)
{
    return test_words(STATE, false);
}

int64_t test_for_store(STATE_PARAMETERS)
{
    return test_words(STATE, true);
}

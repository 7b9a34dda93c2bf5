/* The handlers for calls, and for jumps and returns through a register. They take only the cases
 * that exec/branch.c would pass without comment. */
#include "sim/checks/report.h"
#include "sim/exec/frame.h"
#include "sim/fast/handlers/handlers.h"
#include "sim/fast/handlers/returning.h"

ALWAYS_INLINE int64_t call(STATE_PARAMETERS, uint32_t entry, const Slot *target, unsigned flags)
{
    if (UNLIKELY(m->calls.top == m->calls.limit))
        return leave(STATE);
    Frame *frame = ++m->calls.top;
    m->cpu.r[REG_LR] = slot->imm;
    frame_fill(m, frame, entry, slot->imm, flags);
    frame->call_size = slot[1].jump.call_size;
    frame->resume = slot + 2;
    return go_to(STATE_AT(target), slot[1].jump.count);
}

int64_t call_light(STATE_PARAMETERS)
{
    return call(STATE, slot[1].jump.address, slot[1].jump.target, 0);
}

int64_t call_hand(STATE_PARAMETERS)
{
    return call(STATE, slot[1].jump.address, slot[1].jump.target,
                FRAME_REGISTERS | FRAME_HAND | FRAME_FROM_HAND);
}

int64_t call_recorded(STATE_PARAMETERS)
{
    if (UNLIKELY(!(m->cpu.r[slot->rn] | m->cpu.r[slot->rm])))
        return leave(STATE);
    return call(STATE, slot[1].jump.address, slot[1].jump.target,
                slot[1].jump.frame_flags | FRAME_REGISTERS);
}

int64_t call_recorded_register(STATE_PARAMETERS)
{
    uint32_t target = m->cpu.r[slot->rm];
    const Entry *entry = find_entry(m->cache, target);
    unsigned flags = slot[1].jump.frame_flags | FRAME_REGISTERS | (entry->hand ? FRAME_HAND : 0);
    if (!entry->slot || (flags & FRAME_FROM_HAND && !entry->hand))
        return leave(STATE);
    return call(STATE, target, entry->slot, flags);
}

int64_t call_light_register(STATE_PARAMETERS)
{
    uint32_t target = m->cpu.r[slot->rm];
    const Entry *entry = find_entry(m->cache, target);
    if (UNLIKELY(!entry->slot || entry->hand))
        return call_recorded_register(STATE);
    return call(STATE, target, entry->slot, 0);
}

int64_t find_resume(STATE_PARAMETERS)
{
    Frame *top = m->calls.top;
    if (top != m->calls.frames)
        top->resume = find_entry(m->cache, top->return_address)->slot;
    return top->resume ? dispatch(STATE) : leave(STATE);
}

int64_t settle_return(STATE_PARAMETERS)
{
    uint32_t address = slot_info(m, slot)->fetched.address;
    unsigned settled = (check_applies(m, CHECK_STACK_BALANCE, address) ? 0 : SETTLED_SP) |
                       (check_applies(m, CHECK_CALLEE_SAVED, address) ? 0 : SETTLED_REGISTERS);
    if (settled == slot->rn)
        return leave(STATE);
    m->cache->slots[slot - m->cache->slots].rn = settled;
    return dispatch(STATE);
}

int64_t return_to_hand(STATE_PARAMETERS)
{
    unset_return(m, m->calls.top, false);
    return end_frame(STATE);
}

ALWAYS_INLINE int64_t through_register(STATE_PARAMETERS, bool hand, bool looks_like_return)
{
    Cpu *cpu = &m->cpu;
    const Frame *top = m->calls.top;
    uint32_t target = cpu->r[slot->rm] | slot->aux;
    if (__builtin_expect(target == top->return_address, looks_like_return)) {
        if (UNLIKELY(!top->resume))
            return find_resume(STATE);
        if (!hand)
            return looks_like_return || !slot->imm ? end_compiled_frame(STATE) : leave(STATE);
        if (!keeps_convention(m, slot, cpu->r[REG_SP], 0, data))
            return settle_return(STATE);
        return end_hand_frame(STATE);
    }
    if (looks_like_return || UNLIKELY(cpu->r[REG_SP] > top->sp && top != m->calls.frames))
        return leave(STATE);
    const Entry *entry = find_entry(m->cache, target);
    if (UNLIKELY(!entry->slot || (hand && !entry->hand)))
        return leave(STATE);
    if (!hand && slot->imm)
        cpu->r[slot->rn] += slot->imm;
    return go_to(STATE_AT(entry->slot), slot->rd);
}

int64_t jump_register(STATE_PARAMETERS)
{
    return through_register(STATE, false, false);
}

int64_t return_register(STATE_PARAMETERS)
{
    return through_register(STATE, false, true);
}

int64_t hand_jump_register(STATE_PARAMETERS)
{
    return through_register(STATE, true, false);
}

int64_t hand_return_register(STATE_PARAMETERS)
{
    return through_register(STATE, true, true);
}

/* The handlers for calls, and for jumps and returns through a register. They take only the cases
 * that exec/branch.c would pass without comment. */
#include "sim/checks/report.h"
#include "sim/exec/frame.h"
#include "sim/fast/handlers/handlers.h"
#include "sim/fast/handlers/instantiate.h"
#include "sim/fast/handlers/returning.h"

/* `target` is NULL for a call that goes on in this block. */
ALWAYS_INLINE int64_t call(STATE_PARAMETERS, uint32_t entry, const Slot *target, unsigned flags)
{
    Frame *frame = m->calls.top;
    if (UNLIKELY(frame == m->calls.limit))
        return leave(STATE);
    m->calls.top = ++frame;
    uint32_t return_address = m->cpu.r[REG_LR] = slot[1].jump.address;
    frame_fill(m, frame, entry, return_address, flags);
    frame->call_size = slot[1].jump.call_size;
    frame->resume = slot[1].jump.target;
    return target ? go_to(STATE_AT(target), slot[1].jump.count) : dispatch(STATE_AT(slot + 2));
}

int64_t call_hand(STATE_PARAMETERS)
{
    return call(STATE, slot->imm, NULL, FRAME_REGISTERS | FRAME_HAND | FRAME_FROM_HAND);
}

int64_t call_recorded(STATE_PARAMETERS)
{
    if (UNLIKELY(!(m->cpu.r[slot->rn] | m->cpu.r[slot->rm])))
        return leave(STATE);
    return call(STATE, slot->imm, NULL, slot[1].jump.frame_flags | FRAME_REGISTERS);
}

/* A jump straight to the address in lr is no call, unless it is a BLX. */
ALWAYS_INLINE bool goes_to_link(const Slot *slot, uint32_t target)
{
    return (target | 1) == (slot[1].jump.address | 1);
}

int64_t call_recorded_register(STATE_PARAMETERS)
{
    uint32_t target = m->cpu.r[slot->rm];
    const Entry *entry = find_entry(m->cache, target);
    unsigned flags = slot[1].jump.frame_flags | FRAME_REGISTERS | (entry->hand ? FRAME_HAND : 0);
    if (!entry->slot || (flags & FRAME_FROM_HAND && !entry->hand) || goes_to_link(slot, target))
        return leave(STATE);
    return call(STATE, target, entry->slot, flags);
}

int64_t call_light_register(STATE_PARAMETERS)
{
    uint32_t target = m->cpu.r[slot->rm];
    const Entry *entry = find_entry(m->cache, target);
    if (UNLIKELY(!entry->slot || entry->hand || goes_to_link(slot, target)))
        return call_recorded_register(STATE);
    return call(STATE, target, entry->slot, 0);
}

int64_t find_resume(STATE_PARAMETERS)
{
    Frame *top = m->calls.top;
    const Entry *entry = find_entry(m->cache, top->return_address);
    if (top != m->calls.frames && (entry->hand || !(top->flags & FRAME_FROM_HAND)))
        top->resume = entry->slot;
    return top->resume ? dispatch(STATE) : leave(STATE);
}

int64_t settle_return(STATE_PARAMETERS)
{
    uint32_t address = slot_info(m, slot)->fetched.address;
    unsigned settled = (check_applies(m, CHECK_STACK_BALANCE, address) ? 0 : SETTLED_SP) |
                       (check_applies(m, CHECK_CALLEE_SAVED, address) ? 0 : SETTLED_REGISTERS);
    if (settled == slot->rn)
        return leave(STATE);
    writable_slot(m, slot)->rn = settled;
    return dispatch(STATE);
}

int64_t return_to_hand(STATE_PARAMETERS)
{
    unset_return(m, m->calls.top, false);
    return end_frame(STATE);
}

ALWAYS_INLINE int64_t jump_to(STATE_PARAMETERS, uint32_t target, bool hand, bool looks_like_return)
{
    Cpu *cpu = &m->cpu;
    const Frame *top = m->calls.top;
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

ALWAYS_INLINE int64_t through_register(STATE_PARAMETERS, bool hand, bool looks_like_return)
{
    return jump_to(STATE, m->cpu.r[slot->rm] | slot->aux, hand, looks_like_return);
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

/* What compiled code does most. BLX expects rm to hold imm, and BX is always to lr. */
ALWAYS_INLINE int64_t perform(STATE_PARAMETERS, Insn insn, Variant variant)
{
    if (insn.op == OP_BLX && UNLIKELY(m->cpu.r[insn.rm] != insn.imm))
        return call_light_register(STATE);
    if (insn.op != OP_BX)
        return call(STATE, insn.imm, NULL, 0);
    if (variant != VARIANT_INLINE)
        return jump_to(STATE, m->cpu.r[REG_LR], false, true);
    if (UNLIKELY(m->cpu.r[REG_LR] != m->calls.top->return_address))
        return leave(STATE);
    m->calls.top--;
    return dispatch(STATE_AT(slot + 1));
}

INSTANTIATE(call_kinds, CALL_KINDS, perform);

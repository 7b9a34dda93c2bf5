/* The handlers that keep the checks going in hand-written code at full speed.
 *
 * Ordinary instructions run with no thought of unset values: a guard has made sure that none of
 * them reads one. Only saving and restoring a register is common with no value in it, so those
 * handlers carry that fact to and from the shadow, and each ends with the guard for what follows.
 */
#include "sim/checks/stack_slots.h"
#include "sim/fast/handlers/instantiate.h"
#include "sim/fast/handlers/lists.h"
#include "sim/fast/handlers/returning.h"
#include "sim/fast/window.h"

#define WORD_OF(bits) ((uint32_t)EACH_BYTE(bits))

ALWAYS_INLINE int64_t guard_next(STATE_PARAMETERS, RegisterSet unset)
{
    if (UNLIKELY(unset & slot[1].guard.reads)) {
        m->progress.checks.unset = unset;
        return leave(STATE_AT(slot + 1));
    }
    m->progress.checks.unset = unset & ~slot[1].guard.writes;
    return dispatch(STATE_AT(slot + 2));
}

ALWAYS_INLINE int64_t guard(STATE_PARAMETERS)
{
    *slot[1].guard.stamp = m->cache->deadline - budget + slot->imm + 1;
    return guard_next(STATE, m->progress.checks.unset);
}

ALWAYS_INLINE bool can_save(const uint8_t *shadow)
{
    return shadow_is(shadow, 4, ORDINARY, SHADOW_UNSET);
}

ALWAYS_INLINE void save(Machine *m, unsigned reg, RegisterSet unset, uint8_t *data, uint8_t *shadow)
{
    uint32_t value = m->cpu.r[reg];
    uint32_t marks = WORD_OF(ORDINARY) | (unset >> reg & 1) * WORD_OF(SHADOW_UNSET);
    if (reg == REG_LR && value == m->calls.top->return_address)
        marks |= WORD_OF(SHADOW_LINK);
    put_word(data, value);
    put_word(shadow, marks);
}

/* Returns the new set of registers with no value. */
ALWAYS_INLINE RegisterSet restore(Machine *m, const Slot *slot, const uint8_t *data,
                                  const uint8_t *shadow, unsigned reg, RegisterSet unset,
                                  uint32_t offset)
{
    m->cpu.r[reg] = get_word(data + offset);
    if (LIKELY((get_word(shadow + offset) & WORD_OF(SHADOW_UNSET)) != WORD_OF(SHADOW_UNSET)))
        return unset & ~(1u << reg);
    m->progress.checks.origins[reg] =
        (Origin){.pc = slot[1].guard.address, .address = offset + m->memory.window_start};
    return unset | 1u << reg;
}

ALWAYS_INLINE bool can_release(const uint8_t *shadow, uint32_t size)
{
#pragma GCC unroll 4
    for (uint32_t i = 0; i < size; i += 4)
        if (!shadow_is(shadow + i, 4, ORDINARY, SHADOW_UNSET | SHADOW_LINK))
            return false;
    return true;
}

ALWAYS_INLINE void release(uint8_t *shadow, uint32_t size)
{
#pragma GCC unroll 4
    for (uint32_t i = 0; i < size; i += 4)
        put_word(shadow + i, WORD_OF(ORDINARY | SHADOW_UNSET));
}

/* A guard, or a word stored or loaded at an offset from sp or fp. */
ALWAYS_INLINE int64_t perform(STATE_PARAMETERS, Insn insn, Variant variant)
{
    (void)variant;
    if (insn.op == OP_NOP)
        return guard(STATE);
    uint32_t address = m->cpu.r[insn.rn] + insn.imm, offset = window_offset(m, address);
    RegisterSet unset = m->progress.checks.unset;
    if (!in_window(m, offset, 3) || UNLIKELY(is_below_sp(address, m->cpu.r[REG_SP])))
        return leave(STATE);
    if (insn.op == OP_STR) {
        if (!can_save(shadow + offset))
            return leave(STATE);
        save(m, insn.rd, unset, data + offset, shadow + offset);
        return guard_next(STATE, unset);
    }
    if (!shadow_is(shadow + offset, 4, ORDINARY, LOAD_IGNORES | SHADOW_UNSET))
        return leave(STATE);
    return guard_next(STATE, restore(m, slot, data, shadow, insn.rd, unset, offset));
}

INSTANTIATE(hand_kinds, HAND_KINDS, perform);

ALWAYS_INLINE int64_t push(STATE_PARAMETERS, RegisterSet list)
{
    uint32_t sp = m->cpu.r[REG_SP] - 4 * slot->aux, offset = window_offset(m, sp);
    RegisterSet unset = m->progress.checks.unset;
    if (!in_window(m, offset, 3))
        return leave(STATE);
#pragma GCC unroll 16
    for (uint32_t i = 0; i < list_length(slot, list); i++)
        if (!can_save(shadow + offset + 4 * i))
            return leave(STATE);
    FOR_EACH_LISTED (reg, list) {
        save(m, reg, unset, data + offset, shadow + offset);
        offset += 4;
    }
    m->cpu.r[REG_SP] = sp;
    return guard_next(STATE, unset);
}

ALWAYS_INLINE int64_t pop(STATE_PARAMETERS, RegisterSet list)
{
    uint32_t size = 4 * list_length(slot, list), span = 4 * slot->aux;
    uint32_t sp = m->cpu.r[REG_SP], start = window_offset(m, sp), offset = start;
    if (!in_window(m, start, 3) || !can_release(shadow + start, size) ||
        (UNLIKELY(span > size) && !can_release(shadow + start, span)))
        return leave(STATE);
    if (list & WITH_PC) {
        if (UNLIKELY(get_word(data + start + size - 4) != m->calls.top->return_address))
            return leave(STATE);
        if (UNLIKELY(!m->calls.top->resume))
            return find_resume(STATE);
        if (!keeps_convention(m, slot, sp + span, list, data + start))
            return settle_return(STATE);
    }
    RegisterSet unset = m->progress.checks.unset;
    FOR_EACH_LISTED (reg, list & ~WITH_PC) {
        unset = restore(m, slot, data, shadow, reg, unset, offset);
        offset += 4;
    }
    release(shadow + start, size);
    if (UNLIKELY(span > size))
        release(shadow + start, span);
    m->cpu.r[REG_SP] = sp + span;
    if (!(list & WITH_PC))
        return guard_next(STATE, unset);
    m->progress.checks.unset = unset;
    return end_hand_frame(STATE);
}

INSTANTIATE_LISTS(hand_push, push, 0);
INSTANTIATE_LISTS(hand_push_lr, push, WITH_LR);
INSTANTIATE_LISTS(hand_pop, pop, 0);
INSTANTIATE_LISTS(hand_pop_lr, pop, WITH_LR);
INSTANTIATE_LISTS(hand_pop_pc, pop, WITH_PC);

Handler *hand_stack_handler(StackOp op, RegisterSet list)
{
    static Handler *const *const tables[][3] = {
        [STACK_PUSH] = {hand_push, hand_push_lr},
        [STACK_POP] = {hand_pop, hand_pop_lr, hand_pop_pc},
    };
    return tables[op][list >> REG_LR][list_index(list)];
}

int64_t hand_move_sp(STATE_PARAMETERS)
{
    uint32_t old = m->cpu.r[REG_SP], sp = m->cpu.r[slot->rn] + slot->imm;
    uint32_t low = sp < old ? sp : old, size = (sp < old ? old : sp) - low;
    uint32_t offset = window_offset(m, low);
    if (size > BELOW_SP_REACH || (sp < old && slot->rn != REG_SP) || size & 3 ||
        !in_window(m, offset, 3) || !can_release(shadow + offset, size))
        return leave(STATE);
    release(shadow + offset, size);
    m->cpu.r[REG_SP] = sp;
    return dispatch(STATE_AT(slot + 1));
}

/* The handlers for push and pop in compiled code. */
#include "sim/fast/handlers/lists.h"
#include "sim/fast/handlers/returning.h"
#include "sim/fast/window.h"

ALWAYS_INLINE int64_t push(STATE_PARAMETERS, RegisterSet list)
{
    Cpu *cpu = &m->cpu;
    uint32_t size = 4 * list_length(slot, list), sp = cpu->r[REG_SP] - size;
    uint32_t offset = window_offset(m, sp);
    if (!in_window(m, offset, 3))
        return access_missed(STATE);
    if (!words_are_ordinary(shadow + offset, size, true))
        return missed(STATE, offset, size, true);
    transfer_store_list(cpu, list, data + offset);
    cpu->r[REG_SP] = sp;
    return dispatch(STATE_AT(slot + 1));
}

ALWAYS_INLINE int64_t pop(STATE_PARAMETERS, RegisterSet list)
{
    Cpu *cpu = &m->cpu;
    uint32_t size = 4 * list_length(slot, list), sp = cpu->r[REG_SP];
    uint32_t offset = window_offset(m, sp);
    if (!in_window(m, offset, 3) || !words_are_ordinary(shadow + offset, size, false))
        return access_missed(STATE);
    if (list & WITH_PC) {
        if (UNLIKELY(get_word(data + offset + size - 4) != m->calls.top->return_address))
            return leave(STATE);
        if (UNLIKELY(!m->calls.top->resume))
            return find_resume(STATE);
    }
    transfer_load_list(cpu, list & ~WITH_PC, data + offset);
    cpu->r[REG_SP] = sp + size;
    return list & WITH_PC ? end_compiled_frame(STATE) : dispatch(STATE_AT(slot + 1));
}

INSTANTIATE_LISTS(stack_handler)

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

ALWAYS_INLINE int64_t pop_as(STATE_PARAMETERS, RegisterSet list, StackOp op)
{
    Cpu *cpu = &m->cpu;
    Frame *top = m->calls.top;
    bool returns = list & WITH_PC;
    uint32_t size = 4 * list_length(slot, list & WITH_LR ? list & ~WITH_PC : list);
    uint32_t sp = cpu->r[REG_SP], offset = window_offset(m, sp);
    if (!in_window(m, offset, 3) || !words_are_ordinary(shadow + offset, size, false))
        return returns ? leave(STATE) : access_missed(STATE);
    if (returns && UNLIKELY(get_word(data + offset + size - 4) != top->return_address))
        return leave(STATE);
    if (returns && op == STACK_POP && UNLIKELY(!top->resume))
        return find_resume(STATE);
    transfer_load_list(cpu, list & ~WITH_PC, data + offset);
    cpu->r[REG_SP] = sp + size;
    if (returns && op == STACK_POP)
        return end_compiled_frame(STATE);
    if (returns)
        m->calls.top = top - 1;
    return dispatch(STATE_AT(slot + 1));
}

ALWAYS_INLINE int64_t pop(STATE_PARAMETERS, RegisterSet list)
{
    return pop_as(STATE, list, STACK_POP);
}

ALWAYS_INLINE int64_t pop_inline(STATE_PARAMETERS, RegisterSet list)
{
    return pop_as(STATE, list, STACK_POP_INLINE);
}

INSTANTIATE_LISTS(push_plain, push, 0);
INSTANTIATE_LISTS(push_lr, push, WITH_LR);
INSTANTIATE_LISTS(pop_plain, pop, 0);
INSTANTIATE_LISTS(pop_lr, pop, WITH_LR);
INSTANTIATE_LISTS(pop_pc, pop, WITH_PC);
INSTANTIATE_LISTS(pop_lr_pc, pop, WITH_LR | WITH_PC);
INSTANTIATE_LISTS(inline_pop_pc, pop_inline, WITH_PC);
INSTANTIATE_LISTS(inline_pop_lr_pc, pop_inline, WITH_LR | WITH_PC);

Handler *stack_handler(StackOp op, RegisterSet list)
{
    static Handler *const *const tables[][4] = {
        [STACK_PUSH] = {push_plain, push_lr},
        [STACK_POP] = {pop_plain, pop_lr, pop_pc, pop_lr_pc},
        [STACK_POP_INLINE] = {NULL, NULL, inline_pop_pc, inline_pop_lr_pc},
    };
    return tables[op][list >> REG_LR][list_index(list)];
}

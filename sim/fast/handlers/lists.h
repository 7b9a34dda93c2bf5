/* Makes push and pop handlers for the COMMON_LISTS of kinds.h. The file that includes this defines
 *
 *     ALWAYS_INLINE int64_t push(STATE_PARAMETERS, RegisterSet list), and pop likewise
 *
 * and then says INSTANTIATE_LISTS(function), to define the function that chooses among them. */
#ifndef SIM_FAST_HANDLERS_LISTS_H
#define SIM_FAST_HANDLERS_LISTS_H

#include "sim/fast/handlers/handlers.h"
#include "sim/fast/kinds.h"

enum { WITH_LR = 1 << REG_LR, WITH_PC = 1 << REG_PC };

/* The length of a list. If that is not a constant, the translator has left it in rm. */
ALWAYS_INLINE uint32_t list_length(const Slot *slot, RegisterSet list)
{
    return __builtin_constant_p(list) ? (uint32_t)__builtin_popcount(list) : slot->rm;
}

#define DEFINE_LIST_HANDLER(operation, name, list)                                                 \
    static int64_t name(STATE_PARAMETERS)                                                          \
    {                                                                                              \
        return operation(STATE, list);                                                             \
    }

#define DEFINE_LIST(list)                                                                          \
    DEFINE_LIST_HANDLER(push, push_##list, list)                                                   \
    DEFINE_LIST_HANDLER(push, push_##list##_lr, list | WITH_LR)                                    \
    DEFINE_LIST_HANDLER(pop, pop_##list, list)                                                     \
    DEFINE_LIST_HANDLER(pop, pop_##list##_lr, list | WITH_LR)                                      \
    DEFINE_LIST_HANDLER(pop, pop_##list##_pc, list | WITH_PC)

#define CHOOSE_LIST(common)                                                                        \
    case common:                                                                                   \
        return op == STACK_PUSH ? push_##common : pop_##common;                                    \
    case common | WITH_LR:                                                                         \
        return op == STACK_PUSH ? push_##common##_lr : pop_##common##_lr;                          \
    case common | WITH_PC:                                                                         \
        return pop_##common##_pc;

#define INSTANTIATE_LISTS(choose)                                                                  \
    COMMON_LISTS(DEFINE_LIST)                                                                      \
    DEFINE_LIST_HANDLER(push, push_any, slot->imm)                                                 \
    DEFINE_LIST_HANDLER(pop, pop_any, slot->imm)                                                   \
    Handler *choose(StackOp op, RegisterSet list)                                                  \
    {                                                                                              \
        switch (list) {                                                                            \
            COMMON_LISTS(CHOOSE_LIST)                                                              \
        default:                                                                                   \
            return op == STACK_PUSH ? push_any : pop_any;                                          \
        }                                                                                          \
    }

#endif

/* Makes push and pop handlers for the COMMON_LISTS of kinds.h. Given
 *
 *     ALWAYS_INLINE int64_t operation(STATE_PARAMETERS, RegisterSet list)
 *
 * INSTANTIATE_LISTS(table, operation, extra) makes a handler for each common list plus the `extra`
 * registers, and one for any list, in a table that list_index chooses from. */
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

#define DEFINE_LIST_HANDLER(common, table, operation, extra)                                       \
    static int64_t table##_##common(STATE_PARAMETERS)                                              \
    {                                                                                              \
        return operation(STATE, common | extra);                                                   \
    }
#define NAME_LIST_HANDLER(common, table, ...) table##_##common,
#define ANY_LIST (slot->imm & ~(WITH_LR | WITH_PC))

#define INSTANTIATE_LISTS(table, operation, extra)                                                 \
    COMMON_LISTS(DEFINE_LIST_HANDLER, table, operation, extra)                                     \
    static int64_t table##_any(STATE_PARAMETERS)                                                   \
    {                                                                                              \
        return operation(STATE, ANY_LIST | extra);                                                 \
    }                                                                                              \
    static Handler *const table[] = {COMMON_LISTS(NAME_LIST_HANDLER, table, ) table##_any}

static inline size_t list_index(RegisterSet list)
{
#define VALUE(common, ...) common,
    static const uint16_t lists[] = {COMMON_LISTS(VALUE, )};
#undef VALUE
    size_t i = 0;
    while (i < COUNT_OF(lists) && lists[i] != (list & ~(WITH_LR | WITH_PC)))
        i++;
    return i;
}

#endif

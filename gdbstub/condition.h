/* Breakpoint conditions, which GDB compiles to the bytecode in the "Agent Expressions" appendix of
 * its manual. GDB tests the condition again at each stop, so evaluating it here only buys speed,
 * and a condition that cannot be evaluated counts as true. */
#ifndef GDBSTUB_CONDITION_H
#define GDBSTUB_CONDITION_H

#include "sim/cpu.h"

#include <stddef.h>

typedef struct ConditionWorld {
    const Cpu *cpu;
    /* Returns how many bytes it read. */
    uint32_t (*read)(void *context, uint32_t address, void *buffer, uint32_t size);
    void *context;
} ConditionWorld;

/* False if the code is malformed, unsupported or endless, divides by zero or reads bad memory. */
bool condition_evaluate(const uint8_t *code, size_t size, const ConditionWorld *world,
                        uint64_t *result);

#endif

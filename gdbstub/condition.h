/* Conditions, which GDB compiles to the bytecode in the "Agent Expressions" appendix of its manual.
 * GDB tests the condition again at each stop, so evaluating it here only buys speed, and a
 * condition that cannot be evaluated counts as true. */
#ifndef GDBSTUB_CONDITION_H
#define GDBSTUB_CONDITION_H

#include "gdbstub/packet.h"
#include "sim/cpu.h"

#include <stddef.h>

typedef struct ConditionWorld {
    const Cpu *cpu;
    /* Returns how many bytes it read. */
    uint32_t (*read)(void *context, uint32_t address, void *buffer, uint32_t size);
    void *context;
    /* Hears of the memory that the trace bytecodes name. If it is NULL or false, they fail. */
    bool (*trace)(void *context, uint32_t address, uint32_t size);
} ConditionWorld;

/* False if the code is malformed, unsupported or endless, divides by zero or reads bad memory, or
 * if GDB's own evaluator might disagree with it. */
bool condition_evaluate(const uint8_t *code, size_t size, const ConditionWorld *world,
                        uint64_t *result);

/* Reads bytecode as `maint agent` lists it, but with a comma after each instruction, as in
 * "const8 31,end,". An unknown instruction becomes one that fails. */
GByteArray *condition_assemble(Packet *listing);

#endif

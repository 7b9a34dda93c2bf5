/* The execution units that step.c hands an instruction to once its condition has passed, and the
 * way they reach memory. A unit that returns false has recorded a stop and changed nothing. None
 * of these units writes pc. */
#ifndef SIM_EXEC_UNITS_H
#define SIM_EXEC_UNITS_H

#include "sim/machine.h"

bool media_execute(Machine *m, const Insn *insn);
bool system_execute(Machine *m, const Insn *insn);
bool vfp_execute(Machine *m, const Insn *insn);
bool neon_execute(Machine *m, const Insn *insn);

/* For an instruction that only privileged code may run. False once it has stopped the machine. */
bool system_require_privilege(Machine *m);

typedef struct Alignment {
    uint8_t bytes;
    bool always; /* it faults on every ARM, so the align check has no say */
} Alignment;

/* An instruction makes one access, to one run of bytes, before it changes any register. */
bool access_load(Machine *m, uint32_t address, void *buffer, uint32_t size, Alignment alignment);
bool access_store(Machine *m, uint32_t address, const void *buffer, uint32_t size,
                  Alignment alignment);

#endif

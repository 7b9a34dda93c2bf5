/* The registers as GDB numbers them, and the target description that tells it so. */
#ifndef GDBSTUB_REGISTERS_H
#define GDBSTUB_REGISTERS_H

#include "sim/cpu.h"

#include <stddef.h>

/* r0-r15 come first. */
enum { REGISTER_STATUS = 16, REGISTER_D0 };

/* In bytes; 0 if there is no such register. */
size_t register_size(const Cpu *cpu, unsigned number);

uint64_t register_read(const Cpu *cpu, unsigned number);
void register_write(Cpu *cpu, unsigned number, uint64_t value);

/* NEON's q registers come after all those. If this is one, gives the first of its two d registers.
 */
bool register_is_quad(const Cpu *cpu, unsigned number, unsigned *first);

/* XML, to be freed with g_free. */
char *registers_description(Profile profile, bool linux_program);

#endif

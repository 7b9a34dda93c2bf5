/* Lets a long loop within one source line run at full speed while GDB steps over it.
 *
 * Breakpoints go wherever control could leave the instructions that have been seen to run, so
 * nothing has to guess which bytes of the line are code. */
#ifndef GDBSTUB_FENCE_H
#define GDBSTUB_FENCE_H

#include "sim/machine.h"

#include <glib.h>

/* `seen` is a set of addresses, plus 1 for Thumb. Returns the set of addresses to stop at. */
GHashTable *fence_around(const Machine *m, GHashTable *seen);

#endif

/* The program break: the top of the part of the heap that is mapped. It is read from the memory
 * map, so it goes back in time with the machine. */
#ifndef LIBC_SHIM_HOST_BREAK_H
#define LIBC_SHIM_HOST_BREAK_H

#include "libc-shim/host/trap.h"

uint32_t break_get(const Host *host);

/* -ENOMEM if it would leave the heap or run into a mapping. */
Result break_set(Host *host, uint64_t address);

#endif

/* Linux's system calls for 32-bit ARM: `svc 0` with the number in r7, or the old ABI's
 * `swi 0x900000 + number`. They serve hand-written code and single-threaded glibc programs, through
 * the descriptors and confined files that every other kind of call uses.
 *
 * A call changes only r0. One that is given a bad pointer is a fault and not EFAULT, so that it is
 * explained. The guest's errno values and signal numbers are taken to be this system's. */
#ifndef LIBC_SHIM_HOST_LINUX_LINUX_H
#define LIBC_SHIM_HOST_LINUX_LINUX_H

#include "libc-shim/host/trap.h"

/* Returns what Hooks.trap does. `immediate` is the instruction's. */
bool linux_call(Host *host, uint32_t immediate);

void linux_end(Host *host);

int linux_open_flags_to_host(uint32_t flags);

#endif

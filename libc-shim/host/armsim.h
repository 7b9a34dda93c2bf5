/* The swi calls of ARMSim#, the University of Victoria's simulator, which courses write for. */
#ifndef LIBC_SHIM_HOST_ARMSIM_H
#define LIBC_SHIM_HOST_ARMSIM_H

#include "libc-shim/host/trap.h"

/* Whether the `swi number` under pc is ARMSim#'s and not Linux's. Both use `swi 0`. */
bool armsim_claims(Host *host, uint32_t number);

/* Returns what Hooks.trap does. */
bool armsim_call(Host *host, uint32_t number);

#endif

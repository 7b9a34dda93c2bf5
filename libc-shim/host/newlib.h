/* newlib's numbers for errors, signals and open(), which are not all Linux's. */
#ifndef LIBC_SHIM_HOST_NEWLIB_H
#define LIBC_SHIM_HOST_NEWLIB_H

#include <stdint.h>

int newlib_error_from_host(int error);
int newlib_error_to_host(uint32_t error);
unsigned newlib_signal_to_host(uint32_t signal);
int newlib_open_flags_to_host(uint32_t flags);

#endif

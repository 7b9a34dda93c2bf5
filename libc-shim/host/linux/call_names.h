/* The names of Linux's system calls for 32-bit ARM, for messages. */
#ifndef LIBC_SHIM_HOST_LINUX_CALL_NAMES_H
#define LIBC_SHIM_HOST_LINUX_CALL_NAMES_H

#include <glib.h>
#include <stdint.h>

/* To be freed with g_free. NULL if no call has this number. */
char *linux_call_name(uint32_t number);

#endif

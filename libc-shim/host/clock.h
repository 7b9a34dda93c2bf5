/* Time and chance. In a repeatable run both depend on nothing but the instructions executed. */
#ifndef LIBC_SHIM_HOST_CLOCK_H
#define LIBC_SHIM_HOST_CLOCK_H

#include "libc-shim/host/trap.h"

#define NANOSECONDS INT64_C(1000000000)

/* When a repeatable run starts: the first second of 2000. */
enum { CLOCK_FIXED_START = 946684800 };

void clock_start(Host *host);

/* Nanoseconds since the program started, and since 1970. */
int64_t clock_running(const Host *host);
int64_t clock_calendar(const Host *host);

/* A repeatable run moves its clocks on without waiting. */
Result clock_sleep(Host *host, uint32_t seconds, uint32_t nanoseconds);

void random_fill(Host *host, void *buffer, size_t size);

/* As getrandom(2), into the guest's memory. */
Result random_store(Host *host, uint32_t address, uint32_t size);

#endif

/* All that the guest writes passes through here, in order and within HostLimits.
 *
 * Output is held on the host and never in the guest, so a fault cannot lose it. The guest has been
 * told that its write succeeded, so a failure to pass it on stops the machine. */
#ifndef LIBC_SHIM_HOST_OUTPUT_H
#define LIBC_SHIM_HOST_OUTPUT_H

#include "libc-shim/host/trap.h"

/* As write(2), from the guest's memory and from the host's. Neither writes only a part. */
Result output_write(Host *host, uint32_t descriptor, uint32_t address, uint32_t size);
Result output_write_bytes(Host *host, uint32_t descriptor, const void *bytes, size_t size);

/* Writes the guest's string, and then `end`. */
Result output_write_string(Host *host, uint32_t descriptor, uint32_t address, const char *end);

/* These return false if they have stopped the machine. */
bool output_settle_console(Host *host); /* before the guest waits */
bool output_settle_files(Host *host);   /* before anything looks at the disk */
bool output_count_file_bytes(Host *host, uint64_t size);

#endif

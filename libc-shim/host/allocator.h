/* The calls that the checked heap answers; see heap.h. A block that cannot be had is 0. */
#ifndef LIBC_SHIM_HOST_ALLOCATOR_H
#define LIBC_SHIM_HOST_ALLOCATOR_H

#include "libc-shim/host/trap.h"

/* The alignment is a power of two, or 0 for the usual one. */
Result heap_allocate(Host *host, uint32_t size, uint32_t alignment);
Result heap_allocate_zeros(Host *host, uint32_t size);
Result heap_reallocate(Host *host, uint32_t block, uint32_t size);
Result heap_free(Host *host, uint32_t block);
Result heap_free_all(Host *host);
Result heap_block_size(Host *host, uint32_t block);

#endif

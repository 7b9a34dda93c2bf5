/* The checked heap, which serves malloc in programs that have hand-written code, and ARMSim#.
 *
 * The bytes around a block and those of a freed block are marked SHADOW_POISON, and a new block's
 * are SHADOW_UNSET, so the machine finds the mistakes as they are made. */
#ifndef LIBC_SHIM_HOST_HEAP_H
#define LIBC_SHIM_HOST_HEAP_H

#include "libc-shim/host/host.h"

typedef struct HeapBlock {
    uint32_t start, size;
    bool freed;
    uint32_t allocated_at, freed_at; /* the calls in the user's code; 0 if there was none */
} HeapBlock;

/* The block that an address is in, or that an access there was most likely meant for. */
bool heap_find_block(const Host *host, uint32_t address, HeapBlock *block);

/* Whether malloc returned this very address, which is much quicker to tell. */
bool heap_block_starts_at(const Host *host, uint32_t address);

#endif

/* Finds room for the checked heap's chunks, and takes it back.
 *
 * A freed chunk waits in a queue of its size, so that its block stays poisoned for a while. Once
 * much of the heap is waiting, or it is full, a sweep merges all that has been freed. */
#ifndef LIBC_SHIM_HOST_ARENA_H
#define LIBC_SHIM_HOST_ARENA_H

#include "libc-shim/host/chunks.h"

/* Fills in the address and size of a chunk of at least `size` bytes, whose block is aligned as
 * asked. Returns 1, or 0 if there is no room. Its header is the caller's to write. */
Result arena_take(Host *host, uint64_t size, uint32_t alignment, Chunk *chunk);

/* Writes the header of a chunk that has been freed. */
Result arena_give_back(Host *host, const Chunk *chunk);

Result arena_stop_damaged(Host *host);

/* Sets shadow bits, and clears the other of SHADOW_UNSET and SHADOW_POISON. */
void arena_mark(Host *host, uint32_t address, uint32_t size, unsigned set);

#endif

/* How the checked heap is laid out. All of it is in guest memory, so that it goes back in time.
 *
 * The heap is a Ledger and then a row of chunks. A chunk is a header, the program's block and a
 * margin. Library code can overwrite any of this, so nothing read from it is trusted. */
#ifndef LIBC_SHIM_HOST_CHUNKS_H
#define LIBC_SHIM_HOST_CHUNKS_H

#include "libc-shim/host/trap.h"

typedef enum ChunkState {
    CHUNK_LIVE,
    CHUNK_FREED,
    CHUNK_SPARE,   /* room to cut new chunks from */
    CHUNK_FOREIGN, /* the program took it with brk */
} ChunkState;

typedef struct Chunk {
    uint32_t seal;
    uint32_t address;
    uint32_t size; /* of the whole chunk */
    uint32_t state;
    uint32_t block_size;
    uint32_t allocated_at, freed_at;
    uint32_t next; /* in its Queue, or among the spare chunks */
} Chunk;

enum {
    CHUNK_HEADER = sizeof(Chunk),
    CHUNK_ALIGNMENT = 8,
    CHUNK_CLASSES = 128,
};

/* The freed chunks of one size, oldest first. */
typedef struct Queue {
    uint32_t first, last, count;
} Queue;

typedef struct Ledger {
    uint32_t seal;
    uint32_t top, limit; /* the room that chunks are being cut from, which has no header */
    uint32_t end;        /* of the row; room for one more header lies beyond it */
    uint32_t spare;      /* the next spare chunk */
    uint32_t freed;      /* bytes, since the last sweep */
} Ledger;

/* The Queues follow the Ledger, and the chunks follow them. */
enum { LEDGER_SIZE = sizeof(Ledger) + CHUNK_CLASSES * sizeof(Queue) };

static inline uint32_t chunk_block(const Chunk *chunk)
{
    return chunk->address + CHUNK_HEADER;
}

/* Each read is false if nothing valid is there. */
bool ledger_read(const Host *host, Ledger *ledger);
bool chunk_read(const Host *host, uint32_t address, Chunk *chunk);
Queue queue_read(const Host *host, unsigned size_class);

void ledger_write(Host *host, const Ledger *ledger);
void chunk_write(Host *host, const Chunk *chunk);
void queue_write(Host *host, unsigned size_class, Queue queue);

/* Steps to the next chunk in the row, or to the first from a zeroed one. False at the end, with
 * chunk->address at ledger->end, or earlier if the row is damaged. */
bool chunk_next(const Host *host, const Ledger *ledger, Chunk *chunk);

#endif

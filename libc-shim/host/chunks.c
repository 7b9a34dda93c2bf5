#include "libc-shim/host/chunks.h"

#include "libc-shim/host/heap.h"
#include "sim/compiler.h"

#include <string.h>

/* A checksum of the words after the first, which is never that of zeroed memory. */
static uint32_t seal_of(const void *record, size_t size)
{
    uint32_t seal = 0x68656170;
    for (size_t offset = sizeof seal; offset < size; offset += sizeof seal) {
        uint32_t word;
        memcpy(&word, (const char *)record + offset, sizeof word);
        seal = (seal << 7 | seal >> 25) + word * 0x9e3779b1;
    }
    return seal | 1;
}

/* These two are inline so that a record is copied by a few moves, as malloc does it many times. */

ALWAYS_INLINE bool peek(const Host *host, uint32_t address, void *record, uint32_t size)
{
    const Memory *memory = &host->m->memory;
    if (!mem_is_plain(memory, address, size, SHADOW_READ, 0))
        return mem_peek(memory, address, record, size) == size;
    memcpy(record, mem_in_window(memory, address), size);
    return true;
}

/* If the program has unmapped its heap, the next read finds that out. */
ALWAYS_INLINE void poke(Host *host, uint32_t address, const void *record, uint32_t size)
{
    Machine *m = host->m;
    if (!m->hooks.effect &&
        mem_is_plain(&m->memory, address, size, SHADOW_WRITE, SHADOW_HEEDS_WRITES))
        memcpy(mem_in_window(&m->memory, address), record, size);
    else
        guest_apply(
            m, &(Effect){.kind = EFFECT_WRITE, .address = address, .size = size, .bytes = record});
}

bool ledger_read(const Host *host, Ledger *ledger)
{
    return host->heap && peek(host, host->heap, ledger, sizeof *ledger) &&
           ledger->seal == seal_of(ledger, sizeof *ledger) && host->heap < ledger->top &&
           ledger->top <= ledger->limit && ledger->limit <= ledger->end &&
           ledger->end < host->config.heap_end;
}

void ledger_write(Host *host, Ledger ledger)
{
    ledger.seal = seal_of(&ledger, sizeof ledger);
    poke(host, host->heap, &ledger, sizeof ledger);
}

bool chunk_read(const Host *host, uint32_t address, Chunk *chunk)
{
    return address > host->heap && address < host->config.heap_end &&
           peek(host, address, chunk, sizeof *chunk) && chunk->address == address &&
           chunk->seal == seal_of(chunk, sizeof *chunk) && chunk->size >= CHUNK_HEADER &&
           chunk->size <= host->config.heap_end - address &&
           chunk->block_size <= chunk->size - CHUNK_HEADER;
}

void chunk_write(Host *host, Chunk chunk)
{
    chunk.seal = seal_of(&chunk, sizeof chunk);
    poke(host, chunk.address, &chunk, sizeof chunk);
}

static uint32_t queue_address(const Host *host, unsigned size_class)
{
    return host->heap + sizeof(Ledger) + size_class * sizeof(Queue);
}

Queue queue_read(const Host *host, unsigned size_class)
{
    Queue queue = {0};
    peek(host, queue_address(host, size_class), &queue, sizeof queue);
    return queue;
}

void queue_write(Host *host, unsigned size_class, Queue queue)
{
    poke(host, queue_address(host, size_class), &queue, sizeof queue);
}

bool chunk_next(const Host *host, const Ledger *ledger, Chunk *chunk)
{
    uint32_t address = chunk->size ? chunk->address + chunk->size : host->heap + LEDGER_SIZE;
    if (address == ledger->top)
        address = ledger->limit;
    if (address < ledger->end && chunk_read(host, address, chunk))
        return true;
    *chunk = (Chunk){.address = address};
    return false;
}

/* Running past the end of a block is likelier than starting before one, so that counts as nearer.
 */
static uint64_t distance(const Chunk *chunk, uint32_t address)
{
    uint32_t start = chunk_block(chunk), end = start + chunk->block_size;
    return address < start ? UINT64_C(4) * (start - address)
           : address < end ? 0
                           : address - end + 1;
}

bool heap_find_block(const Host *host, uint32_t address, HeapBlock *block)
{
    enum { REACH = 64 << 10 };
    Ledger ledger;
    if (!ledger_read(host, &ledger))
        return false;
    uint64_t nearest = REACH;
    for (Chunk chunk = {0}; chunk_next(host, &ledger, &chunk);) {
        if (chunk.state > CHUNK_FREED || distance(&chunk, address) >= nearest)
            continue;
        nearest = distance(&chunk, address);
        *block = (HeapBlock){chunk_block(&chunk), chunk.block_size, chunk.state == CHUNK_FREED,
                             chunk.allocated_at, chunk.freed_at};
    }
    return nearest < REACH;
}

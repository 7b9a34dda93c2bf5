#include "libc-shim/host/chunks.h"

#include "libc-shim/host/heap.h"
#include "sim/compiler.h"

#include <string.h>

/* Records move a word at a time, because the host stalls on a wide load of narrow stores. All of
 * this is inline, as malloc moves several. */

/* Copies a record, and gives a checksum of the words after the first that is never 0. */
ALWAYS_INLINE uint32_t copy_words(void *to, const void *from, size_t size)
{
    uint32_t sum = 0x68656170;
#pragma GCC unroll 8
    for (size_t offset = 0; offset < size; offset += sizeof sum) {
        uint32_t word;
        memcpy(&word, (const char *)from + offset, sizeof word);
        memcpy((char *)to + offset, &word, sizeof word);
        sum += offset ? rotate_right(word * 0x9e3779b1, offset + offset / 4) : 0;
    }
    return sum | 1;
}

/* Gives the record's checksum, or 0 if it is not all mapped. */
ALWAYS_INLINE uint32_t peek(const Host *host, uint32_t address, void *record, uint32_t size)
{
    const Memory *memory = &host->m->memory;
    if (LIKELY(mem_is_plain(memory, address, size, SHADOW_READ, 0)))
        return copy_words(record, mem_in_window(memory, address), size);
    Chunk largest;
    return mem_peek(memory, address, &largest, size) == size ? copy_words(record, &largest, size)
                                                             : 0;
}

/* If the program has unmapped its heap, the next read finds that out. */
ALWAYS_INLINE void poke(Host *host, uint32_t address, const void *record, uint32_t size,
                        bool sealed)
{
    Machine *m = host->m;
    Chunk largest;
    bool plain = !m->hooks.effect &&
                 mem_is_plain(&m->memory, address, size, SHADOW_WRITE, SHADOW_HEEDS_WRITES);
    void *to = plain ? (void *)mem_in_window(&m->memory, address) : &largest;
    uint32_t seal = copy_words(to, record, size);
    if (sealed)
        memcpy(to, &seal, sizeof seal);
    if (!plain)
        guest_apply(m,
                    &(Effect){.kind = EFFECT_WRITE, .address = address, .size = size, .bytes = to});
}

bool ledger_read(const Host *host, Ledger *ledger)
{
    uint32_t seal = host->heap ? peek(host, host->heap, ledger, sizeof *ledger) : 0;
    return seal && ledger->seal == seal && host->heap < ledger->top &&
           ledger->top <= ledger->limit && ledger->limit <= ledger->end &&
           ledger->end < host->config.heap_end;
}

void ledger_write(Host *host, const Ledger *ledger)
{
    poke(host, host->heap, ledger, sizeof *ledger, true);
}

bool chunk_read(const Host *host, uint32_t address, Chunk *chunk)
{
    if (address <= host->heap || address >= host->config.heap_end)
        return false;
    uint32_t seal = peek(host, address, chunk, sizeof *chunk);
    return seal && chunk->seal == seal && chunk->address == address &&
           chunk->size >= CHUNK_HEADER && chunk->size <= host->config.heap_end - address &&
           chunk->block_size <= chunk->size - CHUNK_HEADER;
}

void chunk_write(Host *host, const Chunk *chunk)
{
    poke(host, chunk->address, chunk, sizeof *chunk, true);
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
    poke(host, queue_address(host, size_class), &queue, sizeof queue, false);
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

bool heap_block_starts_at(const Host *host, uint32_t address)
{
    Chunk chunk;
    return host->heap && chunk_read(host, address - CHUNK_HEADER, &chunk) &&
           chunk.state <= CHUNK_FREED;
}

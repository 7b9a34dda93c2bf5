#include "libc-shim/host/arena.h"

#include "libc-shim/host/break.h"

enum {
    GROWTH = 16 << 10,
    QUEUED_BYTES = 256 << 10, /* of each size wait before any is used again */
    LARGEST_QUEUED = 1 << 20,
    SWEEP_THRESHOLD = 16 << 20,
    NO_CLASS = CHUNK_CLASSES,
};

static uint64_t round_up(uint64_t value, uint32_t step)
{
    return (value + step - 1) & ~(uint64_t)(step - 1);
}

/* Sizes go up by 8 as far as 128, and then by eight steps to each doubling. */
static unsigned size_class(uint64_t *size)
{
    if (*size > LARGEST_QUEUED) {
        *size = round_up(*size, CHUNK_ALIGNMENT);
        return NO_CLASS;
    }
    unsigned shift = MAX(g_bit_storage(*size - 1), 7) - 4;
    *size = round_up(*size, 1u << shift);
    return (shift - 3) * 8 + (unsigned)(*size >> shift) - 1;
}

void arena_mark(Host *host, uint32_t address, uint32_t size, unsigned set)
{
    host->work += size / (4 * BYTES_PER_COST);
    guest_apply(host->m, &(Effect){.kind = EFFECT_MARK,
                                   .address = address,
                                   .size = size,
                                   .set = set,
                                   .clear = (SHADOW_UNSET | SHADOW_POISON) & ~set});
}

Result arena_stop_damaged(Host *host)
{
    return host_stop(host, STOP_ABORT, "look for a write outside a block, or to one that was freed",
                     "malloc's records have been overwritten");
}

static bool create_ledger(Host *host, Ledger *ledger)
{
    uint64_t start = round_up(break_get(host), CHUNK_ALIGNMENT), end = start + LEDGER_SIZE;
    if (break_set(host, start) < 0 || break_set(host, end + CHUNK_HEADER) < 0)
        return false;
    host->heap = (uint32_t)start;
    *ledger = (Ledger){.top = end, .limit = end, .end = end};
    arena_mark(host, host->heap, LEDGER_SIZE + CHUNK_HEADER, SHADOW_POISON);
    return true;
}

static void write_filler(Host *host, uint32_t start, uint32_t end, ChunkState state, uint32_t next)
{
    if (end > start)
        chunk_write(host,
                    &(Chunk){.address = start, .size = end - start, .state = state, .next = next});
}

/* What is left of the old room stays unused until a sweep. */
static void move_room(Host *host, Ledger *ledger, uint32_t top, uint32_t limit)
{
    write_filler(host, ledger->top, ledger->limit, CHUNK_SPARE, 0);
    ledger->top = top;
    ledger->limit = limit;
}

/* Whatever is cut from the room, what is left on each side can hold a header. */
static bool cut(Host *host, Ledger *ledger, uint64_t size, uint32_t alignment, Chunk *chunk)
{
    uint64_t start = ledger->top;
    if ((start + CHUNK_HEADER) % alignment)
        start = round_up(start + 2 * CHUNK_HEADER, alignment) - CHUNK_HEADER;
    if (start + size + CHUNK_HEADER > ledger->limit)
        return false;
    write_filler(host, ledger->top, start, CHUNK_SPARE, 0);
    *chunk = (Chunk){.address = start, .size = size};
    ledger->top = start + size;
    return true;
}

static bool grow(Host *host, Ledger *ledger, uint64_t size)
{
    uint32_t old_break = break_get(host);
    bool adjoins = old_break == ledger->end + CHUNK_HEADER;
    bool extends = adjoins && ledger->limit == ledger->end;
    uint64_t start = adjoins ? ledger->end : round_up(old_break, CHUNK_ALIGNMENT);
    uint64_t end = (extends ? ledger->top : start) + size + CHUNK_HEADER;
    if (old_break < ledger->end + CHUNK_HEADER || end <= start)
        return false;
    if (break_set(host, end + GROWTH + CHUNK_HEADER) == 0)
        end += GROWTH;
    else if (break_set(host, end + CHUNK_HEADER) < 0)
        return false;
    write_filler(host, ledger->end, start, CHUNK_FOREIGN, 0);
    if (!extends)
        move_room(host, ledger, start, end);
    ledger->limit = ledger->end = end;
    uint32_t beyond = MIN(end - start, GROWTH + CHUNK_HEADER);
    arena_mark(host, end - beyond, beyond + CHUNK_HEADER, SHADOW_POISON);
    return true;
}

/* Merges each run of chunks that are not in use into one spare chunk, and lists those from the
 * lowest up, so that the one which growing the heap can extend is tried last. */
static bool sweep(Host *host, Ledger *ledger)
{
    move_room(host, ledger, ledger->end, ledger->end);
    for (unsigned i = 0; i < CHUNK_CLASSES; i++)
        queue_write(host, i, (Queue){0});
    ledger->spare = ledger->freed = 0;
    uint32_t start = 0, end = 0; /* of the latest run */
    Chunk chunk = {0};
    while (chunk_next(host, ledger, &chunk)) {
        host->work += COST_TRAP;
        if (chunk.state != CHUNK_FREED && chunk.state != CHUNK_SPARE)
            continue;
        if (chunk.address != end) {
            write_filler(host, start, end, CHUNK_SPARE, chunk.address);
            start = chunk.address;
        }
        end = chunk.address + chunk.size;
        ledger->spare = ledger->spare ? ledger->spare : start;
    }
    write_filler(host, start, end, CHUNK_SPARE, 0);
    return chunk.address == ledger->end;
}

static Result cut_from_spares(Host *host, Ledger *ledger, uint64_t size, uint32_t alignment,
                              Chunk *chunk)
{
    while (!cut(host, ledger, size, alignment, chunk)) {
        Chunk spare;
        if (!ledger->spare)
            return 0;
        if (!chunk_read(host, ledger->spare, &spare) || spare.state != CHUNK_SPARE ||
            (spare.next && spare.next <= spare.address))
            return arena_stop_damaged(host);
        host->work += COST_TRAP;
        move_room(host, ledger, spare.address, spare.address + spare.size);
        ledger->spare = spare.next;
    }
    return 1;
}

/* Takes the oldest chunk of a class, if more than `keep` bytes of them are waiting. */
static Result dequeue(Host *host, Ledger *ledger, unsigned rank, uint64_t size, uint32_t keep,
                      Chunk *chunk)
{
    Queue queue = rank == NO_CLASS ? (Queue){0} : queue_read(host, rank);
    if (!queue.count || (queue.count - 1) * size < keep)
        return 0;
    if (!chunk_read(host, queue.first, chunk) || chunk->state != CHUNK_FREED || chunk->size != size)
        return arena_stop_damaged(host);
    queue_write(host, rank, (Queue){chunk->next, queue.last, queue.count - 1});
    ledger->freed -= chunk->size;
    return 1;
}

static Result find_room(Host *host, Ledger *ledger, uint64_t size, uint32_t alignment, Chunk *chunk)
{
    unsigned rank = size_class(&size);
    if (alignment > CHUNK_ALIGNMENT)
        rank = NO_CLASS;
    uint64_t padded = alignment > CHUNK_ALIGNMENT ? size + alignment + CHUNK_HEADER : size;
    Result found = dequeue(host, ledger, rank, size, QUEUED_BYTES, chunk);
    if (!found)
        found = cut_from_spares(host, ledger, size, alignment, chunk);
    if (found)
        return found;

    bool worth_sweeping = ledger->freed > MAX(SWEEP_THRESHOLD, (ledger->end - host->heap) / 2);
    if (!worth_sweeping && grow(host, ledger, padded))
        return cut(host, ledger, size, alignment, chunk);
    if ((found = dequeue(host, ledger, rank, size, 0, chunk)))
        return found;
    if (!sweep(host, ledger))
        return arena_stop_damaged(host);
    if ((found = cut_from_spares(host, ledger, size, alignment, chunk)))
        return found;
    return grow(host, ledger, padded) && cut(host, ledger, size, alignment, chunk);
}

Result arena_take(Host *host, uint64_t size, uint32_t alignment, Chunk *chunk)
{
    Ledger ledger;
    if (size >= host->config.heap_end - host->config.heap_start ||
        (!ledger_read(host, &ledger) && !create_ledger(host, &ledger)))
        return 0;
    Result found = find_room(host, &ledger, size, MAX(alignment, CHUNK_ALIGNMENT), chunk);
    if (found != STOPPED)
        ledger_write(host, &ledger);
    return found;
}

Result arena_give_back(Host *host, const Chunk *chunk)
{
    Ledger ledger;
    uint64_t size = chunk->size;
    unsigned rank = size_class(&size);
    Queue queue = rank == NO_CLASS ? (Queue){0} : queue_read(host, rank);
    Chunk last;
    if (!ledger_read(host, &ledger) || (queue.count && !chunk_read(host, queue.last, &last)))
        return arena_stop_damaged(host);
    if (queue.count) {
        last.next = chunk->address;
        chunk_write(host, &last);
    }
    if (rank != NO_CLASS)
        queue_write(
            host, rank,
            (Queue){queue.count ? queue.first : chunk->address, chunk->address, queue.count + 1});
    chunk_write(host, chunk);
    ledger.freed += chunk->size;
    ledger_write(host, &ledger);
    return 0;
}

#include "libc-shim/host/allocator.h"

#include "libc-shim/host/arena.h"
#include "sim/checks/checks.h"

enum {
    MARGIN = 8,         /* at least this much follows a block, so a small overrun harms nothing */
    MARKED = 1 << 20,   /* only so much of a block is marked: the rest may never be touched */
    ALWAYS_MOVED = 256, /* realloc moves a block this small, to catch uses of the old address */
    COST_ALLOCATION = 30,
};

/* The innermost call that the user's own code made. */
static uint32_t users_call(const Machine *m)
{
    enum { LIBRARY_DEPTH = 64 };
    const Frame *frame = check_library_call(m);
    if (frame)
        return frame_call(frame);
    if (code_is_users(&m->config.code, m->cpu.r[REG_PC]))
        return m->cpu.r[REG_PC];
    frame = m->calls.top;
    for (int i = 0; i < LIBRARY_DEPTH && frame > m->calls.frames; i++, frame--)
        if (code_is_users(&m->config.code, frame_call(frame)))
            return frame_call(frame);
    return 0;
}

static void fill_with_zeros(Host *host, uint32_t address, uint32_t size)
{
    static const uint8_t zeros[MEM_PAGE_SIZE];
    host->work += size / (4 * BYTES_PER_COST);
    guest_apply(host->m, &(Effect){.kind = size <= sizeof zeros ? EFFECT_WRITE : EFFECT_MAP,
                                   .address = address,
                                   .size = size,
                                   .bytes = size <= sizeof zeros ? zeros : NULL,
                                   .permissions = PERMIT_READ | PERMIT_WRITE,
                                   .region_kind = REGION_HEAP});
}

static void poison_margin(Host *host, const Chunk *chunk)
{
    uint32_t end = chunk_block(chunk) + chunk->block_size;
    arena_mark(host, end, MIN(chunk->address + chunk->size - end, MARKED), SHADOW_POISON);
}

/* `capacity` is what the block may grow to where it is. */
static Result allocate(Host *host, uint32_t size, uint64_t capacity, uint32_t alignment, bool zeros)
{
    Chunk chunk;
    host->work += COST_ALLOCATION;
    Result found = arena_take(host, CHUNK_HEADER + capacity + MARGIN, alignment, &chunk);
    if (found <= 0)
        return found;
    chunk = (Chunk){.address = chunk.address,
                    .size = chunk.size,
                    .state = CHUNK_LIVE,
                    .block_size = size,
                    .allocated_at = users_call(host->m)};
    chunk_write(host, &chunk);
    if (chunk.size <= MEM_PAGE_SIZE) {
        arena_mark(host, chunk.address, chunk.size, SHADOW_POISON);
    } else {
        arena_mark(host, chunk.address, CHUNK_HEADER, SHADOW_POISON);
        poison_margin(host, &chunk);
    }
    /* Mapping afresh also clears old marks, without touching pages that have none. */
    if (zeros || size > MARKED)
        fill_with_zeros(host, chunk_block(&chunk), size);
    if (!zeros || size <= MEM_PAGE_SIZE)
        arena_mark(host, chunk_block(&chunk), MIN(size, MARKED), zeros ? 0 : SHADOW_UNSET);
    return chunk_block(&chunk);
}

Result heap_allocate(Host *host, uint32_t size, uint32_t alignment)
{
    return alignment & (alignment - 1) ? 0 : allocate(host, size, size, alignment, false);
}

Result heap_allocate_zeros(Host *host, uint32_t size)
{
    return allocate(host, size, size, 0, true);
}

static bool is_live(const Host *host, uint32_t block, Chunk *chunk)
{
    return chunk_read(host, block - CHUNK_HEADER, chunk) && chunk->state == CHUNK_LIVE;
}

static bool is_damaged(const Host *host, uint32_t block)
{
    Ledger ledger;
    Chunk chunk = {0};
    if (!ledger_read(host, &ledger))
        return false;
    while (chunk_next(host, &ledger, &chunk))
        continue;
    return chunk.address < ledger.end && chunk.address < block && block < ledger.end;
}

/* If the program is to go on, the call does nothing. */
static Result refuse(Host *host, const char *function, uint32_t block)
{
    Chunk chunk;
    bool twice = chunk_read(host, block - CHUNK_HEADER, &chunk) && chunk.state == CHUNK_FREED;
    Stop finding = {.reason = STOP_HEAP_BAD_FREE, .address = block};
    g_snprintf(finding.text, sizeof finding.text, "%s was given 0x%08x, which %s", function, block,
               twice ? "has already been freed" : "is not an address that malloc returned");
    g_strlcpy(finding.hint,
              twice ? "free each block once, and do not use it afterwards"
                    : "keep the address that malloc returned, unchanged, and pass that in r0",
              sizeof finding.hint);
    if (host_serves_hand(host) && check_report(host->m, finding))
        return 0;
    if (!twice && is_damaged(host, block))
        return arena_stop_damaged(host);
    if (host_serves_hand(host))
        return STOPPED;
    /* No check judges compiled code, which gets what a real library would give it. */
    return host_stop(host, STOP_ABORT, finding.hint, "%s", finding.text);
}

static Result release(Host *host, Chunk *chunk)
{
    host->work += COST_ALLOCATION;
    chunk->state = CHUNK_FREED;
    chunk->freed_at = users_call(host->m);
    if (arena_give_back(host, chunk) == STOPPED)
        return STOPPED;
    arena_mark(host, chunk_block(chunk), MIN(chunk->block_size, MARKED), SHADOW_POISON);
    return 0;
}

Result heap_free(Host *host, uint32_t block)
{
    Chunk chunk;
    if (!block)
        return 0;
    return is_live(host, block, &chunk) ? release(host, &chunk) : refuse(host, "free", block);
}

Result heap_free_all(Host *host)
{
    Ledger ledger;
    if (!ledger_read(host, &ledger))
        return 0;
    for (Chunk chunk = {0}; chunk_next(host, &ledger, &chunk); host->work += COST_TRAP)
        if (chunk.state == CHUNK_LIVE && release(host, &chunk) == STOPPED)
            return STOPPED;
    return 0;
}

/* Bytes that had no value have none in their copy either. */
static void copy_unset_marks(Host *host, uint32_t to, uint32_t from, uint32_t size)
{
    ShadowSummary shadow = mem_shadow(&host->m->memory, from, size);
    host->work += COST_TRAP;
    if (!(shadow.any & SHADOW_UNSET))
        return;
    if (shadow.all & SHADOW_UNSET) {
        arena_mark(host, to, size, SHADOW_UNSET);
        return;
    }
    copy_unset_marks(host, to, from, size / 2);
    copy_unset_marks(host, to + size / 2, from + size / 2, size - size / 2);
}

static bool copy_block(Host *host, uint32_t to, uint32_t from, uint32_t size)
{
    for (uint32_t done = 0; done < size;) {
        uint8_t piece[MEM_PAGE_SIZE];
        uint32_t count = MIN(size - done, sizeof piece);
        if (!guest_read(host->m, from + done, piece, count) ||
            host_store(host, to + done, piece, count) == STOPPED)
            return false;
        copy_unset_marks(host, to + done, from + done, count);
        done += count;
    }
    return true;
}

static Result grow_in_place(Host *host, Chunk chunk, uint32_t size)
{
    uint32_t old_size = chunk.block_size;
    chunk.block_size = size;
    chunk.allocated_at = users_call(host->m);
    chunk_write(host, &chunk);
    arena_mark(host, chunk_block(&chunk) + old_size, size - old_size, SHADOW_UNSET);
    uint32_t end = chunk_block(&chunk) + size;
    arena_mark(host, end, MIN(chunk.address + chunk.size - end, CHUNK_HEADER), SHADOW_POISON);
    return chunk_block(&chunk);
}

Result heap_reallocate(Host *host, uint32_t block, uint32_t size)
{
    Chunk chunk;
    if (!block)
        return heap_allocate(host, size, 0);
    if (!is_live(host, block, &chunk))
        return refuse(host, "realloc", block);
    if (!size)
        return release(host, &chunk);
    if (size > ALWAYS_MOVED && size >= chunk.block_size &&
        (uint64_t)CHUNK_HEADER + size + MARGIN <= chunk.size)
        return grow_in_place(host, chunk, size);

    /* Room to spare keeps a block that grows a little at a time from being copied every time. */
    Result moved = allocate(host, size, (uint64_t)size + size / 8, 0, false);
    if (!moved)
        moved = heap_allocate(host, size, 0);
    if (moved <= 0)
        return moved;
    if (!copy_block(host, moved, block, MIN(size, chunk.block_size)))
        return STOPPED;
    return release(host, &chunk) == STOPPED ? STOPPED : moved;
}

Result heap_block_size(Host *host, uint32_t block)
{
    Chunk chunk;
    return is_live(host, block, &chunk) ? chunk.block_size : 0;
}

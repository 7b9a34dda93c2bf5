#include "sim/fast/cache.h"

#include "sim/bounds.h"
#include "sim/fast/block.h"

#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

enum {
    /* Stepping is cheaper than translating for code that runs only a few times. */
    HOT = 16,
    /* And a trace costs about as much to translate as this many runs of a scout do. */
    SCOUT_RUNS = 150,
    EAGER_SCOUT_RUNS = 2,
    FIRST_ENTRY_COUNT = 512,
    /* The budget is looked at only between blocks, so one block may overrun it. Leaving at the
     * next then counts the instructions that come before its first slot, which may be all. */
    HELD_BACK = MAX_BLOCK_INSTRUCTIONS + LONGEST_GROUP + MAX_BLOCK_ITEMS + 1,
    ARENA_SIZE = SLOT_CAPACITY * (sizeof(Slot) + sizeof(SlotInfo)),
};

/* Handlers return now and then, so that the host's stack stays small where the compiler has not
 * turned their calls into jumps. */
#if defined(__OPTIMIZE__) && !defined(ARMLET_UNSPECIALISED)
enum { LONGEST_RUN = 1 << 14 };
#else
enum { LONGEST_RUN = 1 << 9 };
#endif

void cache_destroy(Machine *m)
{
    Cache *cache = m->cache;
    if (!cache)
        return;
    if (cache->slots)
        munmap(cache->slots, ARENA_SIZE);
    free(cache->entries);
    free(cache->breakpoints);
    free(cache);
    m->cache = NULL;
}

static bool resize_entries(Cache *cache, uint32_t count)
{
    Entry *old = cache->entries, *entries = calloc(count, sizeof *entries);
    if (!entries)
        return false;
    uint32_t old_count = old ? cache->entry_mask + 1 : 0;
    cache->entries = entries;
    cache->entry_mask = count - 1;
    for (uint32_t i = 0; i < old_count; i++)
        if (old[i].slot)
            *find_entry(cache, old[i].address) = old[i];
    free(old);
    return true;
}

static bool create(Machine *m)
{
    Cache *cache = m->cache = calloc(1, sizeof *cache);
    if (!cache)
        return false;
    void *arena = mmap(NULL, ARENA_SIZE, PROT_READ | PROT_WRITE,
                       MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (arena != MAP_FAILED) {
        cache->slots = arena;
        cache->infos = (SlotInfo *)(cache->slots + SLOT_CAPACITY);
    }
    if (cache->slots && resize_entries(cache, FIRST_ENTRY_COUNT))
        return true;
    cache_destroy(m);
    return false;
}

void cache_flush(Machine *m)
{
    Cache *cache = m->cache;
    if (!cache || cache->slot_count == 0)
        return;
    memset(cache->entries, 0, (cache->entry_mask + 1) * sizeof *cache->entries);
    memset(cache->heat, 0, sizeof cache->heat);
    cache->entry_count = cache->slot_count = cache->turned_away = 0;
    for (Frame *frame = m->calls.frames; frame <= m->calls.top; frame++)
        frame->resume = NULL;
}

/* GDB takes every breakpoint out at each stop and puts it back, which changes nothing here. */
static bool follow_breakpoints(Machine *m)
{
    Cache *cache = m->cache;
    size_t count = m->points.breakpoint_count, size = count * sizeof(uint32_t);
    if (count != cache->breakpoint_count ||
        (cache->breakpoints && size &&
         memcmp(cache->breakpoints, m->points.breakpoints, size) != 0)) {
        uint32_t *copy = realloc(cache->breakpoints, size + 1);
        if (!copy)
            return false;
        cache->breakpoints = size ? memcpy(copy, m->points.breakpoints, size) : copy;
        cache->breakpoint_count = count;
        cache_flush(m);
    }
    m->points.changed = false;
    return true;
}

void restart_scout(const Machine *m, const Entry *entry)
{
    writable_slot(m, entry->slot)->imm =
        m->config.engine == ENGINE_EAGER ? EAGER_SCOUT_RUNS : SCOUT_RUNS;
}

/* Makes a scout, or a trace in place of one. */
static const Slot *translate(Machine *m, uint32_t address)
{
    Cache *cache = m->cache;
    if (!is_code(m, address))
        return NULL;
    if (cache->slot_count + MAX_BLOCK_SLOTS > SLOT_CAPACITY) {
        /* A loop too long for the cache would otherwise be translated afresh at every pass. */
        if (++cache->turned_away < SLOT_CAPACITY)
            return NULL;
        cache_flush(m);
    }
    if (cache->entry_count > cache->entry_mask / 4 &&
        !resize_entries(cache, (cache->entry_mask + 1) * 4))
        return NULL;

    Block block;
    Entry *entry = find_entry(cache, address);
    block.scout = !entry->slot;
    block_gather(m, address, &block);
    block_reuse_frame_slots(&block);
    block_simplify(&block);
    block_fuse_comparisons(&block);
    /* Entered first, so that a loop finds its own beginning. */
    *entry = (Entry){&cache->slots[cache->slot_count], address, block.hand, block.scout};
    block_emit(m, &block);
    if (block.scout) {
        cache->entry_count++;
        restart_scout(m, entry);
    }
    return entry->slot;
}

static const Slot *find_block(Machine *m)
{
    const CheckState *checks = &m->progress.checks;
    if (checks->link_set || m->cpu.it || checks->ran_off)
        return NULL;
    uint32_t address = m->cpu.r[REG_PC] | m->cpu.thumb;
    const Entry *entry = find_entry(m->cache, address);
    uint8_t *heat = &m->cache->heat[address / 2 % HEAT_COUNTERS];
    if (entry->slot ? !entry->scout || entry->slot->imm
                    : m->config.engine != ENGINE_EAGER && ++*heat < HOT)
        return entry->slot;
    *heat = 0;
    return translate(m, address);
}

static bool is_ready(Machine *m)
{
    if (m->config.engine == ENGINE_STEP_ONLY)
        return false;
    if (!m->cache && !create(m)) {
        m->config.engine = ENGINE_STEP_ONLY; /* asking again at every step would crawl */
        return false;
    }
    return !m->points.changed || follow_breakpoints(m);
}

static void enter(Machine *m, Handler *handler, const Slot *slot, int64_t budget)
{
    Cache *cache = m->cache;
    cache->deadline = m->progress.instructions + budget;
    cache->paused = NULL;
    budget = handler(m, slot, budget, m->memory.window_data, m->memory.window_shadow, 0, 0, 0, 0);
    m->progress.instructions = cache->deadline - budget;
}

void cache_run(Machine *m, uint64_t budget, uint64_t enough)
{
    if (budget <= HELD_BACK || !is_ready(m))
        return;
    uint64_t start = m->progress.instructions, used = 0;
    uint64_t usable = least(budget - HELD_BACK, enough);
    for (const Slot *slot = find_block(m); slot;) {
        enter(m, slot->run, slot, (int64_t)least(usable - used, LONGEST_RUN));
        used = m->progress.instructions - start;
        slot = m->cache->paused;
        if (slot && (used >= usable || slot->run == link_branch || slot->run == count_run)) {
            enter(m, leave, slot, 0);
            slot = used < usable ? find_block(m) : NULL;
        }
    }
}

#include "libc-shim/host/break.h"

#include <errno.h>

/* Where the heap's mapping ends. That is heap_end only if the loader mapped all of it. */
static uint32_t mapped_end(const Host *host)
{
    uint32_t end = host->config.heap_start;
    for (const Region *region; end < host->config.heap_end; end = region->last + 1) {
        region = mem_region(&host->m->memory, end);
        if (!region || region->kind != REGION_HEAP)
            break;
    }
    return end;
}

uint32_t break_get(const Host *host)
{
    uint32_t end = mapped_end(host);
    return end < host->config.heap_end ? end : host->config.heap_start;
}

static bool is_vacant(const Memory *memory, uint32_t start, uint32_t end)
{
    for (size_t i = 0; i < memory->region_count; i++)
        if (memory->regions[i].start < end && memory->regions[i].last >= start)
            return false;
    return true;
}

Result break_set(Host *host, uint64_t address)
{
    if (address < host->config.heap_start)
        return -ENOMEM;
    uint32_t end = mapped_end(host), wanted = (uint32_t)address;
    if (address >= host->config.heap_end ||
        (wanted > end && !is_vacant(&host->m->memory, end, wanted))) {
        host->heap_was_full = true;
        return -ENOMEM;
    }
    if (wanted == end)
        return 0;
    Effect effect = {.kind = wanted > end ? EFFECT_MAP : EFFECT_UNMAP,
                     .address = MIN(end, wanted),
                     .size = MAX(end, wanted) - MIN(end, wanted),
                     .permissions = PERMIT_READ | PERMIT_WRITE,
                     .region_kind = REGION_HEAP};
    host->work += COST_CONVERSION + effect.size / MEM_PAGE_SIZE;
    return guest_apply(host->m, &effect) ? 0 : STOPPED;
}

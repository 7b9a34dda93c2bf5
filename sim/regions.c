/* The list of what is mapped where. */
#include "sim/pages.h"
#include "sim/search.h"

#include <stdlib.h>
#include <string.h>

static bool ends_before(const void *region, const void *address)
{
    return ((const Region *)region)->last < *(const uint32_t *)address;
}

size_t regions_first_from(const Memory *mem, uint32_t address)
{
    return count_before(&address, mem->regions, mem->region_count, sizeof *mem->regions,
                        ends_before);
}

const Region *mem_region(const Memory *mem, uint32_t address)
{
    size_t i = regions_first_from(mem, address);
    return i < mem->region_count && mem->regions[i].start <= address ? &mem->regions[i] : NULL;
}

uint32_t mem_extent(const Memory *mem, uint32_t address, uint32_t size, unsigned permissions)
{
    uint64_t reached = address, end = reached + size;
    for (size_t i = regions_first_from(mem, address); i < mem->region_count && reached < end; i++) {
        const Region *region = &mem->regions[i];
        if (region->start > reached || (region->permissions & permissions) != permissions)
            break;
        reached = (uint64_t)region->last + 1;
    }
    return (uint32_t)((reached < end ? reached : end) - address);
}

static bool alike(const Region *a, const Region *b)
{
    return a->permissions == b->permissions && a->kind == b->kind;
}

static void append(Region *list, size_t *count, Region region)
{
    Region *previous = *count ? &list[*count - 1] : NULL;
    if (previous && previous->last + 1 == region.start && alike(previous, &region))
        previous->last = region.last;
    else
        list[(*count)++] = region;
}

/* Decoded code relies on its branches' targets being code, even those that it has not reached. */
static void doubt_code_in(Memory *mem, uint32_t start, uint32_t last)
{
    for (size_t i = regions_first_from(mem, start);
         i < mem->region_count && mem->regions[i].start <= last; i++)
        if (mem->regions[i].permissions & PERMIT_EXECUTE)
            mem->decoded_changed = true;
}

/* Replaces whatever lies in the range of `change` with it, or with a hole. */
static bool replace(Memory *mem, Region change, bool hole)
{
    Region *list = realloc(mem->regions, (mem->region_count + 2) * sizeof *list);
    if (!list)
        return false;
    mem->regions = list;
    doubt_code_in(mem, change.start, change.last);

    /* The regions that overlap or touch it give way to at most three. */
    size_t first = regions_first_from(mem, change.start ? change.start - 1 : 0), end = first;
    while (end < mem->region_count && list[end].start <= (uint64_t)change.last + 1)
        end++;
    Region parts[3];
    size_t count = 0;
    if (first < end && list[first].start < change.start) {
        Region below = list[first];
        below.last = change.start - 1;
        append(parts, &count, below);
    }
    if (!hole)
        append(parts, &count, change);
    if (first < end && list[end - 1].last > change.last) {
        Region above = list[end - 1];
        above.start = change.last + 1;
        append(parts, &count, above);
    }
    memmove(list + first + count, list + end, (mem->region_count - end) * sizeof *list);
    memcpy(list + first, parts, count * sizeof *list);
    mem->region_count += count - (end - first);
    pages_refresh_permissions(mem, change.start, change.last);
    return true;
}

static bool remap(Memory *mem, uint32_t start, uint32_t size, Region change, bool hole)
{
    if (size == 0)
        return true;
    change.start = start;
    change.last = start + (size - 1);
    if (change.last < start)
        return false;
    pages_clear(mem, start, change.last);
    return replace(mem, change, hole);
}

bool mem_map(Memory *mem, uint32_t start, uint32_t size, unsigned permissions, RegionKind kind)
{
    return remap(mem, start, size, (Region){.permissions = permissions, .kind = kind}, false);
}

bool mem_unmap(Memory *mem, uint32_t start, uint32_t size)
{
    return remap(mem, start, size, (Region){0}, true);
}

bool mem_protect(Memory *mem, uint32_t start, uint32_t size, unsigned permissions)
{
    if (mem_extent(mem, start, size, 0) < size)
        return false;
    while (size > 0) {
        Region part = *mem_region(mem, start);
        if (part.last - start >= size)
            part.last = start + (size - 1);
        part.start = start;
        part.permissions = permissions;
        if (!replace(mem, part, false))
            return false;
        size -= part.last - start + 1;
        start = part.last + 1;
    }
    return true;
}

static bool has_region(const Memory *mem, const Region *wanted)
{
    const Region *found = mem_region(mem, wanted->start);
    return found && found->last >= wanted->last && alike(found, wanted);
}

bool mem_restore_regions(Memory *mem, const Region *regions, size_t count)
{
    Region *list = malloc((count + 1) * sizeof *list);
    if (!list)
        return false;
    memcpy(list, regions, count * sizeof *list);
    Memory before = {.regions = mem->regions, .region_count = mem->region_count};
    mem->regions = list;
    mem->region_count = count;
    for (size_t i = 0; i < before.region_count; i++) {
        const Region *old = &before.regions[i];
        if (has_region(mem, old))
            continue;
        pages_refresh_permissions(mem, old->start, old->last);
        if (old->permissions & PERMIT_EXECUTE)
            mem->decoded_changed = true;
    }
    for (size_t i = 0; i < count; i++)
        if (!has_region(&before, &list[i]))
            pages_refresh_permissions(mem, list[i].start, list[i].last);
    free(before.regions);
    return true;
}

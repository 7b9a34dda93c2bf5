#include "sim/code_map.h"

#include "sim/search.h"

static bool range_ends_by(const void *range, const void *address)
{
    return ((const CodeRange *)range)->end <= *(const uint32_t *)address;
}

static bool routine_ends_by(const void *routine, const void *address)
{
    return ((const Routine *)routine)->end <= *(const uint32_t *)address;
}

ALWAYS_INLINE size_t first_range_from(const CodeMap *map, uint32_t address)
{
    return count_before(&address, map->ranges, map->range_count, sizeof(CodeRange), range_ends_by);
}

const CodeRange *code_range(const CodeMap *map, uint32_t address)
{
    address &= ~1u;
    size_t i = first_range_from(map, address);
    return i < map->range_count && map->ranges[i].start <= address ? &map->ranges[i] : NULL;
}

CodeRange code_gap(const CodeMap *map, uint32_t address)
{
    size_t i = first_range_from(map, address & ~1u);
    return (CodeRange){.start = i ? map->ranges[i - 1].end : 0,
                       .end = i < map->range_count ? map->ranges[i].start : UINT32_MAX,
                       .kind = CODE_LIBRARY};
}

const Routine *code_routine(const CodeMap *map, uint32_t address)
{
    address &= ~1u;
    size_t i =
        count_before(&address, map->routines, map->routine_count, sizeof(Routine), routine_ends_by);
    return i < map->routine_count && map->routines[i].start <= address ? &map->routines[i] : NULL;
}

CodeKind code_kind(const CodeMap *map, uint32_t address)
{
    const CodeRange *range = code_range(map, address);
    return range ? range->kind : CODE_LIBRARY;
}

unsigned code_traits(const CodeMap *map, uint32_t address)
{
    const CodeRange *range = map->traits ? code_range(map, address) : NULL;
    if (!range || range->kind != CODE_HAND)
        return 0;
    return map->traits[range->first_trait + address / 2 - range->start / 2];
}

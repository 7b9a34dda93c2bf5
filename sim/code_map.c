#include "sim/code_map.h"

#include <stdlib.h>

static int compare_to_span(uint32_t address, uint32_t start, uint32_t end)
{
    address &= ~1u;
    return address < start ? -1 : address >= end;
}

static int compare_to_range(const void *address, const void *element)
{
    const CodeRange *range = element;
    return compare_to_span(*(const uint32_t *)address, range->start, range->end);
}

static int compare_to_routine(const void *address, const void *element)
{
    const Routine *routine = element;
    return compare_to_span(*(const uint32_t *)address, routine->start, routine->end);
}

const CodeRange *code_range(const CodeMap *map, uint32_t address)
{
    if (map->range_count == 0)
        return NULL;
    return bsearch(&address, map->ranges, map->range_count, sizeof(CodeRange), compare_to_range);
}

const Routine *code_routine(const CodeMap *map, uint32_t address)
{
    if (map->routine_count == 0)
        return NULL;
    return bsearch(&address, map->routines, map->routine_count, sizeof(Routine),
                   compare_to_routine);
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

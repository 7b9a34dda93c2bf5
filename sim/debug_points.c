#include "sim/debug_points.h"

#include "sim/machine.h"
#include "sim/search.h"

#include <stdlib.h>
#include <string.h>

enum { MAX_WATCHED_BYTES = 64 << 20 };

static bool is_lower(const void *breakpoint, const void *address)
{
    return *(const uint32_t *)breakpoint < *(const uint32_t *)address;
}

static size_t breakpoint_index(const DebugPoints *points, uint32_t address)
{
    return count_before(&address, points->breakpoints, points->breakpoint_count, sizeof address,
                        is_lower);
}

bool breakpoint_at(const Machine *m, uint32_t address)
{
    size_t i = breakpoint_index(&m->points, address);
    return i < m->points.breakpoint_count && m->points.breakpoints[i] == address;
}

bool breakpoint_add(Machine *m, uint32_t address)
{
    DebugPoints *points = &m->points;
    if (breakpoint_at(m, address))
        return true;
    uint32_t *list = realloc(points->breakpoints, (points->breakpoint_count + 1) * sizeof *list);
    if (!list)
        return false;
    points->breakpoints = list;
    size_t i = breakpoint_index(points, address);
    memmove(&list[i + 1], &list[i], (points->breakpoint_count++ - i) * sizeof *list);
    list[i] = address;
    points->changed = true;
    return true;
}

void breakpoint_remove(Machine *m, uint32_t address)
{
    DebugPoints *points = &m->points;
    if (!breakpoint_at(m, address))
        return;
    size_t i = breakpoint_index(points, address);
    memmove(&points->breakpoints[i], &points->breakpoints[i + 1],
            (--points->breakpoint_count - i) * sizeof(uint32_t));
    points->changed = true;
}

static Watchpoint *find_watchpoint(const DebugPoints *points, Watchpoint wanted)
{
    for (size_t i = 0; i < points->watchpoint_count; i++) {
        Watchpoint *watch = &points->watchpoints[i];
        if (watch->address == wanted.address && watch->size == wanted.size &&
            watch->kind == wanted.kind)
            return watch;
    }
    return NULL;
}

static bool overlaps(const Watchpoint *watch, uint32_t address, uint32_t size)
{
    return address - watch->address < watch->size || watch->address - address < size;
}

bool watchpoint_add(Machine *m, Watchpoint watch)
{
    DebugPoints *points = &m->points;
    if (watch.size > MAX_WATCHED_BYTES)
        return false;
    if (find_watchpoint(points, watch))
        return true;
    Watchpoint *list = realloc(points->watchpoints, (points->watchpoint_count + 1) * sizeof *list);
    if (!list)
        return false;
    points->watchpoints = list;
    list[points->watchpoint_count++] = watch;
    mem_mark(&m->memory, watch.address, watch.size, SHADOW_WATCHED, 0);
    return true;
}

void watchpoint_remove(Machine *m, Watchpoint watch)
{
    DebugPoints *points = &m->points;
    Watchpoint *found = find_watchpoint(points, watch);
    if (!found)
        return;
    *found = points->watchpoints[--points->watchpoint_count];
    mem_mark(&m->memory, watch.address, watch.size, 0, SHADOW_WATCHED);
    for (size_t i = 0; i < points->watchpoint_count; i++) {
        const Watchpoint *other = &points->watchpoints[i];
        if (overlaps(other, watch.address, watch.size))
            mem_mark(&m->memory, other->address, other->size, SHADOW_WATCHED, 0);
    }
}

bool watchpoint_hit(const Machine *m, uint32_t address, uint32_t size, Access access, Stop *hit)
{
    unsigned wanted = access == ACCESS_WRITE ? WATCH_WRITE : WATCH_READ;
    for (size_t i = 0; i < m->points.watchpoint_count && !m->points.muted; i++) {
        const Watchpoint *watch = &m->points.watchpoints[i];
        if (watch->kind & wanted && overlaps(watch, address, size)) {
            *hit = (Stop){.reason = STOP_WATCHPOINT,
                          .address = address > watch->address ? address : watch->address,
                          .access = access,
                          .value = watch->kind};
            return true;
        }
    }
    return false;
}

#include "sim/guest.h"

#include "sim/checks/checks.h"
#include "sim/checks/return.h"
#include "sim/exec/access.h"
#include "sim/exec/step.h"

#include <string.h>

static void note_watched(Machine *m, uint32_t address, uint32_t size, Access access)
{
    if (m->points.host_access.reason == STOP_NONE)
        watchpoint_hit(m, address, size, access, &m->points.host_access);
}

static bool write_bytes(Machine *m, const Effect *effect)
{
    if (mem_is_plain(&m->memory, effect->address, effect->size, SHADOW_WRITE,
                     SHADOW_HEEDS_WRITES)) {
        memcpy(mem_in_window(&m->memory, effect->address), effect->bytes, effect->size);
        return true;
    }
    note_watched(m, effect->address, effect->size, ACCESS_WRITE);
    if (mem_is_marked(&m->memory, effect->address, effect->size, SHADOW_LINK))
        return_note_smash(m, effect->address, effect->size);
    return mem_poke(&m->memory, effect->address, effect->bytes, effect->size) == effect->size;
}

static bool apply(Machine *m, const Effect *effect)
{
    Memory *mem = &m->memory;
    switch (effect->kind) {
    case EFFECT_READ:
        note_watched(m, effect->address, effect->size, ACCESS_READ);
        return true;
    case EFFECT_WRITE:
        return write_bytes(m, effect);
    case EFFECT_MAP:
        return mem_map(mem, effect->address, effect->size, effect->permissions,
                       effect->region_kind);
    case EFFECT_PROTECT:
        return mem_protect(mem, effect->address, effect->size, effect->permissions);
    case EFFECT_UNMAP:
        return mem_unmap(mem, effect->address, effect->size);
    case EFFECT_MARK:
        return mem_mark_mapped(mem, effect->address, effect->size, effect->set, effect->clear);
    default:
        m->progress.charged += effect->size;
        return true;
    }
}

bool guest_apply(Machine *m, const Effect *effect)
{
    if (!apply(m, effect))
        return machine_stop(m, (Stop){.reason = STOP_UNMAPPED,
                                      .address = effect->address,
                                      .size = effect->size,
                                      .access = ACCESS_WRITE});
    if (m->hooks.effect)
        m->hooks.effect(m->hooks.effect_context, effect);
    return true;
}

static void note_read(Machine *m, uint32_t address, uint32_t size)
{
    if (m->hooks.effect && size > 0)
        guest_apply(m, &(Effect){.kind = EFFECT_READ, .address = address, .size = size});
}

bool guest_check(Machine *m, uint32_t address, uint32_t size, Access access)
{
    if (access == ACCESS_READ)
        note_read(m, address, size);
    if (mem_is_plain(&m->memory, address, size, access == ACCESS_WRITE ? SHADOW_WRITE : SHADOW_READ,
                     SHADOW_POISON))
        return true;
    ShadowSummary shadow;
    if (!access_permitted(m, address, size, access, &shadow))
        return false;
    if (shadow.any & SHADOW_POISON && access == ACCESS_READ && check_library_call(m))
        return check_report(
            m,
            (Stop){.reason = STOP_HEAP_BOUNDS, .address = address, .size = size, .access = access});
    return true;
}

bool guest_read(Machine *m, uint32_t address, void *buffer, uint32_t size)
{
    if (mem_is_plain(&m->memory, address, size, SHADOW_READ, SHADOW_POISON)) {
        note_read(m, address, size);
        memcpy(buffer, mem_in_window(&m->memory, address), size);
        return true;
    }
    if (!guest_check(m, address, size, ACCESS_READ))
        return false;
    mem_peek(&m->memory, address, buffer, size);
    return true;
}

bool guest_write(Machine *m, uint32_t address, const void *buffer, uint32_t size)
{
    return guest_check(m, address, size, ACCESS_WRITE) &&
           guest_apply(
               m,
               &(Effect){.kind = EFFECT_WRITE, .address = address, .size = size, .bytes = buffer});
}

bool guest_string_length(Machine *m, uint32_t address, uint32_t limit, uint32_t *length)
{
    enum { SHORT = 32 };
    if (limit >= SHORT && mem_is_plain(&m->memory, address, SHORT, SHADOW_READ, 0) &&
        (*length = strnlen((const char *)mem_in_window(&m->memory, address), SHORT)) < SHORT)
        return true;
    char piece[128];
    for (*length = 0; *length < limit;) {
        uint32_t at = address + *length, left = limit - *length;
        uint32_t size =
            mem_extent(&m->memory, at, left < sizeof piece ? left : sizeof piece, PERMIT_READ);
        if (size == 0)
            return guest_check(m, at, 1, ACCESS_READ);
        mem_peek(&m->memory, at, piece, size);
        uint32_t found = (uint32_t)strnlen(piece, size);
        *length += found;
        if (found < size)
            break;
    }
    return true;
}

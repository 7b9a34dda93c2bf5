#include "sim/exec/access.h"

#include "sim/checks/checks.h"
#include "sim/checks/return.h"
#include "sim/checks/stack_slots.h"
#include "sim/compiler.h"
#include "sim/exec/step.h"
#include "sim/exec/units.h"

#include <string.h>

/* How far below sp an access can be, and still be taken for part of the stack. */
enum { STACK_REACH = 4096 };

static Stop describe(Reason reason, uint32_t address, uint32_t size, Access access)
{
    return (Stop){.reason = reason, .address = address, .size = size, .access = access};
}

static bool is_stack_overflow(const Machine *m, uint32_t address)
{
    uint32_t sp = m->cpu.r[REG_SP];
    for (size_t i = 0; i < m->memory.region_count; i++) {
        const Region *stack = &m->memory.regions[i];
        if (stack->kind == REGION_STACK)
            return address < stack->start && (uint64_t)address + STACK_REACH >= sp &&
                   m->calls.top->sp - stack->start <= stack->last - stack->start + 1 &&
                   sp > STACK_REACH;
    }
    return false;
}

static bool report_denied(Machine *m, uint32_t address, uint32_t size, Access access)
{
    const Memory *mem = &m->memory;
    uint32_t mapped = mem_extent(mem, address, size, 0);
    if (mapped < size) {
        bool overflow = is_stack_overflow(m, address + mapped);
        return machine_stop(
            m, describe(overflow ? STOP_STACK_OVERFLOW : STOP_UNMAPPED, address, size, access));
    }
    unsigned needed = access == ACCESS_WRITE ? PERMIT_WRITE : PERMIT_READ;
    uint32_t allowed = mem_extent(mem, address, size, needed);
    if (allowed == size)
        return machine_stop(m, (Stop){.reason = STOP_HOST_ERROR, .text = "out of memory"});
    if (access == ACCESS_WRITE && mem_region(mem, address + allowed)->kind == REGION_IMAGE)
        return check_report(m, describe(STOP_READ_ONLY, address, size, access));
    return machine_stop(m, describe(STOP_PROTECTED, address, size, access));
}

bool access_permitted(Machine *m, uint32_t address, uint32_t size, Access access,
                      ShadowSummary *shadow)
{
    /* Looking at the shadow creates its pages, which a wild length must not do by the million. */
    if (size > MEM_PAGE_SIZE && mem_extent(&m->memory, address, size, 0) < size)
        return report_denied(m, address, size, access);
    *shadow = mem_shadow(&m->memory, address, size);
    unsigned needed = access == ACCESS_WRITE ? SHADOW_WRITE : SHADOW_READ;
    if (!(shadow->all & needed) && !report_denied(m, address, size, access))
        return false;
    /* The library's stores are exact, but it may load a whole word to get at a string's end. */
    if (shadow->any & SHADOW_POISON &&
        (step_is_hand(m) || (access == ACCESS_WRITE && check_library_call(m))))
        return check_report(m, describe(STOP_HEAP_BOUNDS, address, size, access));
    return true;
}

static bool is_aligned(uint32_t address, Alignment alignment)
{
    return alignment.bytes <= 1 || (address & (alignment.bytes - 1u)) == 0;
}

static bool aligned(Machine *m, uint32_t address, uint32_t size, Access access, Alignment alignment)
{
    if (is_aligned(address, alignment))
        return true;
    if (!alignment.always && m->config.unaligned_library && !step_is_hand(m))
        return true;
    Stop stop = describe(alignment.always ? STOP_MISALIGNED_ALWAYS : STOP_MISALIGNED, address, size,
                         access);
    stop.expected = alignment.bytes;
    /* A wild pointer is often odd as well, but that is not what is wrong with it. */
    if (!mem_region(&m->memory, address))
        return true;
    return alignment.always ? machine_stop(m, stop) : check_report(m, stop);
}

static void note_access(Step *state, uint32_t address, uint32_t size, Access access,
                        ShadowSummary shadow)
{
    state->shadow = shadow;
    state->access = access;
    state->address = address;
    state->size = size;
}

static bool begin(Machine *m, uint32_t address, uint32_t size, Access access, Alignment alignment)
{
    ShadowSummary shadow = {0};
    if (!aligned(m, address, size, access, alignment) ||
        !access_permitted(m, address, size, access, &shadow))
        return false;
    if (shadow.any & SHADOW_WATCHED) {
        Stop hit;
        if (watchpoint_hit(m, address, size, access, &hit))
            return machine_stop(m, hit);
    }
    note_access(m->step, address, size, access, shadow);
    return true;
}

/* Most accesses are aligned, and meet nothing in the shadow. These give their bytes, or NULL. */

static const uint8_t *plainly_readable(const Machine *m, uint32_t address, uint32_t size)
{
    const uint8_t *bytes = mem_plain_bytes(&m->memory, address, size, SHADOW_READ,
                                           SHADOW_UNSET | SHADOW_WATCHED | SHADOW_POISON);
    /* Once the fast path is in use, the long way round must fill in the shadow for it. */
    return bytes || m->cache ? bytes : mem_lent_bytes(&m->memory, address, size);
}

static uint8_t *plainly_writable(const Machine *m, uint32_t address, uint32_t size)
{
    return mem_plain_bytes(&m->memory, address, size, SHADOW_WRITE,
                           SHADOW_HEEDS_WRITES | SHADOW_POISON);
}

ALWAYS_INLINE void copy(void *to, const void *from, uint32_t size)
{
    if (size == sizeof(uint32_t))
        memcpy(to, from, sizeof(uint32_t));
    else
        memcpy(to, from, size);
}

bool access_load(Machine *m, uint32_t address, void *buffer, uint32_t size, Alignment alignment)
{
    const uint8_t *bytes =
        is_aligned(address, alignment) ? plainly_readable(m, address, size) : NULL;
    if (bytes)
        note_access(m->step, address, size, ACCESS_READ, (ShadowSummary){0});
    else if (!begin(m, address, size, ACCESS_READ, alignment))
        return false;
    if (step_is_hand(m) && !stack_slots_check_load(m))
        return false;
    if (bytes)
        copy(buffer, bytes, size);
    else
        mem_peek(&m->memory, address, buffer, size);
    return true;
}

bool access_store(Machine *m, uint32_t address, const void *buffer, uint32_t size,
                  Alignment alignment)
{
    uint8_t *bytes = is_aligned(address, alignment) ? plainly_writable(m, address, size) : NULL;
    if (bytes) {
        note_access(m->step, address, size, ACCESS_WRITE, (ShadowSummary){0});
        copy(bytes, buffer, size);
        return true;
    }
    if (!begin(m, address, size, ACCESS_WRITE, alignment))
        return false;
    if (m->step->in_place && m->step->shadow.any & SHADOW_DECODED)
        return false;
    if (m->step->shadow.any & SHADOW_LINK)
        return_note_smash(m, address, size);
    mem_poke(&m->memory, address, buffer, size);
    return true;
}

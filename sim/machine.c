#include "sim/machine.h"

#include "sim/checks/trail.h"
#include "sim/checks/unset.h"
#include "sim/exec/step.h"
#include "sim/fast/cache.h"

#include <stdlib.h>
#include <string.h>

MachineConfig machine_default_config(void)
{
    /* Enough frames for an 8 MiB stack that holds nothing but return addresses. */
    return (MachineConfig){.call_depth = 1 << 21,
                           .levels = {
#define X(id, name, level) LEVEL_##level,
                               ALL_CHECKS(X)
#undef X
                           }};
}

Machine *machine_create(const MachineConfig *config)
{
    Machine *m = calloc(1, sizeof *m);
    if (!m)
        return NULL;
    m->config = *config;
    cpu_reset(&m->cpu, config->profile);
    m->step = step_create();
    if (m->step && mem_init(&m->memory, config->window_start, config->window_size) &&
        call_stack_init(&m->calls, config->call_depth) && trail_init(m)) {
        m->memory.image_writable = config->levels[CHECK_READONLY] == LEVEL_OFF;
        return m;
    }
    machine_destroy(m);
    return NULL;
}

void machine_destroy(Machine *m)
{
    if (!m)
        return;
    cache_destroy(m);
    trail_release(m);
    call_stack_release(&m->calls);
    mem_release(&m->memory);
    free(m->points.breakpoints);
    free(m->points.watchpoints);
    free(m->log.places);
    free(m->step);
    free(m);
}

static void enter(Machine *m, uint32_t entry)
{
    m->cpu.r[REG_PC] = entry & ~1u;
    m->cpu.thumb = entry & 1;
    m->cpu.it = 0;
    m->progress.checks.ran_off = m->progress.checks.link_set = false;
}

void machine_start(Machine *m, uint32_t entry, uint32_t sp)
{
    enter(m, entry);
    m->cpu.r[REG_SP] = sp;
    m->calls.top = m->calls.frames;
    m->calls.lossy = false;
    *m->calls.top = (Frame){.sp = sp, .entry = entry};
    unset_start(m, entry);
}

void machine_call(Machine *m, uint32_t entry, uint32_t return_address, unsigned frame_flags)
{
    m->cpu.r[REG_LR] = return_address;
    branch_push_frame(m, entry, return_address, frame_flags);
    enter(m, entry);
}

void machine_registers_edited(Machine *m, RegisterSet registers)
{
    CheckState *checks = &m->progress.checks;
    checks->unset &= ~registers;
    if (registers & 1u << REG_PC) {
        checks->unset = 0;
        checks->ran_off = checks->link_set = false;
    }
}

void machine_end_loans(Machine *m)
{
    mem_end_loans(&m->memory);
    m->step->stretch = (Stretch){0};
}

bool machine_stop(Machine *m, Stop stop)
{
    m->stop = stop;
    if (stop.pc == 0)
        m->stop.pc = step_address(m);
    return false;
}

/* The run loop. The fast path goes as far as it safely can; whatever it leaves, step() does. */
#include "sim/compiler.h"
#include "sim/exec/step.h"
#include "sim/fast/cache.h"

#include <string.h>

static NEVER_INLINE void forget_decoded(Machine *m)
{
    for (size_t i = 0; i < RECENT_COUNT; i++)
        m->step->recent[i].insn.size = 0;
    cache_flush(m);
    mem_forget_decoded(&m->memory);
}

/* Catches up with whatever the last instruction, the host or a debugger has changed. */
ALWAYS_INLINE void settle(Machine *m)
{
    Preset *preset = &m->progress.preset;
    if (preset->pending && m->cpu.r[REG_PC] == (preset->address & ~1u)) {
        memcpy(m->cpu.r, preset->values, sizeof preset->values);
        preset->pending = false;
    }
    if (m->memory.decoded_changed)
        forget_decoded(m);
}

static uint64_t left_before_limit(const Machine *m)
{
    uint64_t limit = m->config.instruction_limit ? m->config.instruction_limit : UINT64_MAX;
    uint64_t used = m->progress.instructions + m->progress.charged;
    return used < limit ? limit - used : 0;
}

ALWAYS_INLINE bool step_within_limits(Machine *m)
{
    if (left_before_limit(m) == 0)
        return machine_stop(m, (Stop){.reason = STOP_INSTRUCTION_LIMIT});
    Stop *host_access = &m->points.host_access;
    host_access->reason = STOP_NONE;
    if (!step(m))
        return false;
    settle(m);
    if (m->memory.exhausted)
        return machine_stop(m, (Stop){.reason = STOP_HOST_ERROR, .text = "out of memory"});
    return host_access->reason == STOP_NONE || machine_stop(m, *host_access);
}

static void begin(Machine *m)
{
    m->stop = (Stop){.reason = STOP_NONE};
    settle(m);
}

const Stop *machine_run(Machine *m, uint64_t count)
{
    return machine_run_slice(m, count, UINT64_MAX);
}

const Stop *machine_run_slice(Machine *m, uint64_t count, uint64_t slice)
{
    begin(m);
    uint64_t start = m->progress.instructions;
    for (uint64_t done = 0; done < count && done < slice; done = m->progress.instructions - start) {
        uint64_t wanted = count - done, allowed = left_before_limit(m);
        /* It never uses all that it is given, so there is room for one more. */
        cache_run(m, wanted < allowed ? wanted : allowed, slice - done);
        settle(m);
        if (m->progress.instructions - start >= slice)
            break;
        if (m->points.breakpoint_count && !m->points.muted && breakpoint_at(m, m->cpu.r[REG_PC])) {
            machine_stop(m, (Stop){.reason = STOP_BREAKPOINT});
            break;
        }
        if (!step_within_limits(m))
            break;
    }
    return &m->stop;
}

const Stop *machine_step_off(Machine *m)
{
    begin(m);
    step_within_limits(m);
    return &m->stop;
}

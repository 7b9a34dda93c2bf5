/* The run loop. The fast path goes as far as it safely can; whatever it leaves, step() does. */
#include "sim/bounds.h"
#include "sim/compiler.h"
#include "sim/exec/step.h"
#include "sim/fast/cache.h"

#include <string.h>

static NEVER_INLINE void forget_decoded(Machine *m)
{
    step_forget_decoded(m->step);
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

ALWAYS_INLINE bool step_within_limits(Machine *m, uint64_t count)
{
    uint64_t allowed = left_before_limit(m);
    if (allowed == 0)
        return machine_stop(m, (Stop){.reason = STOP_INSTRUCTION_LIMIT});
    Stop *host_access = &m->points.host_access;
    host_access->reason = STOP_NONE;
    if (!step(m, least(count, allowed)))
        return false;
    settle(m);
    if (m->memory.exhausted)
        return machine_stop(m, (Stop){.reason = STOP_HOST_ERROR, .text = "out of memory"});
    return host_access->reason == STOP_NONE || machine_stop(m, *host_access);
}

/* How many instructions to step before thinking of the fast path. Most programs end before
 * translating any of them would pay, and the more code that one has come back to, the less often
 * it can have run each part. */
static uint64_t left_of_warm_up(const Machine *m)
{
    enum { LEAST_STEPS = 3000, STEPS_PER_INSTRUCTION = 32 };
    if (m->cache || m->config.engine == ENGINE_EAGER)
        return 0;
    uint64_t end = LEAST_STEPS + STEPS_PER_INSTRUCTION * m->step->recent.used;
    return end - least(m->progress.instructions, end);
}

/* Code that is being observed never runs on the fast path, so asking at each step is a waste. */
static uint64_t steps_due(const Machine *m)
{
    enum { OBSERVED_STEPS = 24 };
    bool observed = m->hooks.executed && code_is_users(&m->config.code, m->cpu.r[REG_PC]);
    return observed ? OBSERVED_STEPS : left_of_warm_up(m);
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
        uint64_t steps = least(steps_due(m), least(count, slice) - done);
        if (steps == 0) {
            /* It never uses all that it is given, so there is room for one more. */
            cache_run(m, least(count - done, left_before_limit(m)), slice - done);
            settle(m);
            if (m->progress.instructions - start >= slice)
                break;
        }
        bool may_break = m->points.breakpoint_count && !m->points.muted;
        if (may_break && breakpoint_at(m, m->cpu.r[REG_PC])) {
            machine_stop(m, (Stop){.reason = STOP_BREAKPOINT});
            break;
        }
        bool heeds_pc = may_break || m->progress.preset.pending;
        if (!step_within_limits(m, steps && !heeds_pc ? steps : 1))
            break;
    }
    return &m->stop;
}

const Stop *machine_step_off(Machine *m)
{
    begin(m);
    step_within_limits(m, 1);
    return &m->stop;
}

#include "sim/history/history.h"

#include "sim/bounds.h"
#include "sim/history/timeline.h"

#include <stdlib.h>

enum {
    SLICE = 1 << 19,       /* instructions between looks at the outside world */
    CLOSE_ENOUGH = 1 << 11 /* instructions that cost no more to replay than a checkpoint does */
};

struct History {
    Machine *machine;
    HistoryConfig config;
    Stop stop;
    uint64_t unpolled; /* instructions since config.interrupted was asked */
    Timeline timeline;
};

History *history_start(Machine *m, const HistoryConfig *config)
{
    History *history = calloc(1, sizeof *history);
    if (!history)
        return NULL;
    history->machine = m;
    history->config = *config;
    timeline_init(&history->timeline, m, config->budget);
    return history;
}

void history_end(History *history)
{
    if (history)
        timeline_release(&history->timeline);
    free(history);
}

void history_edit(History *history)
{
    timeline_edit(&history->timeline);
}

void history_fold(History *history, uint64_t moment)
{
    timeline_fold(&history->timeline, moment);
}

size_t history_size(const History *history)
{
    const Timeline *timeline = &history->timeline;
    return timeline->checkpoints.bytes + timeline->traps.bytes + timeline->edits.bytes;
}

static uint64_t now(const History *history)
{
    return timeline_now(&history->timeline);
}

static const Stop *stop_here(History *history, Reason reason)
{
    history->stop = (Stop){.reason = reason, .pc = history->machine->cpu.r[REG_PC]};
    return &history->stop;
}

static bool interrupted(History *history)
{
    const HistoryConfig *config = &history->config;
    if (history->unpolled < SLICE || history->machine->points.muted || !config->interrupted)
        return false;
    history->unpolled = 0;
    return config->interrupted(config->context);
}

static bool breakpoint_counts(const History *history)
{
    const HistoryConfig *config = &history->config;
    return !config->breakpoint_counts ||
           config->breakpoint_counts(config->context, history->machine);
}

static const Stop *run_until(History *history, uint64_t end)
{
    Machine *m = history->machine;
    for (;;) {
        uint64_t bound = timeline_settle(&history->timeline), start = now(history);
        if (start >= end)
            return stop_here(history, STOP_NONE);
        if (interrupted(history))
            return stop_here(history, STOP_INTERRUPTED);
        const Stop *stop = machine_run_slice(m, least(end, bound) - start, SLICE);
        if (stop->reason == STOP_BREAKPOINT && !breakpoint_counts(history))
            stop = machine_step_off(m);
        history->unpolled += now(history) - start + 1;
        if (stop->reason != STOP_NONE) {
            history->stop = *stop;
            timeline_settle(&history->timeline);
            return &history->stop;
        }
    }
}

bool history_pass(History *history)
{
    Machine *m = history->machine;
    m->points.muted = true;
    bool passed = machine_step_off(m)->reason == STOP_NONE;
    m->points.muted = false;
    timeline_settle(&history->timeline);
    return passed;
}

/* It leaves checkpoints ever closer to the moment, for the steps back that are likely to follow. */
bool history_return(History *history, uint64_t moment)
{
    Machine *m = history->machine;
    if (moment == now(history))
        return true;
    if (!timeline_rewind(&history->timeline, moment))
        return false;
    m->points.muted = true;
    while (moment - now(history) > CLOSE_ENOUGH + 8 * call_stack_depth(&m->calls) &&
           run_until(history, moment - (moment - now(history)) / 8)->reason == STOP_NONE)
        checkpoints_take_before(&history->timeline.checkpoints, moment);
    run_until(history, moment);
    m->points.muted = false;
    return now(history) == moment;
}

const Stop *history_run(History *history, uint64_t count)
{
    history->timeline.host_hit = false;
    const Stop *stop = run_until(history, now(history) + least(count, UINT64_MAX - now(history)));
    if (stop->reason == STOP_WATCHPOINT && history->timeline.host_hit) {
        /* The host could not stop midway, but its answer is in the journal now. */
        Stop hit = *stop;
        history_return(history, now(history) - 1);
        history->stop = hit;
        history->stop.pc = history->machine->cpu.r[REG_PC];
    }
    return stop;
}

typedef struct Hit {
    Stop stop;
    uint64_t moment; /* where a run backwards should end */
} Hit;

/* Replays up to `end`, noting the last hit on the way. False if it was interrupted. */
static bool find_last_hit(History *history, uint64_t end, Hit *last)
{
    const HistoryConfig *config = &history->config;
    Machine *m = history->machine;
    for (;;) {
        const Stop *stop = run_until(history, end);
        if (stop->reason != STOP_BREAKPOINT && stop->reason != STOP_WATCHPOINT)
            return stop->reason != STOP_INTERRUPTED;
        if (stop->reason == STOP_BREAKPOINT) {
            *last = (Hit){*stop, now(history)};
            stop = machine_step_off(m);
        }
        if (stop->reason == STOP_WATCHPOINT) {
            if (!config->watch_counts || config->watch_counts(config->context, stop))
                *last = (Hit){*stop, now(history) + 1};
            history_pass(history);
        }
    }
}

const Stop *history_run_back(History *history, uint64_t count)
{
    Timeline *timeline = &history->timeline;
    const DebugPoints *points = &history->machine->points;
    timeline_settle(timeline);
    uint64_t end = now(history), goal = end - least(count, end);
    bool reachable = count <= end;

    /* One interval at a time, latest first, so that a near hit is found soon. */
    while (end > goal && points->breakpoint_count + points->watchpoint_count > 0) {
        const Checkpoint *checkpoint = checkpoints_find(&timeline->checkpoints, end - 1);
        if (!checkpoint)
            break;
        uint64_t start = checkpoint->moment > goal ? checkpoint->moment : goal;
        Hit hit = {.stop.reason = STOP_NONE};
        if (!history_return(history, start))
            return NULL;
        if (!find_last_hit(history, end, &hit))
            return stop_here(history, STOP_INTERRUPTED);
        if (hit.stop.reason != STOP_NONE) {
            if (!history_return(history, hit.moment))
                return NULL;
            history->stop = hit.stop;
            return &history->stop;
        }
        end = start;
    }
    uint64_t earliest = timeline_earliest(timeline);
    bool arrived = history_return(history, goal > earliest ? goal : earliest);
    return arrived && reachable && goal >= earliest ? stop_here(history, STOP_NONE) : NULL;
}

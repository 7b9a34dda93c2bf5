/* Keeps the machine, its checkpoints and its journals in step: records what comes from outside
 * the first time through a moment, and supplies it from the journals after that. */
#ifndef SIM_HISTORY_TIMELINE_H
#define SIM_HISTORY_TIMELINE_H

#include "sim/history/checkpoints.h"
#include "sim/history/journal.h"
#include "sim/history/trap_record.h"

typedef struct Timeline {
    Machine *machine;
    Hooks host; /* the hooks as they were */
    size_t budget;
    Journal traps; /* each answers the instruction that runs at its moment */
    Journal edits; /* each is applied on arriving at its moment */
    TrapRecorder recorder;
    bool recording;
    bool edited;   /* the machine holds changes that the journal lacks */
    bool host_hit; /* the latest live trap met a watchpoint */
    Stop refusal;  /* how the trap at the end of the future failed, if it did */
    uint64_t refusal_moment;
    Checkpoints checkpoints;
} Timeline;

/* `timeline` must be zeroed. */
void timeline_init(Timeline *timeline, Machine *m, size_t budget);
void timeline_release(Timeline *timeline);

static inline uint64_t timeline_now(const Timeline *timeline)
{
    return timeline->machine->progress.instructions;
}

uint64_t timeline_earliest(const Timeline *timeline);

/* Call before the machine runs and after it stops: it journals edits, replays those that are due,
 * and takes checkpoints. Returns the latest moment to which the machine may then run. */
uint64_t timeline_settle(Timeline *timeline);

/* Goes to the latest checkpoint at or before a moment. False if it cannot. */
bool timeline_rewind(Timeline *timeline, uint64_t moment);

void timeline_edit(Timeline *timeline);
void timeline_fold(Timeline *timeline, uint64_t moment);

#endif

/* The earlier moments that a machine can go straight back to.
 *
 * Each has a snapshot, and an undo log of the pages that changed before the next one. All lie in
 * the past: going back drops the later ones, and replay makes new ones. They are thinned so that
 * the gap between two stays in proportion to their age, which makes the cost of going back
 * proportional to the distance. */
#ifndef SIM_HISTORY_CHECKPOINTS_H
#define SIM_HISTORY_CHECKPOINTS_H

#include "sim/history/page_log.h"
#include "sim/machine.h"

typedef struct Checkpoint {
    uint64_t moment;
    Snapshot *snapshot;
    PageLog undo;
} Checkpoint;

enum { MAX_CHECKPOINTS = 128 };

typedef struct Checkpoints {
    Machine *machine;
    Checkpoint list[MAX_CHECKPOINTS]; /* oldest first */
    size_t count;                     /* 0 once memory has run short, until the next is taken */
    size_t bytes, budget;
    PageSet scratch;
} Checkpoints;

/* `checkpoints` must be zeroed. */
void checkpoints_init(Checkpoints *checkpoints, Machine *m, size_t budget);
void checkpoints_release(Checkpoints *checkpoints);

/* Takes one now. It stands in for any at this moment or later. */
void checkpoints_take(Checkpoints *checkpoints);

/* Takes one on the way to a moment, unless it would cost too much to be kept. */
void checkpoints_take_before(Checkpoints *checkpoints, uint64_t moment);

/* Whether enough has run since the last one to pay for another. */
bool checkpoints_due(const Checkpoints *checkpoints);

/* The latest at or before a moment, or NULL. */
Checkpoint *checkpoints_find(Checkpoints *checkpoints, uint64_t moment);

/* Makes this one the latest, so that its undo log names every page that has changed since. */
void checkpoints_merge_into(Checkpoints *checkpoints, Checkpoint *checkpoint);

/* Puts the machine back to this one. False if the host is out of memory. */
bool checkpoints_restore(Checkpoints *checkpoints, Checkpoint *checkpoint);

/* For a change that Memory.before_change will not hear of. */
void checkpoints_save_page(Checkpoints *checkpoints, uint32_t page_address);

void checkpoints_set_budget(Checkpoints *checkpoints, size_t budget);
void checkpoints_drop_oldest(Checkpoints *checkpoints);
void checkpoints_drop_all(Checkpoints *checkpoints);

#endif

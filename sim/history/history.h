/* Runs a machine in both directions.
 *
 * The same program and the same answers from the host give the same instructions. So history
 * keeps only checkpoints and a journal of those answers, and reaches any earlier moment by
 * replaying from the checkpoint before it. Replay never asks the host: it repeats no output and
 * reads no input. A moment is a count of instructions, Progress.instructions. */
#ifndef SIM_HISTORY_HISTORY_H
#define SIM_HISTORY_HISTORY_H

#include "sim/machine.h"

typedef struct History History;

typedef struct HistoryConfig {
    /* In bytes. To stay within it, checkpoints are thinned and, at worst, the oldest dropped. */
    size_t budget;
    /* Whether the breakpoint under pc counts this time. NULL means that all do. */
    bool (*breakpoint_counts)(void *context, const Machine *m);
    /* Asked every millisecond or so: true ends the run with STOP_INTERRUPTED. May be NULL. */
    bool (*interrupted)(void *context);
    void *context;
    /* Whether a watched access that is about to be replayed counts, for a run backwards. That
     * replays one stretch after another, the latest first. NULL means that all do. */
    bool (*watch_counts)(void *context, const Stop *hit);
} HistoryConfig;

/* History begins here. The host's trap hook must be in place, and from now on the machine must
 * run only through this module. NULL if memory is short. */
History *history_start(Machine *m, const HistoryConfig *config);
void history_end(History *history);

/* As machine_run, replaying whatever was run before. A watchpoint stops it before the access,
 * even when the host makes it. */
const Stop *history_run(History *history, uint64_t count);

/* Runs one instruction, heeding no breakpoint or watchpoint. False if it could not. */
bool history_pass(History *history);

/* Goes straight back to an earlier moment. False if history does not reach it. */
bool history_return(History *history, uint64_t moment);

/* Undoes `count` instructions, unless it meets a breakpoint, or a watched access, which it leaves
 * done. NULL if it runs out of history, and then the machine is at the earliest moment. */
const Stop *history_run_back(History *history, uint64_t count);

/* Call this before changing the machine from outside. It drops the future, and the change becomes
 * part of this moment. */
void history_edit(History *history);

/* Turns all that has happened since an earlier moment into an edit at that moment, so that going
 * back does not lead through a routine that the debugger called. */
void history_fold(History *history, uint64_t moment);

/* The bytes that history holds now. */
size_t history_size(const History *history);

#endif

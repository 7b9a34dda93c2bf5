/* Keeps from GDB the watchpoint hits that it would only pass over: a store that changes nothing,
 * and a hit whose conditions are false.
 *
 * At a false condition GDB still notes the value, to show as "Old value" next time. So the last
 * such hit on each watchpoint is owed to it: when the program has stopped, history takes it back to
 * that hit, and GDB goes on from there by itself. It ends up as if it had seen them all. */
#ifndef GDBSTUB_WATCHING_FILTER_H
#define GDBSTUB_WATCHING_FILTER_H

#include "gdbstub/watching/plan.h"
#include "sim/history/history.h"

typedef struct WatchFilter WatchFilter;

WatchFilter *watch_filter_create(Machine *m, History *history);
void watch_filter_free(WatchFilter *filter);

/* Takes the plan, which may be NULL. */
void watch_filter_set_plan(WatchFilter *filter, WatchPlan *plan);

/* Call when the debugger changes the machine, and so may have lost track of a value. */
void watch_filter_forget(WatchFilter *filter);

/* Each motion that GDB asks for lies between these two. The second returns the stop to report. */
void watch_filter_begin(WatchFilter *filter, bool backwards);
const Stop *watch_filter_end(WatchFilter *filter, const Stop *stop);

/* As history_run. */
const Stop *watch_filter_run(WatchFilter *filter, uint64_t count);

/* Whether an interruption has been put off until GDB has had the hits that it is owed. */
bool watch_filter_holds_interruption(const WatchFilter *filter);

/* For HistoryConfig.watch_counts, in a run backwards. */
bool watch_filter_counts(WatchFilter *filter, const Stop *hit);

/* Call when that run comes upon a breakpoint that counts. */
void watch_filter_note_breakpoint(WatchFilter *filter);

#endif

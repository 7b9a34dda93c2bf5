/* What GDB's watchpoints watch, and their conditions. The protocol has no word for these, so a
 * script in GDB (cli/debugging/watch_conditions.py) sends them before the program goes on:
 *
 *     Qarmlet.Watches  then, for each watchpoint,  ;FORMULA  or  ;FORMULA?FORMULA
 *     FORMULA          CFA  then any number of  ,START,END  then  :  and bytecode as GDB lists it
 *
 * The first formula traces the memory of the watched expression, and the second is the condition.
 * One with ranges of code runs in the innermost frame that stands in one of them and, unless CFA is
 * 0, has that CFA. It finds the frame's CFA in sp. */
#ifndef GDBSTUB_WATCHING_PLAN_H
#define GDBSTUB_WATCHING_PLAN_H

#include "gdbstub/packet.h"
#include "sim/machine.h"

typedef struct WatchPlan WatchPlan;

/* NULL if the packet is malformed. */
WatchPlan *watch_plan_read(Packet *packet);
void watch_plan_free(WatchPlan *plan);

/* Notes the memory that each expression depends on, which is what GDB is now watching. */
void watch_plan_locate(WatchPlan *plan, const Machine *m);

/* Whether that memory includes this address, for a watchpoint with a condition. */
bool watch_plan_has_condition(const WatchPlan *plan, uint32_t address);

/* Whether GDB, told of a hit at this address, would find only false conditions in the machine as it
 * is, and would go on watching the same memory. */
bool watch_plan_dismisses(const WatchPlan *plan, const Machine *m, uint32_t address);

#endif

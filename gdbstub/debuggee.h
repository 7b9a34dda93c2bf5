/* One run of the program under a debugger's control: its history, its breakpoints' conditions,
 * and the edits that GDB makes. Nothing here knows of packets.
 *
 * GDB never says that it is calling a routine, or forcing one to return. It only writes registers,
 * so those are recognised here, to keep the shadow call stack true. */
#ifndef GDBSTUB_DEBUGGEE_H
#define GDBSTUB_DEBUGGEE_H

#include "gdbstub/frames/frames.h"
#include "gdbstub/stub.h"
#include "gdbstub/watching/filter.h"
#include "libc-shim/host/bookmarks.h"
#include "sim/history/history.h"

/* Where the program was before GDB changed anything. */
typedef struct Standpoint {
    uint64_t moment;
    uint32_t sp, pc;
    size_t depth;
    CheckState checks;
} Standpoint;

typedef struct Debuggee {
    StubProgram program;
    Machine *m;
    Frames *frames; /* borrowed */
    History *history;
    WatchFilter *watches;
    Bookmarks *bookmarks;
    GHashTable *conditions; /* for a breakpoint's address, a GPtrArray of bytecode in GBytes */
    bool (*interrupted)(void *context);
    void *context;

    bool stepping_off;  /* the breakpoint under pc does not count */
    GHashTable *fence;  /* addresses that stop it whatever their conditions; usually NULL */
    size_t fence_depth; /* deeper calls pass through it */

    Stop stop;               /* the latest */
    bool edited;             /* since then */
    bool left_frame;         /* it ended a step that was still in its range; see StepRange */
    ptrdiff_t depth_stepped; /* 1 if it ended a single step that was a call; less for a return */
    RegisterSet registers_edited;
    Standpoint stopped_at;
    GArray *calls; /* a Standpoint for each call by GDB that has not been undone */
} Debuggee;

/* History begins with the program as it is now. NULL if memory is short. */
Debuggee *debuggee_create(const StubProgram *program, Frames *frames,
                          bool (*interrupted)(void *context), void *context);
void debuggee_free(Debuggee *debuggee);

/* Both return how many bytes they moved. */
uint32_t debuggee_read(Debuggee *debuggee, uint32_t address, void *buffer, uint32_t size);
uint32_t debuggee_write(Debuggee *debuggee, uint32_t address, const void *bytes, uint32_t size);

void debuggee_set_register(Debuggee *debuggee, unsigned number, uint64_t value);

/* Call when GDB has finished a series of register writes. */
void debuggee_settle(Debuggee *debuggee);

/* The program stops if any condition is true, or if there are none. They replace earlier ones. */
bool debuggee_add_breakpoint(Debuggee *debuggee, uint32_t address, GPtrArray *conditions);
void debuggee_remove_breakpoint(Debuggee *debuggee, uint32_t address);
void debuggee_remove_all_points(Debuggee *debuggee);

/* A step goes on while pc stays from `start` up to `end`. For `until`, GDB gives all of the routine
 * so far, and would not notice a recursive call or return that lands there. With `one_frame`, such
 * a call is passed over and such a return ends the step. */
typedef struct StepRange {
    uint32_t start, end;
    bool one_frame;
} StepRange;

/* Both leave the outcome in `stop`. */
void debuggee_continue(Debuggee *debuggee);
void debuggee_step(Debuggee *debuggee, StepRange range);

/* False if it came to the beginning of history. */
bool debuggee_run_back(Debuggee *debuggee, uint64_t count);

#endif

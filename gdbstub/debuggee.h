/* One run of the program under a debugger's control: its history, its breakpoints' conditions,
 * and the edits that GDB makes. Nothing here knows of packets.
 *
 * GDB never says that it is calling a routine, or forcing one to return. It only writes registers,
 * so those are recognised here, to keep the shadow call stack true. */
#ifndef GDBSTUB_DEBUGGEE_H
#define GDBSTUB_DEBUGGEE_H

#include "gdbstub/frames/frames.h"
#include "gdbstub/stub.h"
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
    Bookmarks *bookmarks;
    GHashTable *conditions; /* for a breakpoint's address, a GPtrArray of bytecode in GBytes */
    bool (*interrupted)(void *context);
    void *context;

    bool stepping_off; /* the breakpoint under pc does not count */
    GHashTable *fence; /* addresses that stop it whatever their conditions; usually NULL */

    Stop stop;   /* the latest */
    bool edited; /* since then */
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

/* Both leave the outcome in `stop`. A step goes on while pc stays from `start` up to `end`. */
void debuggee_continue(Debuggee *debuggee);
void debuggee_step(Debuggee *debuggee, uint32_t start, uint32_t end);

/* False if it came to the beginning of history. */
bool debuggee_run_back(Debuggee *debuggee, uint64_t count);

#endif

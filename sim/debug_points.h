/* Breakpoints and watchpoints. Neither changes guest memory, and there can be any number. */
#ifndef SIM_DEBUG_POINTS_H
#define SIM_DEBUG_POINTS_H

#include "sim/stop.h"

#include <stddef.h>

typedef struct Machine Machine;

typedef enum WatchKind { WATCH_READ = 1, WATCH_WRITE = 2, WATCH_ACCESS = 3 } WatchKind;

typedef struct Watchpoint {
    uint32_t address, size;
    WatchKind kind;
} Watchpoint;

typedef struct DebugPoints {
    uint32_t *breakpoints; /* sorted */
    size_t breakpoint_count;
    Watchpoint *watchpoints;
    size_t watchpoint_count;
    bool changed;     /* the breakpoints have, since the fast path last ran */
    bool muted;       /* nothing stops the machine: for replaying to a known moment */
    Stop host_access; /* the host cannot stop midway, so its hit is reported after the trap */
} DebugPoints;

/* Adding twice is adding once. False if the host is out of memory. */
bool breakpoint_add(Machine *m, uint32_t address);
void breakpoint_remove(Machine *m, uint32_t address);
bool breakpoint_at(const Machine *m, uint32_t address);

bool watchpoint_add(Machine *m, Watchpoint watch);
void watchpoint_remove(Machine *m, Watchpoint watch);

/* Fills in a STOP_WATCHPOINT if this access meets a watchpoint. */
bool watchpoint_hit(const Machine *m, uint32_t address, uint32_t size, Access access, Stop *hit);

#endif

/* One answer from the host, packed: the registers that it changed, and its effects. */
#ifndef SIM_HISTORY_TRAP_RECORD_H
#define SIM_HISTORY_TRAP_RECORD_H

#include "sim/guest.h"
#include "sim/history/journal.h"

typedef struct TrapRecorder {
    uint32_t registers[REG_PC], flags, thread_id; /* before the trap: all that Hooks.trap may set */
    Journal *journal;                             /* whose draft the record is */
    size_t size, limit;
    bool changed;    /* the trap did more than read */
    bool overflowed; /* the record passed the limit, or memory ran short */
} TrapRecorder;

void trap_record_begin(TrapRecorder *recorder, const Machine *m);
void trap_record_effect(TrapRecorder *recorder, const Effect *effect);
void trap_record_end(TrapRecorder *recorder, const Machine *m);

/* Fills in a STOP_WATCHPOINT if replaying the record would read or write under a watchpoint. */
bool trap_record_watched(const uint8_t *record, size_t size, const Machine *m, Stop *hit);

bool trap_record_replay(const uint8_t *record, size_t size, Machine *m);

#endif

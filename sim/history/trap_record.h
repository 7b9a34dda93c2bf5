/* One answer from the host, packed: the registers that it changed, and its effects. */
#ifndef SIM_HISTORY_TRAP_RECORD_H
#define SIM_HISTORY_TRAP_RECORD_H

#include "sim/guest.h"
#include "sim/history/journal.h"

/* All that Hooks.trap may set: r0-r14, and these. */
enum { TRAP_FLAGS = REG_PC, TRAP_THREAD_ID, TRAP_WORDS };

typedef struct TrapRecorder {
    uint32_t before[TRAP_WORDS];
    Journal *journal; /* whose draft the record is */
    size_t size, limit;
    bool changed;    /* it had an effect other than a read */
    bool overflowed; /* the record passed the limit, or memory ran short */
} TrapRecorder;

void trap_record_begin(TrapRecorder *recorder, const Machine *m);
void trap_record_effect(TrapRecorder *recorder, const Effect *effect);
void trap_record_end(TrapRecorder *recorder, const Machine *m);

/* Fills in a STOP_WATCHPOINT if replaying the record would read or write under a watchpoint. */
bool trap_record_watched(const uint8_t *record, size_t size, const Machine *m, Stop *hit);

bool trap_record_replay(const uint8_t *record, size_t size, Machine *m);

#endif

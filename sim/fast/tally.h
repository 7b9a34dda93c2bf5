/* What a new block learns about the program as it runs, so that its second translation can follow
 * the path that is usually taken. A tally is only ever a hint. */
#ifndef SIM_FAST_TALLY_H
#define SIM_FAST_TALLY_H

#include <stdint.h>

typedef struct Tally {
    uint32_t key;
    uint16_t runs;
    uint16_t passes; /* how often its condition held, or it went to `value` */
    uint32_t value;  /* for a call by register, the usual target; for a switch, the highest index */
} Tally;

enum { TALLY_COUNT = 1 << 13 };

typedef enum Question { ASK_CONDITION, ASK_TARGET, ASK_INDEX } Question;

/* A conditional jump through a register is asked two things, which must not share a place. */
static inline uint32_t tally_key(uint32_t address, Question question)
{
    return address + (question != ASK_CONDITION);
}

static inline Tally *tally_place(Tally *tallies, uint32_t key)
{
    return &tallies[(key / 2 + key % 2) % TALLY_COUNT];
}

#endif

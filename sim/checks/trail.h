/* When each hand-written instruction last ran, so that a check can name the earlier line that did
 * the damage without recording every write.
 *
 * A stamp is the instruction count plus one. The fast path stamps only the first instruction
 * after each branch; the times of the rest follow from it. Where those leave the stack, lr and
 * d8-d15 alone, it may keep an older stamp, and need not stamp at all unless they write r4-r11. */
#ifndef SIM_CHECKS_TRAIL_H
#define SIM_CHECKS_TRAIL_H

#include "sim/machine.h"

typedef struct Visit {
    Insn insn;
    uint32_t address;
    uint64_t time;
} Visit;

typedef struct Trail {
    Visit *visits; /* oldest first */
    size_t count;
    size_t first_recent; /* the first since the routine was last entered */
} Trail;

bool trail_init(Machine *m);
void trail_release(Machine *m);
uint64_t *trail_stamp(const Machine *m, const CodeRange *range, uint32_t address);

/* The instructions that have run in a frame's routine, and in the one that it has jumped to,
 * leaving out other ways of returning. Free `visits` afterwards. */
Trail trail_of(const Machine *m, const Frame *frame);

/* The latest visit before this time that writes any of these registers, or NULL. */
const Visit *trail_last_write(const Trail *trail, RegisterSet registers, uint64_t before);

#endif

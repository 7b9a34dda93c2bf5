/* The fast path: a cache of decoded blocks, and the threaded code that runs them. */
#ifndef SIM_FAST_CACHE_H
#define SIM_FAST_CACHE_H

#include "sim/machine.h"

/* Runs fewer than `budget` instructions, perhaps none, and leaves the machine just as that many
 * calls of step() would. It ends before anything that could stop the machine or warn, and at the
 * first block after `enough` instructions. */
void cache_run(Machine *m, uint64_t budget, uint64_t enough);

void cache_flush(Machine *m);
void cache_destroy(Machine *m);

#endif

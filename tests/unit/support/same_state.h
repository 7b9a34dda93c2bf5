/* Asserts that two machines have come to the same place, whichever engine took them there. */
#ifndef TESTS_UNIT_SUPPORT_SAME_STATE_H
#define TESTS_UNIT_SUPPORT_SAME_STATE_H

#include "sim/machine.h"

/* Registers, counts, the stop and the call stack. */
void assert_same_place(const Machine *a, const Machine *b);

/* Also which registers have values. The fast path counts one as set a little before it is written,
 * which shows at a stop or at the end of a slice. */
void assert_same_state(const Machine *a, const Machine *b);

/* The bytes of a range, and what the checks know of them. */
void assert_same_memory(Machine *a, Machine *b, uint32_t start, uint32_t size);

#endif

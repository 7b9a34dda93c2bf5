/* How a named check, in the machine or in the host, reports what it finds. Each function returns
 * true if the program may go on, and otherwise has recorded the stop. */
#ifndef SIM_CHECKS_CHECKS_H
#define SIM_CHECKS_CHECKS_H

#include "sim/machine.h"

/* Ignores, warns (once for each place) or stops, as the check's level and any waiver say. The
 * place is finding.pc, or the current instruction if that is 0. */
bool check_report(Machine *m, Stop finding);

/* The innermost frame whose caller is hand-written, if only library code has run since: the
 * library call that the host is serving. NULL otherwise. A tail call counts too. */
const Frame *check_library_call(const Machine *m);

/* The jump by which a frame's hand-written routine has left for the library, or NULL. */
const Frame *check_tail_call_of(const Machine *m, const Frame *frame);

/* For the host, about to print or act on a value from that library call, or from a system call
 * made by hand: reports a register (r0-r7) or memory that was never set. */
bool check_argument_register(Machine *m, unsigned reg);
bool check_argument_memory(Machine *m, uint32_t address, uint32_t size);

#endif

/* What the machine's own checks need beyond checks.h. */
#ifndef SIM_CHECKS_REPORT_H
#define SIM_CHECKS_REPORT_H

#include "sim/checks/checks.h"

/* Whether a check could still have anything to say at this place: it is on, it is not waived, and
 * it would stop or has not warned here yet. Asking first saves working out who is to blame. */
bool check_applies(const Machine *m, Check check, uint32_t place);

/* Notes that a check looked here and found another routine to blame. After many such visits it
 * stops applying, so that the place can run at full speed. */
void check_found_nothing(Machine *m, Check check, uint32_t place);

/* The instruction of the user's that the current one serves: itself, or a call to the library. */
uint32_t check_place(const Machine *m);

#endif

/* The fall-off check: running past the last instruction of hand-written code. Some courses end
 * their programs that way, so in the outermost routine it is an exit; elsewhere it is a fault. */
#ifndef SIM_CHECKS_FALL_OFF_H
#define SIM_CHECKS_FALL_OFF_H

#include "sim/machine.h"

/* Whether a range of hand-written code ends here. */
bool fall_off_ends_at(const Machine *m, uint32_t address);

/* Always stops the machine. */
void fall_off_report(Machine *m, uint32_t end);

#endif

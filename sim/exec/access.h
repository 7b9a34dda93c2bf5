/* Whether an access to guest memory may go ahead, for instructions and for the host alike. */
#ifndef SIM_EXEC_ACCESS_H
#define SIM_EXEC_ACCESS_H

#include "sim/machine.h"

/* Applies permissions and the readonly and heap checks, and gives the range's shadow. */
bool access_permitted(Machine *m, uint32_t address, uint32_t size, Access access,
                      ShadowSummary *shadow);

#endif

/* The callee-saved check: a routine gives back r4-r11 and d8-d15 as it found them. */
#ifndef SIM_CHECKS_CALLEE_SAVED_H
#define SIM_CHECKS_CALLEE_SAVED_H

#include "sim/machine.h"

/* Puts d8-d15 aside for the innermost frame, before its first write to one. Few routines make
 * any, so a call does not copy them. */
void callee_saved_keep_vfp(Machine *m);

bool callee_saved_check(Machine *m, const Frame *frame);

#endif

/* Chooses where floating-point arguments travel: in VFP registers, or in r0-r3. Every file and the
 * library must agree, or the program would link and then sqrt would return its argument. */
#ifndef CLI_TOOLCHAIN_FLOAT_CONVENTION_H
#define CLI_TOOLCHAIN_FLOAT_CONVENTION_H

#include "cli/toolchain/object.h"

/* Sets job->soft_float from the flags and the objects, of which those yet to be compiled are NULL.
 * Reports two that disagree. */
bool float_convention_settle(Job *job, Object *const *objects, size_t count);

#endif

/* Links the user's objects with the guest runtime, which `make` has stripped and mostly linked
 * already (see libc-shim/guest/rules.mk). */
#ifndef CLI_TOOLCHAIN_LINK_H
#define CLI_TOOLCHAIN_LINK_H

#include "cli/toolchain/job.h"

typedef struct LinkInputs {
    GPtrArray *objects;   /* of Object */
    GPtrArray *libraries; /* the names of the user's archives */
    const char *script;   /* the name of the user's linker script, or NULL */
} LinkInputs;

/* Has reported its failure, if it fails. */
bool link_program(Job *job, const LinkInputs *inputs, const char *program);

#endif

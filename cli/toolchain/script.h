/* The user's own linker script, which was written for the objects that their makefile makes. */
#ifndef CLI_TOOLCHAIN_SCRIPT_H
#define CLI_TOOLCHAIN_SCRIPT_H

#include "cli/toolchain/job.h"

/* A temporary name for this file's object, by which a script that names startup.o can find it. */
char *script_name_object(Job *job, const char *file);

/* The path of a copy that names those objects, and no libraries. The name itself if the script is
 * for the linker to find, or to complain of. */
char *script_stage(Job *job, const char *name);

/* If this linker flag names a script, returns the name and moves `flag` to its last word. */
const char *script_in_flag(char *const **flag);

#endif

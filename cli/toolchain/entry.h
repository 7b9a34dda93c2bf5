/* Finds where the user's program begins. */
#ifndef CLI_TOOLCHAIN_ENTRY_H
#define CLI_TOOLCHAIN_ENTRY_H

#include "cli/toolchain/job.h"

/* Puts MARKER_ENTRY there, in one of the Objects. `script` is the text of the user's linker
 * script, or NULL. `called` is set if start-up code is to call it, as it does main; otherwise it
 * is the first instruction to run, and sees the initial stack and registers untouched. */
bool entry_mark(Job *job, const GPtrArray *objects, const char *script, bool *called);

#endif

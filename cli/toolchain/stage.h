/* The copy of an assembly file that the assembler really reads.
 *
 * It has the same lines, and begins with a marker that gives the user's own name for the file, so
 * that messages and debug information never show the copy. What it includes is copied likewise. */
#ifndef CLI_TOOLCHAIN_STAGE_H
#define CLI_TOOLCHAIN_STAGE_H

#include "cli/toolchain/input.h"

enum { STAGE_ADDED_LINES = 3 };

/* `text` is the source's own, or the preprocessor's version of it, and `prelude` goes before it.
 * Returns the copy's path, or NULL after reporting why not. */
char *stage_source(Job *job, const InputFile *source, const char *text, const char *prelude);

#endif

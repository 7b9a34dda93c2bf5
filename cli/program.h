/* From the FILE... on a command line to an image. */
#ifndef CLI_PROGRAM_H
#define CLI_PROGRAM_H

#include "cli/options.h"

/* Opens one ELF or raw file, or builds the sources and opens the result, and applies --waive.
 * Prints the tools' messages on stderr, and returns NULL after saying what was wrong.
 *
 * A built file is deleted at once unless `kept` is given: then it lasts until the caller frees
 * *kept, which is NULL if nothing was built. */
Image *program_open(const Options *options, Build **kept);

#endif

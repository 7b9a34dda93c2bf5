/* The last step of a build: turns the markers in a linked program into its note. */
#ifndef CLI_TOOLCHAIN_STAMP_H
#define CLI_TOOLCHAIN_STAMP_H

#include "cli/toolchain/names.h"

/* Has reported its failure, if it fails. */
bool stamp_program(Job *job, const GPtrArray *objects, const Names *names, const char *program);

#endif

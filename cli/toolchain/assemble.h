/* Assembles a file as its course meant it.
 *
 * A file that assembles as written keeps GNU's meaning, and costs one run of the assembler. Only
 * one that does not is tried again: with `;` as a comment, then in the unified syntax or the Thumb
 * state that a course's Makefile or IDE would have chosen for it. */
#ifndef CLI_TOOLCHAIN_ASSEMBLE_H
#define CLI_TOOLCHAIN_ASSEMBLE_H

#include "cli/toolchain/job.h"

/* Has reported its failure, if it fails. */
bool assemble(Job *job, const char *name, const char *object);

/* Reports that a file's instructions follow data that leaves them misaligned. */
bool assemble_report_misaligned(Job *job, const char *name);

#endif

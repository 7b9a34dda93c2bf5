/* Confined builds, for a stranger's files.
 *
 * A macro can put a file's name together, so no reading of the source can tell what it will pull
 * in. Instead each tool runs with tools/guard.c preloaded, which refuses the open itself and caps
 * the tool's time and memory. That needs no privilege and no kernel feature, so it also holds in
 * the containers that graders use. */
#ifndef CLI_TOOLCHAIN_CONFINE_H
#define CLI_TOOLCHAIN_CONFINE_H

#include "cli/toolchain/job.h"

/* Whether armlet may show what a file holds: always, unless the build is confined. */
bool confine_allows(const Job *job, const char *path);

/* The environment for a confined run of a tool. */
char **confine_environment(const Job *job, const char *tool);

/* Takes the guard's lines out of a tool's output. Reports a refused file, or a guard that never
 * loaded, and returns false. */
bool confine_check_output(Job *job, const char *tool, GString *output);

#endif

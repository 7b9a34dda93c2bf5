/* Runs one program of the toolchain. armlet calls as and ld itself, because going through gcc
 * would take longer than all the rest of a short run. */
#ifndef CLI_TOOLCHAIN_TOOL_H
#define CLI_TOOLCHAIN_TOOL_H

#include "cli/toolchain/job.h"

#define TOOL_ASSEMBLER "arm-none-eabi-as"
#define TOOL_COMPILER "arm-none-eabi-gcc"
#define TOOL_LINKER "arm-none-eabi-ld"

typedef enum ToolResult {
    TOOL_SUCCEEDED,
    TOOL_FAILED,  /* its output says why */
    TOOL_STOPPED, /* it was missing, killed or refused a file, and that has been reported */
} ToolResult;

/* Takes the command, and appends all that the tool prints to `output`, in English. */
ToolResult tool_run(Job *job, GStrvBuilder *command, GString *output);

/* Adds a list of the request's, which may be NULL. */
void tool_add_flags(GStrvBuilder *command, char *const *flags);

/* Adds a user's file, so that no tool can take it for an option. */
void tool_add_file(GStrvBuilder *command, const char *name);

/* The rest of the last flag that begins this way, or NULL. */
const char *tool_flag_value(char *const *flags, const char *prefix);

#endif

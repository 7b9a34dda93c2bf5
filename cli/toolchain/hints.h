/* What to tell someone whose file the assembler or the compiler has rejected. */
#ifndef CLI_TOOLCHAIN_HINTS_H
#define CLI_TOOLCHAIN_HINTS_H

#include "cli/toolchain/input.h"

typedef struct Advice {
    const char *problem; /* plainer words than the tool's, or NULL */
    const char *hint;
} Advice;

/* `code` is the line that the assembler complained of, without its comments. */
Advice advice_for_assembler(const char *complaint, const char *code);

/* Sets `line` to one that shows the file to be for another assembler or processor, or else to 0. */
Advice advice_for_language(const InputFile *source, unsigned *line);

/* Why a name that this file uses may be defined nowhere, or NULL. `source` may be NULL. */
const char *hint_for_undefined(const InputFile *source, const char *name);

const char *hint_for_compiler(const char *output);

#endif

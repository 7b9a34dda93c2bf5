/* C and C++, and the C preprocessor for .S files. */
#ifndef CLI_TOOLCHAIN_COMPILE_H
#define CLI_TOOLCHAIN_COMPILE_H

#include "cli/toolchain/input.h"

/* `language` is gcc's name for it. Both have reported their failure, if they fail. */
bool compile(Job *job, const char *name, const char *language, const char *object);
char *preprocess(Job *job, const InputFile *source);

#endif

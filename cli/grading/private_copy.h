/* Copies one submission, and nothing else, into the folder where it is to be built. */
#ifndef CLI_GRADING_PRIVATE_COPY_H
#define CLI_GRADING_PRIVATE_COPY_H

#include "cli/grading/suite.h"

/* `target` is empty. `operands` is one folder or any number of files. The suite's harness and
 * headers are added, and replace the student's own of the same names. Returns the files to build,
 * relative to `target`. If there was a choice of them, `choice` gets a note on it, to be freed. */
char **private_copy_make(const TestSuite *suite, char *const *operands, const char *target,
                         char **choice, GError **error);

/* Whether the path names a file or a folder, with a link refused. */
bool private_copy_inspect(const char *path, bool *is_folder, GError **error);

#endif

/* Reads the files of a suite, each once, and remembers which they were. */
#ifndef CLI_GRADING_SUITE_FILES_H
#define CLI_GRADING_SUITE_FILES_H

#include "cli/grading/suite.h"

#include <sys/stat.h>

/* A new reference to the file's contents. */
GBytes *suite_read(TestSuite *suite, const char *path, GError **error);

/* Whether this is a file that the suite has read, under whatever name. */
bool suite_owns(const TestSuite *suite, const struct stat *file);

/* Refuses UTF-16, which some Windows tools write unasked. */
bool suite_check_text(const char *path, GBytes *contents, GError **error);

void suite_file_clear(SuiteFile *file);
GPtrArray *suite_file_array_new(void);

#endif

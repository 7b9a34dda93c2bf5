/* Builds with a suite's harness and flags. */
#ifndef CLI_GRADING_HARNESS_H
#define CLI_GRADING_HARNESS_H

#include "cli/grading/suite.h"

/* Compiles the harness once, with no submission near it: that takes longer than all else that a
 * submission needs, and a mistake in it is the suite's and not every student's. A harness that
 * includes a file of the student's is left to be compiled with each. The suite's flags are tried
 * too. */
bool harness_prepare(TestSuite *suite, GError **error);

/* Builds files in a private copy, the harness's among them. */
Build *harness_build(const TestSuite *suite, char *const *files, const char *folder);

bool build_lacks_included_file(const Build *build);

/* Turns a failed build into an error: in GRADING_ERROR, unless this machine is at fault. */
bool harness_check_build(const Build *build, GError **error);

#endif

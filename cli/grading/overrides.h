/* Limits and checks on the command line, which win over a suite's own for every case. */
#ifndef CLI_GRADING_OVERRIDES_H
#define CLI_GRADING_OVERRIDES_H

#include "cli/grading/suite.h"
#include "cli/options.h"

enum { OVERRIDE_OPTIONS = OPTIONS_MACHINE | OPTIONS_MEMORY };

/* Loads a suite, applies those options to it, and prepares its harness. */
TestSuite *suite_open(const char *directory, SuitePurpose purpose, const Options *options,
                      GError **error);

#endif

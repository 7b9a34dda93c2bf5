/* What each section and key of a suite's INI files means. */
#ifndef CLI_GRADING_SUITE_KEYS_H
#define CLI_GRADING_SUITE_KEYS_H

#include "cli/grading/suite.h"

/* Whether the entry is about the suite as a whole, and not about its cases. */
bool key_is_for_suite(const IniEntry *entry);

/* Applies an entry to a case, or with no case to the suite. An error names the entry's place. */
bool key_apply(const IniEntry *entry, TestSuite *suite, TestCase *test, SuitePurpose purpose,
               GError **error);

/* Splits text as a shell would, with no expansion and no comments. Replaces *words. */
bool parse_words(const char *text, char ***words, GError **error);

#endif

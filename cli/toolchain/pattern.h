/* Perl patterns over lines of bytes, which need not be UTF-8. */
#ifndef CLI_TOOLCHAIN_PATTERN_H
#define CLI_TOOLCHAIN_PATTERN_H

#include <glib.h>
#include <stdbool.h>

GRegex *pattern_new(const char *pattern, GRegexCompileFlags flags);

/* Whether a pattern matches, in either case. */
bool matches(const char *pattern, const char *text);

/* The groups of the first such match, the whole being the first; NULL if there is none. */
char **match_groups(const char *pattern, const char *text);

#endif

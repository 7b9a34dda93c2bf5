/* Short views of a program's input and output, of bounded size however long those are. */
#ifndef CLI_GRADING_EXCERPT_H
#define CLI_GRADING_EXCERPT_H

#include "cli/grading/compare.h"

/* In double quotes, with all that cannot be seen written as C's escapes. */
void excerpt_quote(GString *out, Span text);

/* The first or last few lines under a heading; nothing if there are none. */
void excerpt_head(GString *out, const char *heading, Span text);
void excerpt_tail(GString *out, const char *heading, Span text);

/* Where two texts part, after the lines that lead up to it. */
void excerpt_difference(GString *out, const char *name, Span expected, Span actual,
                        Difference difference);

#endif

/* Decides whether a program wrote what was expected, and finds the first difference. */
#ifndef CLI_GRADING_COMPARE_H
#define CLI_GRADING_COMPARE_H

#include <glib.h>
#include <stdbool.h>

/* Borrowed bytes, which may hold anything and need not end with a zero. */
typedef struct Span {
    const char *data;
    size_t size;
} Span;

Span span_of_bytes(GBytes *bytes);
Span span_of_string(const GString *string);
Span span_without_bom(Span text);

/* The length of the LF, CRLF or CR at an offset, or 0. */
size_t span_line_end(Span text, size_t offset);

typedef enum CompareMode {
    COMPARE_LINES,  /* but for line ends, trailing spaces, final blank lines and a BOM */
    COMPARE_TOKENS, /* any run of white space is as good as any other */
    COMPARE_EXACT,
} CompareMode;

/* The tolerance and ignore_case have no effect on COMPARE_EXACT. */
typedef struct Comparison {
    CompareMode mode;
    bool ignore_case;
    bool tolerant;
    double tolerance;
} Comparison;

/* Offsets into each text. */
typedef struct Difference {
    size_t expected, actual;
} Difference;

/* True if they agree. Otherwise fills in where they part. */
bool compare_text(const Comparison *how, Span expected, Span actual, Difference *difference);

/* The tolerance is absolute for expected values up to 1, and relative above that. */
bool compare_numbers(const Comparison *how, double expected, double actual);

#endif

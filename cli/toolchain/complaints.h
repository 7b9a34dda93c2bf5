/* The assembler's errors and warnings, taken apart. */
#ifndef CLI_TOOLCHAIN_COMPLAINTS_H
#define CLI_TOOLCHAIN_COMPLAINTS_H

#include <glib.h>
#include <stdbool.h>

typedef struct Complaint {
    char *file;    /* or NULL */
    unsigned line; /* or 0 */
    bool error;
    char *text;
} Complaint;

/* A list of Complaint, which holds at least one error if the assembler failed. */
GPtrArray *complaints_parse(const char *output, bool failed);

#endif

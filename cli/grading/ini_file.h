/* Reads an INI file into entries that remember their place, so that an error can name it. */
#ifndef CLI_GRADING_INI_FILE_H
#define CLI_GRADING_INI_FILE_H

#include "cli/grading/compare.h"
#include "cli/grading/failure.h"

typedef struct IniEntry {
    char *section; /* in lower case; "" before the first */
    char *pattern; /* what follows the name, as in [case secret-*], or NULL */
    char *key, *value;
    char *place; /* "file:line" */
} IniEntry;

/* An array of IniEntry pointers, in the file's order. */
GPtrArray *ini_file_parse(const char *path, Span text, GError **error);

#endif

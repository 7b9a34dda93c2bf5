/* The user's text files: read once, with line ends and byte-order marks made plain, and searched
 * for the lines that messages name. */
#ifndef CLI_TOOLCHAIN_SOURCE_H
#define CLI_TOOLCHAIN_SOURCE_H

#include "cli/toolchain/job.h"

typedef struct Source {
    char *name;
    char *text;     /* every line ends in one \n */
    char *code;     /* source_mask of the text */
    GArray *starts; /* of size_t: where each line begins */
    bool semicolon_comments;
} Source;

/* The bytes of a regular file that this build may read. Reports why not, and returns NULL. */
GString *source_read_bytes(Job *job, const char *name);

/* Reads a file, if this build has not yet. Reports why not, and returns NULL. */
Source *source_load(Job *job, const char *name);

/* Likewise, but says nothing. */
Source *source_find(Job *job, const char *name);

void source_free(Source *source);

/* Assembly text of the same length, with comments and the insides of quotes blanked. A semicolon
 * stays, even where it starts a comment. */
char *source_mask(const char *text, bool semicolon_comments);

void source_use_semicolon_comments(Source *source);

/* One line of `text` or of `code`, without its end. NULL if there is no such line. */
char *source_line(const Source *source, const char *text, unsigned number);

/* The line of `code` in which the first match of a Perl pattern begins, or 0. */
unsigned source_search(const Source *source, const char *pattern);

/* Where assembly defines a label, or first uses one. They look in `file` and then in the rest. */
FileLine source_definition(Job *job, const char *file, const char *label);
FileLine source_use(Job *job, const char *file, const char *label);

#endif

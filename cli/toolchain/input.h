/* The user's text files: read once, with line ends and byte-order marks made plain, and searched
 * for the lines that messages name. */
#ifndef CLI_TOOLCHAIN_INPUT_H
#define CLI_TOOLCHAIN_INPUT_H

#include "cli/toolchain/job.h"

typedef struct InputFile {
    char *name;
    char *text;     /* every line ends in one \n */
    char *code;     /* input_mask of the text */
    GArray *starts; /* of size_t: where each line begins */
    bool semicolon_comments;
} InputFile;

/* The bytes of a regular file that this build may read. Reports why not, and returns NULL. */
GString *input_read_bytes(Job *job, const char *name);

/* Reads a file, if this build has not yet. Reports why not, and returns NULL. */
InputFile *input_load(Job *job, const char *name);

/* Likewise, but says nothing. */
InputFile *input_find(Job *job, const char *name);

void input_free(InputFile *source);

/* Assembly text of the same length, with comments and the insides of quotes blanked. A semicolon
 * stays, even where it starts a comment. */
char *input_mask(const char *text, bool semicolon_comments);

void input_use_semicolon_comments(InputFile *source);

/* One line of `text` or of `code`, without its end. NULL if there is no such line. */
char *input_line(const InputFile *source, const char *text, unsigned number);

/* The line of `code` in which the first match of a Perl pattern begins, or 0. */
unsigned input_search(const InputFile *source, const char *pattern);

/* Where assembly defines a label, or first uses one. They look in `file` and then in the rest. */
FileLine input_definition(Job *job, const char *file, const char *label);
FileLine input_use(Job *job, const char *file, const char *label);

#endif

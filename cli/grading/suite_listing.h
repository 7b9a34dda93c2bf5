/* Sorts the files in a suite's folder into cases, by their names. */
#ifndef CLI_GRADING_SUITE_LISTING_H
#define CLI_GRADING_SUITE_LISTING_H

#include <glib.h>
#include <stdbool.h>

typedef enum Part { PART_IN, PART_ARGS, PART_INI, PART_OUT, PART_ERR, PART_COUNT } Part;

/* The files that share a name. */
typedef struct Candidate {
    char *name, *sort_key;
    char *paths[PART_COUNT];
} Candidate;

typedef struct Listing {
    GPtrArray *candidates; /* in natural order */
    char *suite_ini;       /* its path, or NULL */
    GPtrArray *misnamed;   /* paths such as 1.in.txt, which is how Notepad saves 1.in */
} Listing;

/* The listing is to be cleared even after an error. */
bool listing_read(Listing *listing, const char *directory, GError **error);
void listing_clear(Listing *listing);

/* The name of the case that a file would belong to, to be freed; NULL if it has no such ending. */
char *case_name_of(const char *file);

#endif

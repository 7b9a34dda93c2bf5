/* Programs linked by the real toolchain, for the loader's tests. */
#ifndef TESTS_UNIT_SUPPORT_LINKED_H
#define TESTS_UNIT_SUPPORT_LINKED_H

#include "loader/listing.h"

typedef struct Linked {
    char *folder, *path;
    Image *image; /* NULL until linked_open */
} Linked;

/* Saves the source under this name in a new folder, and runs `COMMAND NAME -o program` there. */
Linked *linked_build(const char *command, const char *name, const char *source);

/* Opens the program, which must succeed. */
Image *linked_open(Linked *linked);

/* Assembly with debug information, and no library. */
Linked *linked_assembly(const char *source);

void linked_free(Linked *linked);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Linked, linked_free)

#endif

/* What armlet knows of the C library's routines, by name. */
#ifndef LOADER_LIBRARY_H
#define LOADER_LIBRARY_H

#include "loader/internal.h"

/* Fills in the role, arguments and scratch registers. False if nothing is known of that name. */
bool library_describe(const Image *image, const char *symbol, Routine *routine);

/* One stub in a dynamically linked program's procedure linkage table. */
typedef struct Import {
    uint32_t start, end;
    const char *name;
} Import;

/* Sorted. */
GArray *library_imports(const ElfFile *file);

#endif

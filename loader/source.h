/* The text of the user's source files, read when first needed. */
#ifndef LOADER_SOURCE_H
#define LOADER_SOURCE_H

#include "loader/internal.h"

/* Its lines, without line ends or a byte-order mark. There are none if it cannot be read. */
const GPtrArray *source_lines(Image *image, const char *path);

/* A line of a file that the unit's debug information names. */
SourceLine source_line(Image *image, const SourceUnit *unit, const char *file, unsigned number);

#endif

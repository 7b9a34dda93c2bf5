/* Writes one DWARF 4 compilation unit that describes assembly code. */
#ifndef GDBSTUB_FRAMES_UNIT_WRITER_H
#define GDBSTUB_FRAMES_UNIT_WRITER_H

#include "gdbstub/frames/elf_copy.h"
#include "gdbstub/frames/frames.h"

/* What one unit will hold. */
typedef struct UnitContents {
    const SourceUnit *source; /* NULL for code that came with no debug information */
    GArray *parts;            /* of RoutinePart */
    GPtrArray *labels;        /* of Symbol: the data */
    GPtrArray *constants;     /* likewise; see image_constants */
    const char *outsider;     /* the name of the one part, if that is no code of the program's */
} UnitContents;

/* Appends the abbreviations that units use, and returns their offset. */
guint unit_write_abbreviations(ElfCopy *copy);

void unit_write(Image *image, ElfCopy *copy, guint abbreviations, const UnitContents *contents);

#endif

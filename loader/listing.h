/* The parts of a program file, for pictures of its memory. Addresses are those of the running
 * program. Each array is sorted by address and belongs to the image. */
#ifndef LOADER_LISTING_H
#define LOADER_LISTING_H

#include "loader/symbols.h"

/* A PT_LOAD. A raw binary has one. */
typedef struct Segment {
    uint32_t address, size;
    uint32_t load_address; /* differs from `address` where start-up code copies it from flash */
    uint32_t file_offset, file_size;
    unsigned permissions; /* PERMIT_ bits, as the file declares them */
} Segment;

/* A section that takes up memory. A stripped or raw image may have none. */
typedef struct Section {
    uint32_t address, size;
    const char *name;
    uint32_t file_offset;
    bool in_file;         /* false for .bss and its like */
    unsigned permissions; /* PERMIT_ bits */
    unsigned index;       /* in the file's section table */
} Section;

const Segment *image_segments(const Image *image, size_t *count);
const Section *image_sections(const Image *image, size_t *count);
const Section *image_section_at(const Image *image, uint32_t address);

/* Every label and function, the library's included. */
const Symbol *image_symbols(Image *image, size_t *count);

#endif

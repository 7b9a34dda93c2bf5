/* Names and source lines for addresses. Strings belong to the image. */
#ifndef LOADER_SYMBOLS_H
#define LOADER_SYMBOLS_H

#include "loader/image.h"

typedef struct Symbol {
    uint32_t address; /* without the Thumb bit */
    uint32_t size;    /* its own, or else up to the next label or the section's end */
    const char *name;
    const char *section;
    bool code, thumb;
    bool users; /* defined in the user's own files */
    bool global;
    bool typed;    /* .type calls it a function */
    unsigned file; /* the same for all the local symbols of one object file; 0 for a global one */
} Symbol;

typedef struct SourceLine {
    const char *file; /* as the user wrote it */
    const char *path; /* where to read it */
    unsigned number;
} SourceLine;

/* Each returns NULL, or false, if there is none. The user's symbols win over the library's. */
const Symbol *symbol_named(Image *image, const char *name);
const Symbol *symbol_at(Image *image, uint32_t address);

/* The routine that holds an instruction, and not the nearest label. */
const Symbol *symbol_routine_at(Image *image, uint32_t address);

/* The linker reaches a far or Thumb routine through a stub, named __NAME_veneer or the like. This
 * gives NAME, or a copy of any other name. Free it afterwards. */
char *symbol_behind_veneer(const char *name);

bool line_of_instruction(Image *image, uint32_t address, SourceLine *line);
bool line_of_symbol(Image *image, const Symbol *symbol, SourceLine *line);

/* Whether the user declared a label with .word, .double or the like. */
bool symbol_holds_numbers(Image *image, const Symbol *symbol);

/* The line as written, without its line end or a byte-order mark. */
const char *line_text(Image *image, const SourceLine *line);

#endif

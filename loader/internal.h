/* The inside of an Image, for the loader's own files and for the debugger's copy of the program.
 *
 * Opening does only what a clean run needs. Symbols, lines and source text wait until asked for. */
#ifndef LOADER_INTERNAL_H
#define LOADER_INTERNAL_H

#include "loader/attributes.h"
#include "loader/extents.h"
#include "loader/note.h"

#include <elfutils/libdw.h>

/* Which stock start-up code calls main. */
typedef enum Startup { STARTUP_OTHER, STARTUP_NEWLIB, STARTUP_PICOLIBC } Startup;

/* A compilation unit of the user's own, or one that was built beside main's. */
typedef struct SourceUnit {
    Dwarf_Die die;
    bool assembly, on_disk;
} SourceUnit;

/* A stretch of code that belongs to the routine at `entry`. Most routines have just one. */
typedef struct RoutinePart {
    uint32_t start, end, entry;
} RoutinePart;

typedef struct SymbolIndex SymbolIndex;

struct Image {
    ElfFile file;
    ElfFile interpreter; /* all zero if there is none */
    char *sysroot;
    Runtime runtime;
    Startup startup;
    Attributes attributes;
    uint32_t entry, user_entry; /* plus 1 for Thumb */
    uint32_t main;              /* likewise, or 0 */
    Extent exit;                /* _exit; may be empty */
    Extent getc_mask;           /* see runtime.c; may be empty */
    bool system_control;        /* it has Cortex-M code, though its profile is not M */
    uint32_t ram_end;           /* where its linker script puts the top of the stack, or 0 */
    GArray *owned;              /* of NoteRange: the user's code and data */

    CodeMap code;
    GArray *code_ranges, *routines, *traits; /* what `code` points into */
    GArray *hand_parts; /* of RoutinePart, for hand-written code; may be NULL */

    Dwarf *dwarf;
    GArray *units;       /* of SourceUnit; see image_units */
    GArray *unit_ranges; /* see unit_at */
    SymbolIndex *symbols;
    char *source_directory;
    GHashTable *sources; /* see source.h */
    SourceLine recent_line;
    const SourceUnit *recent_unit;
    GRegex *data_line;
    GHashTable *declarations; /* see declarations.h */
    GStringChunk *strings;
};

/* Keeps one copy of a string for as long as the image is open. */
const char *image_keep(Image *image, const char *string);

/* runtime.c: fills in runtime, startup, main, exit, getc_mask and ram_end. */
void runtime_identify(Image *image);

/* ownership.c: each fills in `owned`. The first is false if armlet did not build the program. */
bool ownership_from_note(Image *image);
void ownership_from_units(Image *image);
void ownership_from_sections(Image *image);

GArray *image_units(Image *image);
SourceUnit *unit_at(Image *image, uint32_t address);

/* A string attribute of the unit, such as DW_AT_name, or NULL. */
const char *unit_string(const SourceUnit *unit, unsigned name);

/* Where a file that the unit names can be read. */
char *unit_path(const SourceUnit *unit, const char *file);

/* code.c: fills in the code map. */
void code_map_build(Image *image);

/* symbols.c */
void symbol_index_free(SymbolIndex *index);

/* Symbols for what .equ, .set and = have named, each with its value in place of an address. */
GArray *image_constants(Image *image);

/* An address in the user's code that came from this Symbol.file, or UINT32_MAX. */
uint32_t code_of_file(Image *image, unsigned file);

/* As far as the symbol table tells. */
bool code_is_from_assembly(Image *image, uint32_t address);
bool code_is_thumb(Image *image, uint32_t address);

/* Every routine that was written by hand, or that has no typed symbol: RoutineParts by address. */
GArray *image_routine_parts(Image *image);

#endif

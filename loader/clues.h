/* What the string tables of a program's debug information tell of its user's source files.
 *
 * Stock libraries bring dozens of compilation units, and libdw takes longer to visit them than a
 * short program takes to run. The tables are quicker, and say which units are worth waiting for. */
#ifndef LOADER_CLUES_H
#define LOADER_CLUES_H

#include "loader/elf_file.h"

enum { MAX_CLUES = 32 };

typedef struct Clues {
    const char *folders[MAX_CLUES], *files[MAX_CLUES]; /* those that are on disk */
    size_t folder_count, file_count;
    bool incomplete; /* any unit at all may be the user's */
} Clues;

Clues clues_find(const ElfFile *file);

/* Crosses off the file that a unit of this name was made from. */
void clues_cross_off(Clues *clues, const char *unit_name);

/* Whether it is where newlib, libgcc or libstdc++ is built, which saves looking for their files. */
bool is_library_folder(const char *path);

#endif

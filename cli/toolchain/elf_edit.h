/* Small changes to a 32-bit ARM ELF file, made with libelf, since objcopy would cost a process.
 * Nothing in the file moves: a section that grows is written again at the end. */
#ifndef CLI_TOOLCHAIN_ELF_EDIT_H
#define CLI_TOOLCHAIN_ELF_EDIT_H

#include "cli/toolchain/job.h"

#include <libelf.h>

typedef struct ElfEdit {
    int descriptor;
    Elf *elf;
    Elf32_Ehdr *header;
    size_t section_count;
    size_t symbol_table; /* its section, or 0 */
    GArray *symbols;     /* of Elf32_Sym; both are written back by elf_edit_save */
    GString *names;
    GPtrArray *buffers;
    uint32_t end;
} ElfEdit;

/* NULL if it is not a sound file of this ELF type, for little-endian ARM. */
ElfEdit *elf_edit_open(const char *path, unsigned type);

/* Reports why not, as the fault of the disk or of the file that messages call `name`. */
bool elf_edit_save(Job *job, ElfEdit *edit, const char *name);

void elf_edit_close(ElfEdit *edit);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ElfEdit, elf_edit_close)

/* May be changed in place. NULL for index 0, and for the special indexes of symbols. */
Elf32_Shdr *elf_edit_section(const ElfEdit *edit, size_t index);
const char *elf_edit_section_name(const ElfEdit *edit, size_t index);

/* Empty if the section has no bytes in the file. */
const Elf_Data *elf_edit_contents(const ElfEdit *edit, size_t index);

void elf_edit_append(ElfEdit *edit, size_t index, const void *bytes, size_t size);
void elf_edit_add_section(ElfEdit *edit, const char *name, unsigned type, const void *bytes,
                          size_t size);

static inline Elf32_Sym *elf_edit_symbol(const ElfEdit *edit, size_t index)
{
    return &g_array_index(edit->symbols, Elf32_Sym, index);
}

/* Good until the next name is added. */
static inline const char *elf_edit_name(const ElfEdit *edit, const Elf32_Sym *symbol)
{
    return edit->names->str + symbol->st_name;
}

/* Returns the value for st_name. */
uint32_t elf_edit_add_name(ElfEdit *edit, const char *name);

#endif

/* One ARM ELF file, or a raw binary, whose headers have all been checked against its size. */
#ifndef LOADER_ELF_FILE_H
#define LOADER_ELF_FILE_H

#include "loader/listing.h"

#include <gelf.h>

typedef struct SymbolTable {
    const Elf32_Sym *entries;
    size_t count, first_global;
    const char *names;
    size_t names_size;
} SymbolTable;

typedef struct ElfFile {
    char *name;
    GMappedFile *mapping;
    const uint8_t *bytes;
    size_t size;
    Elf *elf;         /* NULL for a raw binary */
    GArray *segments; /* of Segment, sorted and disjoint */
    GArray *sections; /* of Section, likewise, and each inside a segment */
    SymbolTable symbols;
    uint32_t bias; /* already added to every address here, but not to those in `symbols` */
    uint32_t entry;
    uint32_t headers_address, header_count; /* the program headers, once loaded */
    const char *interpreter;
    bool for_linux;
} ElfFile;

/* Sets "NAME: MESSAGE" as the error, and returns false. */
bool loader_fail(GError **error, const char *name, const char *format, ...) G_GNUC_PRINTF(3, 4);

/* A position-independent file is placed `bias` higher. Close it whether or not these succeed. */
bool elf_file_open(ElfFile *file, const char *path, const char *name, uint32_t bias,
                   GError **error);
bool elf_file_open_raw(ElfFile *file, const char *path, const char *name, uint32_t address,
                       GError **error);
void elf_file_close(ElfFile *file);

/* The contents of the first section of this name, or NULL. */
Elf_Data *elf_file_section_data(const ElfFile *file, const char *name);

const Segment *elf_file_segment_at(const ElfFile *file, uint32_t address);

/* The file's bytes for a range of addresses, or NULL if it does not hold them all. */
const uint8_t *elf_file_bytes_at(const ElfFile *file, uint32_t address, uint32_t size);
bool elf_file_word_at(const ElfFile *file, uint32_t address, uint32_t *word);

/* Just past the last segment. */
uint32_t elf_file_end(const ElfFile *file);

SymbolTable elf_file_symbol_table(const ElfFile *file, Elf_Scn *section);

static inline const char *symbol_table_name(const SymbolTable *table, const Elf32_Sym *entry)
{
    return entry->st_name < table->names_size ? table->names + entry->st_name : "";
}

/* Whether it names a place in the program, unlike a constant, a file or a thread's variable. */
static inline bool elf_symbol_is_address(const Elf32_Sym *entry)
{
    unsigned type = ELF32_ST_TYPE(entry->st_info);
    return entry->st_shndx != SHN_UNDEF && entry->st_shndx < SHN_LORESERVE &&
           (type <= STT_FUNC || type == STT_GNU_IFUNC);
}

static inline bool elf_symbol_is_function(const Elf32_Sym *entry)
{
    unsigned type = ELF32_ST_TYPE(entry->st_info);
    return type == STT_FUNC || type == STT_GNU_IFUNC;
}

static inline uint32_t elf_symbol_address(const ElfFile *file, const Elf32_Sym *entry)
{
    return (entry->st_value & (elf_symbol_is_function(entry) ? ~1u : ~0u)) + file->bias;
}

/* 'a', 't' or 'd' for the mapping symbols that open A32 code, Thumb code and data; otherwise 0. */
static inline char mapping_symbol_kind(const char *name)
{
    bool mapping = name[0] == '$' && (name[1] == 'a' || name[1] == 't' || name[1] == 'd') &&
                   (name[2] == '\0' || name[2] == '.');
    return mapping ? name[1] : 0;
}

#endif

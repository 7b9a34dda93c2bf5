/* A copy of a program's ELF file, whose sections that are not loaded can be edited, and the few
 * encodings that DWARF is written in. */
#ifndef GDBSTUB_FRAMES_ELF_COPY_H
#define GDBSTUB_FRAMES_ELF_COPY_H

#include "loader/internal.h"

typedef struct ElfCopy ElfCopy;

/* A raw binary is wrapped in an ELF file. */
ElfCopy *elf_copy_begin(const Image *image);

/* The section's contents, to edit or add to. A new section starts empty. */
GByteArray *elf_copy_section(ElfCopy *copy, const char *name);

void elf_copy_drop(ElfCopy *copy, const char *name);

/* Frees the copy. */
GBytes *elf_copy_finish(ElfCopy *copy);

void put_byte(GByteArray *bytes, uint8_t value);
void put_half(GByteArray *bytes, uint16_t value);
void put_word(GByteArray *bytes, uint32_t value);
void put_uleb(GByteArray *bytes, uint32_t value);
void put_string(GByteArray *bytes, const char *string);
void pad_to_word(GByteArray *bytes);

#define PUT_BYTES(bytes, ...)                                                                      \
    g_byte_array_append(bytes, (const uint8_t[]){__VA_ARGS__}, sizeof((uint8_t[]){__VA_ARGS__}))

/* Opens a record with a length word, which end_record fills in. Returns the record's offset. */
guint begin_record(GByteArray *bytes);
void end_record(GByteArray *bytes, guint record);

#endif

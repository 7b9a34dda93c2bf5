/* Words for registers, addresses and instructions, shared by messages, traces and pictures. */
#ifndef CLI_EXPLAIN_NAMES_H
#define CLI_EXPLAIN_NAMES_H

#include "cli/terminal.h"
#include "loader/symbols.h"

/* A short phrase held by value, so that it can be an argument with nothing to free:
 * printf("%s", name_of_register(4).text). One that is too long is cut short. */
typedef struct Phrase {
    char text[320];
} Phrase;

Phrase phrase(const char *format, ...) G_GNUC_PRINTF(1, 2);

/* "r4", "sp", "d8" or "the flags", for a value of Stop.reg. */
Phrase name_of_register(unsigned reg);

/* "1,048,576" */
Phrase name_of_count(uint64_t count);

/* "8 MiB" or "100 bytes" */
Phrase name_of_size(uint64_t size);

/* "NzCv": a capital for each flag that is set. */
Phrase name_of_flags(const Cpu *cpu);

/* A VFP register's bits and the number that they stand for: "0x3fc00000 (1.5)". */
Phrase name_of_single(uint32_t bits);
Phrase name_of_double(uint64_t bits);

/* "Stack::push" for a mangled C++ name; any other as it is. */
Phrase name_of_symbol(const char *name);

/* The routine that holds an instruction, or else its address. */
Phrase name_of_routine(Image *image, uint32_t address);

/* "table" or "table+8"; "" if no label covers the address. */
Phrase name_of_address(Image *image, uint32_t address);

/* "sum.s:10" for the user's own code, or else the address. */
Phrase name_of_line(Image *image, uint32_t address);

/* The user's label that a value is likely to be a pointer to, or NULL. */
const Symbol *label_pointed_to(Image *image, uint32_t value);

/* A value in its most telling short form: "-4", "table", "91200 (table+8)" or "0xdeadbeef". */
Phrase name_of_value(Image *image, uint32_t value);

/* The line of an instruction, if it is the user's: a library's lines would help nobody. */
bool users_line(Image *image, uint32_t address, SourceLine *line);

#endif

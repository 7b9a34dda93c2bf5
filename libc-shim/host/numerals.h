/* Reads numbers as glibc's scanf does on 32-bit ARM: no more than `width` bytes, and with one byte
 * of lookahead, so what was read of a number that fails stays read. */
#ifndef LIBC_SHIM_HOST_NUMERALS_H
#define LIBC_SHIM_HOST_NUMERALS_H

#include "libc-shim/host/input.h"

typedef struct Integer {
    uint64_t magnitude;
    bool negative, overflowed;
} Integer;

/* Base 0 takes the base from a prefix. */
bool numeral_read_integer(Reader *reader, size_t width, unsigned base, Integer *integer);

/* What strtol and its kin give for a type of 4 or 8 bytes. Sets *error to ERANGE if need be. */
uint64_t numeral_fit(const Integer *integer, unsigned size, bool is_signed, int *error);

/* The bits of a float or a double, by its size. */
bool numeral_read_real(Reader *reader, size_t width, unsigned size, uint64_t *bits, int *error);

/* Passes a word, in either case, for as long as the input matches it. */
bool numeral_read_word(Reader *reader, size_t width, const char *word);

void numeral_skip_space(Reader *reader);

static inline bool is_space(int c)
{
    return c == ' ' || (c >= '\t' && c <= '\r');
}

#endif

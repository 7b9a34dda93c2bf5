#include "libc-shim/host/numerals.h"

#include <errno.h>
#include <locale.h>
#include <stdlib.h>
#include <string.h>

typedef struct Field {
    Reader *reader;
    size_t end;
} Field;

static Field field_of(Reader *reader, size_t width)
{
    return (Field){reader, reader->count + width};
}

/* The next byte in lower case, or EOF at the end of the field. */
static inline int peek(const Field *field)
{
    int c = field->reader->count < field->end ? reader_peek(field->reader) : EOF;
    return c >= 'A' && c <= 'Z' ? c - 'A' + 'a' : c;
}

static inline bool accept(const Field *field, int wanted)
{
    bool found = peek(field) == wanted;
    field->reader->count += found;
    return found;
}

static inline bool accept_sign(const Field *field)
{
    return accept(field, '-') || accept(field, '+');
}

/* The next byte's value as a digit, or -1. */
static inline int accept_digit(const Field *field, unsigned base)
{
    int c = peek(field);
    unsigned value = c >= 'a' ? (unsigned)c - 'a' + 10 : c <= '9' ? (unsigned)c - '0' : base;
    if (value >= base)
        return -1;
    field->reader->count++;
    return (int)value;
}

/* The byte that does not match is used up too. */
static bool accept_word(const Field *field, const char *word)
{
    for (; *word; word++) {
        int c = peek(field);
        field->reader->count += c != EOF;
        if (c != *word)
            return false;
    }
    return true;
}

bool numeral_read_word(Reader *reader, size_t width, const char *word)
{
    Field field = field_of(reader, width);
    while (*word && accept(&field, (unsigned char)*word))
        word++;
    return !*word;
}

void numeral_skip_space(Reader *reader)
{
    while (is_space(reader_peek(reader)))
        reader->count++;
}

bool numeral_read_integer(Reader *reader, size_t width, unsigned base, Integer *integer)
{
    Field field = field_of(reader, width);
    *integer = (Integer){.negative = peek(&field) == '-'};
    accept_sign(&field);
    bool found = accept(&field, '0');
    if (found && (base == 0 || base == 16) && accept(&field, 'x'))
        base = 16;
    else if (base == 0)
        base = found ? 8 : 10;
    for (int digit; (digit = accept_digit(&field, base)) >= 0; found = true) {
        uint64_t *value = &integer->magnitude;
        if (__builtin_mul_overflow(*value, base, value) ||
            __builtin_add_overflow(*value, digit, value))
            integer->overflowed = true;
    }
    reader_peek(reader); /* glibc looks past a full field too, and so can meet the end */
    return found;
}

uint64_t numeral_fit(const Integer *integer, unsigned size, bool is_signed, int *error)
{
    uint64_t largest = UINT64_MAX >> (64 - 8 * size);
    if (is_signed)
        largest = largest / 2 + integer->negative;
    if (!integer->overflowed && integer->magnitude <= largest)
        return integer->negative ? -integer->magnitude : integer->magnitude;
    *error = ERANGE;
    return is_signed && integer->negative ? -largest : largest;
}

static bool accept_digits(const Field *field, unsigned base)
{
    size_t start = field->reader->count;
    while (accept_digit(field, base) >= 0)
        continue;
    return field->reader->count > start;
}

static bool accept_real(const Field *field)
{
    Reader *reader = field->reader;
    accept_sign(field);
    if (peek(field) == 'n')
        return accept_word(field, "nan");
    if (peek(field) == 'i')
        return accept_word(field, "inf") && (peek(field) != 'i' || accept_word(field, "inity"));

    bool zero = accept(field, '0');
    bool hexadecimal = zero && reader->count + 1 < field->end && accept(field, 'x');
    size_t prefix_end = reader->count;
    unsigned base = hexadecimal ? 16 : 10;
    bool digits = accept_digits(field, base) || (zero && !hexadecimal);
    if (accept(field, '.') && accept_digits(field, base))
        digits = true;
    if (digits && accept(field, hexadecimal ? 'p' : 'e')) {
        accept_sign(field);
        accept_digits(field, 10);
    }
    return hexadecimal ? reader->count > prefix_end : digits;
}

bool numeral_read_real(Reader *reader, size_t width, unsigned size, uint64_t *bits, int *error)
{
    Field field = field_of(reader, width);
    size_t start = reader->count;
    if (!accept_real(&field))
        return false;
    Host *host = reader->host;
    GString *text = g_string_truncate(host->text, 0);
    g_string_append_len(text, reader_text(reader) + start, (gssize)(reader->count - start));
    host->work += 2 * COST_CONVERSION + 2 * text->len;

    locale_t plain = newlocale(LC_ALL_MASK, "C", NULL);
    errno = 0;
    *bits = 0;
    if (size == sizeof(float))
        memcpy(bits, &(float){strtof_l(text->str, NULL, plain)}, size);
    else
        memcpy(bits, &(double){strtod_l(text->str, NULL, plain)}, size);
    *error = errno ? errno : *error;
    freelocale(plain);
    return true;
}

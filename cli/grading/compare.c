#include "cli/grading/compare.h"

#include <math.h>
#include <string.h>

Span span_of_bytes(GBytes *bytes)
{
    Span span = {"", 0};
    if (bytes && g_bytes_get_size(bytes))
        span.data = g_bytes_get_data(bytes, &span.size);
    return span;
}

Span span_of_string(const GString *string)
{
    return (Span){string->str, string->len};
}

Span span_without_bom(Span text)
{
    if (text.size >= 3 && memcmp(text.data, "\xef\xbb\xbf", 3) == 0)
        return (Span){text.data + 3, text.size - 3};
    return text;
}

size_t span_line_end(Span text, size_t offset)
{
    if (offset >= text.size || (text.data[offset] != '\n' && text.data[offset] != '\r'))
        return 0;
    return text.data[offset] == '\r' && offset + 1 < text.size && text.data[offset + 1] == '\n' ? 2
                                                                                                : 1;
}

bool compare_numbers(const Comparison *how, double expected, double actual)
{
    if (expected == actual || (isnan(expected) && isnan(actual)))
        return true;
    if (!how->tolerant || !isfinite(expected) || !isfinite(actual))
        return false;
    /* The slack lets 0.3 and 0.4 be within 0.1, though none of the three is exact in binary. */
    return fabs(expected - actual) <= how->tolerance * fmax(1, fabs(expected)) * (1 + 1e-9);
}

/* A place in a text, from which what does not matter is skipped as it is reached. */
typedef struct Cursor {
    Span text;
    size_t at;
    size_t inner_space_end; /* spaces before this are known not to end their line */
} Cursor;

enum { END_OF_TEXT = -1 };

static int peek(const Cursor *cursor, size_t offset)
{
    return offset < cursor->text.size ? (unsigned char)cursor->text.data[offset] : END_OF_TEXT;
}

static bool is_space(int c)
{
    return c != END_OF_TEXT && g_ascii_isspace(c);
}

static bool is_digit(int c)
{
    return c >= '0' && c <= '9';
}

static Cursor cursor_start(Span text, CompareMode mode)
{
    Cursor cursor = {.text = text};
    if (mode == COMPARE_EXACT)
        return cursor;
    cursor.at = text.size - span_without_bom(text).size;
    while (cursor.text.size > cursor.at && is_space(peek(&cursor, cursor.text.size - 1)))
        cursor.text.size--;
    while (mode == COMPARE_TOKENS && is_space(peek(&cursor, cursor.at)))
        cursor.at++;
    return cursor;
}

static void skip_trailing_spaces(Cursor *cursor)
{
    if (cursor->at < cursor->inner_space_end)
        return;
    size_t end = cursor->at;
    while (peek(cursor, end) == ' ' || peek(cursor, end) == '\t')
        end++;
    if (span_line_end(cursor->text, end))
        cursor->at = end;
    else
        cursor->inner_space_end = end;
}

/* Takes one character, as the comparison sees it. */
static int take(Cursor *cursor, const Comparison *how)
{
    if (how->mode == COMPARE_LINES) {
        skip_trailing_spaces(cursor);
        size_t line_end = span_line_end(cursor->text, cursor->at);
        cursor->at += line_end;
        if (line_end)
            return '\n';
    }
    int c = peek(cursor, cursor->at);
    if (c == END_OF_TEXT)
        return c;
    cursor->at++;
    if (how->mode == COMPARE_TOKENS && is_space(c)) {
        while (is_space(peek(cursor, cursor->at)))
            cursor->at++;
        return ' ';
    }
    return how->ignore_case && how->mode != COMPARE_EXACT ? (unsigned char)g_ascii_tolower((char)c)
                                                          : c;
}

typedef struct Number {
    size_t length;
    bool whole; /* written with no point and no exponent */
    double value;
} Number;

/* Reads a decimal number, unless the cursor is in the middle of a word or of another number. */
static bool number_at(const Cursor *cursor, Number *number)
{
    int before = cursor->at ? peek(cursor, cursor->at - 1) : ' ';
    bool in_exponent = (before == '+' || before == '-') && cursor->at >= 2 &&
                       g_ascii_tolower(cursor->text.data[cursor->at - 2]) == 'e';
    if (g_ascii_isalnum(before) || before == '.' || in_exponent)
        return false;

    char digits[400]; /* printf("%f") of the largest double fits */
    size_t length = 0;
    for (int c; length < sizeof digits - 1; length++) {
        c = peek(cursor, cursor->at + length);
        if (!is_digit(c) && (c <= 0 || !strchr("+-.eE", c)))
            break;
        digits[length] = (char)c;
    }
    digits[length] = '\0';

    char *end;
    number->value = g_ascii_strtod(digits, &end);
    if (end > digits && end[-1] == '.') /* a full stop */
        end--;
    *end = '\0';
    number->length = (size_t)(end - digits);
    number->whole = !strpbrk(digits, ".eE");
    return number->length > 0;
}

/* Passes over a number in each text if they are near enough. Two whole numbers are left to be
 * compared as text: they are counts or indices, which no tolerance should excuse. */
static bool skip_near_numbers(const Comparison *how, Cursor *want, Cursor *got)
{
    Number a, b;
    if (!how->tolerant || how->mode == COMPARE_EXACT || !number_at(want, &a) ||
        !number_at(got, &b) || (a.whole && b.whole) || !compare_numbers(how, a.value, b.value))
        return false;
    want->at += a.length;
    got->at += b.length;
    return true;
}

bool compare_text(const Comparison *how, Span expected, Span actual, Difference *difference)
{
    if (expected.size == actual.size && memcmp(expected.data, actual.data, actual.size) == 0)
        return true;

    Cursor want = cursor_start(expected, how->mode), got = cursor_start(actual, how->mode);
    int wanted, found;
    do {
        while (skip_near_numbers(how, &want, &got))
            continue;
        *difference = (Difference){want.at, got.at};
        wanted = take(&want, how);
        found = take(&got, how);
    } while (wanted == found && wanted != END_OF_TEXT);

    /* Where one text stops after a whole line, it is the next line that is missing or extra. */
    if (how->mode == COMPARE_LINES && wanted == END_OF_TEXT && found == '\n')
        *difference = (Difference){expected.size, got.at};
    if (how->mode == COMPARE_LINES && found == END_OF_TEXT && wanted == '\n' && actual.size &&
        span_line_end(actual, actual.size - 1))
        *difference = (Difference){want.at, actual.size};
    return wanted == found;
}

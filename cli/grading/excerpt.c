#include "cli/grading/excerpt.h"

#include <string.h>

enum { SHOWN_LINES = 10, CONTEXT_LINES = 2, SHOWN_BYTES = 100, BYTES_BEFORE_DIFFERENCE = 40 };

static Span slice(Span text, size_t start, size_t end)
{
    return (Span){text.data + start, end - start};
}

/* Returns how many columns it takes. */
static size_t append_visible(GString *out, Span text)
{
    static const char specials[] = "\n\r\t\\\"", letters[] = "nrt\\\"";
    size_t columns = 0;
    for (const char *at = text.data, *end = at + text.size; at < end;) {
        gunichar c = g_utf8_get_char_validated(at, end - at);
        bool is_character = c >= 0x80 && g_unichar_validate(c);
        const char *special = memchr(specials, *at, sizeof specials - 1);
        size_t before = out->len;
        if (special)
            g_string_append_printf(out, "\\%c", letters[special - specials]);
        else if (g_ascii_isprint(*at))
            g_string_append_c(out, *at);
        else if (!is_character)
            g_string_append_printf(out, "\\x%02x", (guchar)*at);
        else if (!g_unichar_isgraph(c) || g_unichar_isspace(c) || g_unichar_iszerowidth(c))
            g_string_append_printf(out, c > 0xffff ? "\\U%08x" : "\\u%04x", c);
        else
            g_string_append_unichar(out, c);
        bool wide = g_unichar_iswide(g_utf8_get_char(out->str + before));
        columns += (size_t)g_utf8_strlen(out->str + before, -1) + wide;
        at = is_character ? g_utf8_next_char(at) : at + 1;
    }
    return columns;
}

/* Steps back to the start of a UTF-8 character, so that a cut does not split one. */
static size_t character_start(Span text, size_t offset)
{
    for (int steps = 0; steps < 3 && offset && offset < text.size; steps++)
        offset -= (text.data[offset] & 0xc0) == 0x80;
    return offset;
}

void excerpt_quote(GString *out, Span text)
{
    size_t shown = character_start(text, MIN(text.size, SHOWN_BYTES));
    g_string_append_c(out, '"');
    append_visible(out, slice(text, 0, shown));
    g_string_append(out, shown < text.size ? "\"..." : "\"");
}

static size_t line_start(Span text, size_t offset)
{
    const char *newline = memrchr(text.data, '\n', offset);
    return newline ? (size_t)(newline + 1 - text.data) : 0;
}

static size_t line_after(Span text, size_t offset)
{
    const char *newline = memchr(text.data + offset, '\n', text.size - offset);
    return newline ? (size_t)(newline + 1 - text.data) : text.size;
}

static size_t count_lines(Span text)
{
    size_t count = 0;
    for (size_t at = 0; at < text.size; at = line_after(text, at))
        count++;
    return count;
}

/* Goes back this many lines from the start of one. */
static size_t lines_before(Span text, size_t offset, unsigned count)
{
    for (; count && offset; count--)
        offset = line_start(text, offset - 1);
    return offset;
}

static void append_lines(GString *out, const char *indent, Span text)
{
    for (size_t at = 0, end; at < text.size; at = end) {
        end = line_after(text, at);
        g_string_append(out, indent);
        excerpt_quote(out, slice(text, at, end));
        g_string_append_c(out, '\n');
    }
}

static void append_omission(GString *out, Span omitted, const char *which)
{
    size_t count = count_lines(omitted);
    if (count)
        g_string_append_printf(out, "  (%zu %s line%s)\n", count, which, count == 1 ? "" : "s");
}

void excerpt_head(GString *out, const char *heading, Span text)
{
    size_t end = 0;
    for (int line = 0; line < SHOWN_LINES; line++)
        end = line_after(text, end);
    if (text.size)
        g_string_append_printf(out, "%s:\n", heading);
    append_lines(out, "  ", slice(text, 0, end));
    append_omission(out, slice(text, end, text.size), "more");
}

void excerpt_tail(GString *out, const char *heading, Span text)
{
    size_t start = lines_before(text, text.size, SHOWN_LINES / 2);
    if (text.size)
        g_string_append_printf(out, "%s:\n", heading);
    append_omission(out, slice(text, 0, start), "earlier");
    append_lines(out, "  ", slice(text, start, text.size));
}

/* Shows the line that holds an offset, and returns the column at which that offset appears. */
static size_t append_differing_line(GString *out, const char *label, Span text, size_t offset,
                                    bool at_line_start)
{
    size_t start = line_start(text, offset), row_start = out->len;
    g_string_append_printf(out, "  %-9s ", label);
    if (start == text.size || (offset == text.size && at_line_start)) {
        g_string_append(out, text.size ? "nothing more\n" : "nothing\n");
        return 0;
    }
    if (offset - start > BYTES_BEFORE_DIFFERENCE) {
        start = character_start(text, offset - BYTES_BEFORE_DIFFERENCE);
        g_string_append(out, "...");
    }
    g_autoptr(GString) lead = g_string_new(NULL);
    size_t column = out->len - row_start + 1 + append_visible(lead, slice(text, start, offset));
    excerpt_quote(out, slice(text, start, line_after(text, offset)));
    g_string_append_c(out, '\n');
    return column;
}

void excerpt_difference(GString *out, const char *name, Span expected, Span actual,
                        Difference difference)
{
    size_t offset = character_start(actual, difference.actual), start = line_start(actual, offset);
    g_string_append_printf(out, "%s differs at line %zu:\n", name,
                           count_lines(slice(actual, 0, start)) + 1);
    append_lines(out, "            ",
                 slice(actual, lines_before(actual, start, CONTEXT_LINES), start));
    append_differing_line(out, "expected", expected, character_start(expected, difference.expected),
                          offset == start);
    size_t column = append_differing_line(out, "got", actual, offset, false);
    if (column)
        g_string_append_printf(out, "%*s^\n", (int)column, "");
}

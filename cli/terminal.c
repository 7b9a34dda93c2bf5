#include "cli/terminal.h"

#include "cli/commands.h"

#include <errno.h>
#include <stdio.h>
#include <unistd.h>

static bool is_plain_ascii(char c)
{
    return (c >= ' ' && c <= '~') || c == '\t' || c == '\n';
}

static bool changes_the_display(gunichar c)
{
    return g_unichar_iscntrl(c) || (c >= 0x2028 && c <= 0x202e) || (c >= 0x2066 && c <= 0x2069);
}

void terminal_append_safe(GString *out, const char *text, gssize length)
{
    const char *end = text + (length < 0 ? strlen(text) : (size_t)length);
    while (text < end) {
        const char *plain = text;
        while (text < end && is_plain_ascii(*text))
            text++;
        g_string_append_len(out, plain, text - plain);
        if (text == end)
            break;
        gunichar c = g_utf8_get_char_validated(text, end - text);
        if (c < 0x80 || !g_unichar_validate(c)) {
            g_string_append_printf(out, "\\x%02x", (guchar)*text++);
            continue;
        }
        if (changes_the_display(c))
            g_string_append_printf(out, "\\u%04x", c);
        else
            g_string_append_unichar(out, c);
        text = g_utf8_next_char(text);
    }
}

char *terminal_safe(const char *text)
{
    GString *out = g_string_new(NULL);
    terminal_append_safe(out, text, -1);
    return g_string_free(out, FALSE);
}

bool terminal_has_colour(int descriptor)
{
    const char *no_colour = g_getenv("NO_COLOR");
    return !(no_colour && *no_colour) && g_strcmp0(g_getenv("TERM"), "dumb") != 0 &&
           isatty(descriptor);
}

G_GNUC_PRINTF(3, 0)
static void add_formatted(Text *text, Style style, const char *format, va_list arguments)
{
    static const char *const codes[] = {
        [STYLE_BOLD] = "\033[1m",   [STYLE_DIM] = "\033[2m",       [STYLE_RED] = "\033[1;31m",
        [STYLE_GREEN] = "\033[32m", [STYLE_YELLOW] = "\033[1;33m", [STYLE_CYAN] = "\033[36m",
    };
    g_autofree char *words = g_strdup_vprintf(format, arguments);
    bool styled = text->colour && style != STYLE_PLAIN;
    if (styled)
        g_string_append(text->string, codes[style]);
    terminal_append_safe(text->string, words, -1);
    if (styled)
        g_string_append(text->string, "\033[0m");
}

void text_add(Text *text, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    add_formatted(text, STYLE_PLAIN, format, arguments);
    va_end(arguments);
}

void text_add_styled(Text *text, Style style, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    add_formatted(text, style, format, arguments);
    va_end(arguments);
}

const char *plural(guint64 count)
{
    return count == 1 ? "" : "s";
}

int terminal_error(const char *format, ...)
{
    g_autoptr(GString) line = g_string_new("armlet: ");
    va_list arguments;
    va_start(arguments, format);
    add_formatted(&(Text){line, false}, STYLE_PLAIN, format, arguments);
    va_end(arguments);
    fprintf(stderr, "%s\n", line->str);
    return EXIT_CANNOT_START;
}

int terminal_print(const char *text)
{
    if (fputs(text, stdout) == EOF || fflush(stdout) == EOF)
        return terminal_error("cannot write to standard output: %s", g_strerror(errno));
    return 0;
}

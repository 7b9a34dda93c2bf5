/* What armlet itself writes to the user: text that is safe to show, colour, and error lines. */
#ifndef CLI_TERMINAL_H
#define CLI_TERMINAL_H

#include <glib.h>
#include <stdbool.h>

/* Users' text with control characters, direction overrides and bytes that are not UTF-8 written
 * as escapes (\x1b, \u202e). Tabs and line feeds stay. A length of -1 means up to the zero. */
void terminal_append_safe(GString *out, const char *text, gssize length);
char *terminal_safe(const char *text);

/* Whether the descriptor is a terminal that wants colour: NO_COLOR and TERM=dumb say no. */
bool terminal_has_colour(int descriptor);

typedef enum Style {
    STYLE_PLAIN,
    STYLE_BOLD,
    STYLE_DIM,
    STYLE_RED,
    STYLE_GREEN,
    STYLE_YELLOW,
    STYLE_CYAN,
} Style;

/* Text under construction. */
typedef struct Text {
    GString *string;
    bool colour;
} Text;

/* Both make all that they add safe, so users' text may be among the arguments. */
void text_add(Text *text, const char *format, ...) G_GNUC_PRINTF(2, 3);
void text_add_styled(Text *text, Style style, const char *format, ...) G_GNUC_PRINTF(3, 4);

/* The ending for a count of things: "" or "s". */
const char *plural(guint64 count);

/* Prints "armlet: " and the message, made safe, on stderr. Returns EXIT_CANNOT_START. */
int terminal_error(const char *format, ...) G_GNUC_PRINTF(1, 2);

/* Writes a command's result to stdout. Returns 0, or EXIT_CANNOT_START after saying why not. */
int terminal_print(const char *text);

#endif

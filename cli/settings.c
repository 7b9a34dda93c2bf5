#include "cli/settings.h"

#include <errno.h>

G_GNUC_PRINTF(2, 3)
static bool refuse(GError **error, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_propagate_error(
        error, g_error_new_valist(G_OPTION_ERROR, G_OPTION_ERROR_BAD_VALUE, format, arguments));
    va_end(arguments);
    return false;
}

/* Returns what follows the number, or NULL if there is none or it is too large. */
static const char *read_number(const char *text, guint64 *number)
{
    if (!g_ascii_isdigit(*text))
        return NULL;
    char *rest;
    errno = 0;
    *number = g_ascii_strtoull(text, &rest, g_ascii_strncasecmp(text, "0x", 2) ? 10 : 16);
    if (errno)
        return NULL;
    if (g_ascii_tolower(*rest) == 'e' && g_ascii_isdigit(rest[1])) {
        for (guint64 zeros = g_ascii_strtoull(rest + 1, &rest, 10); zeros && *number; zeros--)
            if (!g_uint64_checked_mul(number, *number, 10))
                return NULL;
    }
    return rest;
}

bool parse_count(const char *text, uint64_t *count, GError **error)
{
    guint64 number;
    const char *rest = read_number(text, &number);
    if (!rest || *rest)
        return refuse(error, "'%s' is not a count: write a whole number such as 5000 or 1e8", text);
    *count = number;
    return true;
}

/* How far a unit such as "", "k" or "MiB" shifts a number, or -1. */
static int unit_shift(const char *unit)
{
    static const char prefixes[] = "kmg";
    unit += strspn(unit, " ");
    const char *prefix = *unit ? strchr(prefixes, g_ascii_tolower(*unit)) : NULL;
    if (prefix)
        unit += g_ascii_strcasecmp(unit + 1, "ib") ? 1 : 2;
    if (*unit && g_ascii_strcasecmp(unit, "b") != 0)
        return -1;
    return prefix ? 10 * (int)(prefix - prefixes + 1) : 0;
}

bool parse_size(const char *text, uint32_t *size, GError **error)
{
    guint64 number;
    const char *unit = read_number(text, &number);
    int shift = unit ? unit_shift(unit) : -1;
    if (shift < 0)
        return refuse(error, "'%s' is not a size: write one such as 4096, 0x1000, 64K or 8M", text);
    if (number > UINT32_MAX >> shift)
        return refuse(error, "%s is too large: a size must be under 4G", text);
    *size = (uint32_t)(number << shift);
    return true;
}

bool parse_address(const char *text, uint32_t *address, GError **error)
{
    guint64 number;
    const char *rest = read_number(text, &number);
    if (!rest || *rest || number > UINT32_MAX)
        return refuse(error, "'%s' is not an address: write one from 0 to 0xffffffff", text);
    *address = (uint32_t)number;
    return true;
}

bool parse_extra_memory(const char *text, ExtraMemory *memory, GError **error)
{
    g_auto(GStrv) parts = g_strsplit(text, ":", 2);
    if (g_strv_length(parts) != 2)
        return refuse(error, "'%s' is not ADDRESS:SIZE, such as 0x20000000:64K", text);
    if (!parse_address(parts[0], &memory->start, error) ||
        !parse_size(parts[1], &memory->size, error))
        return false;
    if (memory->size == 0)
        return refuse(error, "'%s' has a size of 0", text);
    if (memory->size - 1 > UINT32_MAX - memory->start)
        return refuse(error, "'%s' runs past the top of memory, 0xffffffff", text);
    return true;
}

/* The checks that a name stands for, a bit for each; 0 if it is unknown. */
static unsigned checks_named(const char *name, GError **error)
{
    if (g_ascii_strcasecmp(name, "all") == 0)
        return (1u << CHECK_COUNT) - 1;
    g_autoptr(GString) known = g_string_new(NULL);
    for (Check check = 0; check < CHECK_COUNT; check++) {
        if (g_ascii_strcasecmp(name, check_name(check)) == 0)
            return 1u << check;
        g_string_append_printf(known, "%s, ", check_name(check));
    }
    return refuse(error, "there is no check named '%s': choose from %sall", name, known->str);
}

static bool parse_level(const char *text, Level *level, GError **error)
{
    if (g_ascii_strcasecmp(text, "off") == 0)
        *level = LEVEL_OFF;
    else if (g_ascii_strcasecmp(text, "warn") == 0)
        *level = LEVEL_WARN;
    else if (g_ascii_strcasecmp(text, "stop") == 0)
        *level = LEVEL_STOP;
    else
        return refuse(error, "'%s' is not a level: choose off, warn or stop", text);
    return true;
}

static bool parse_check_level(const char *text, Level levels[CHECK_COUNT], GError **error)
{
    g_auto(GStrv) parts = g_strsplit(text, "=", 2);
    if (g_strv_length(parts) != 2)
        return refuse(error, "'%s' is not NAME=off, NAME=warn or NAME=stop", text);
    unsigned checks = checks_named(g_strstrip(parts[0]), error);
    Level level = LEVEL_OFF;
    if (!checks || !parse_level(g_strstrip(parts[1]), &level, error))
        return false;
    for (Check check = 0; check < CHECK_COUNT; check++)
        if (checks >> check & 1)
            levels[check] = level;
    return true;
}

bool parse_check_levels(const char *text, Level levels[CHECK_COUNT], GError **error)
{
    if (!*text)
        return parse_check_level(text, levels, error);
    g_auto(GStrv) settings = g_strsplit(text, ",", -1);
    for (char **setting = settings; *setting; setting++)
        if (!parse_check_level(*setting, levels, error))
            return false;
    return true;
}

bool parse_waiver(const char *text, Image *image, GError **error)
{
    g_auto(GStrv) parts = g_strsplit(text, ":", 2);
    if (g_strv_length(parts) != 2 || !*g_strstrip(parts[1]))
        return refuse(error, "'%s' is not CHECK:ROUTINE, such as callee-saved:swap", text);
    unsigned checks = checks_named(g_strstrip(parts[0]), error);
    for (Check check = 0; image && check < CHECK_COUNT; check++)
        if (checks >> check & 1 && !image_waive(image, parts[1], check))
            return refuse(error, "the program has no routine named '%s'", parts[1]);
    return checks != 0;
}

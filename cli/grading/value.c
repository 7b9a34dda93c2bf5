#include "cli/grading/value.h"

#include "cli/settings.h"

#include <errno.h>
#include <math.h>
#include <string.h>

enum { SPACE_LIMIT = 16 << 20 };

static bool refuse(GError **error, const char *text, const char *wanted)
{
    return *text ? grading_fail(error, "found '%.40s' where %s should be", text, wanted)
                 : grading_fail(error, "%s is missing", wanted);
}

bool parse_amount(const char *text, double *amount, GError **error)
{
    char *end;
    *amount = g_ascii_strtod(text, &end);
    return (end > text && !*end && !signbit(*amount) && *amount <= 1e9) ||
           refuse(error, text, "a number such as 2 or 0.5");
}

static void skip_spaces(const char **at)
{
    *at += strspn(*at, " \t");
}

static bool skip_char(const char **at, char c)
{
    skip_spaces(at);
    if (**at != c)
        return false;
    ++*at;
    skip_spaces(at);
    return true;
}

static char *take_label(const char **at)
{
    size_t length = strspn(*at, LABEL_CHARACTERS);
    if (!length || g_ascii_isdigit(**at))
        return NULL;
    *at += length;
    return g_strndup(*at - length, length);
}

/* One character of a string, with C's escapes. */
static uint8_t take_character(const char **at)
{
    static const char letters[] = "abefnrtv", meanings[] = "\a\b\033\f\n\r\t\v";
    char c = *(*at)++;
    if (c != '\\' || !**at)
        return (uint8_t)c;

    int base = **at == 'x' ? 16 : 8, code = 0, digits = 0;
    *at += base == 16;
    for (int digit; digits < (base == 16 ? 2 : 3); digits++, ++*at) {
        digit = g_ascii_xdigit_value(**at);
        if (digit < 0 || digit >= base)
            break;
        code = code * base + digit;
    }
    if (digits || !**at)
        return (uint8_t)code;
    c = *(*at)++;
    const char *letter = strchr(letters, c);
    return (uint8_t)(letter ? meanings[letter - letters] : c);
}

/* As the assembler writes it: 10, -10, 0xa, 0b1010, 012 or '\n', with or without a "#". */
static bool take_integer(const char **at, unsigned width, uint64_t *number, GError **error)
{
    const char *start = *at;
    skip_char(at, '#');
    if (**at == '\'' && (*at)[1]) {
        ++*at;
        *number = take_character(at);
        return skip_char(at, '\'') || refuse(error, start, "one character in quotes");
    }
    bool negative = skip_char(at, '-');
    if (!negative)
        skip_char(at, '+');
    if (!g_ascii_isdigit(**at))
        return refuse(error, start, "a whole number");

    bool binary = g_ascii_strncasecmp(*at, "0b", 2) == 0 && g_ascii_isdigit((*at)[2]);
    char *end;
    errno = 0;
    uint64_t size = g_ascii_strtoull(*at + (binary ? 2 : 0), &end, binary ? 2 : 0);
    uint64_t largest = UINT64_MAX >> (64 - 8 * width);
    *at = end;
    if (errno || size > (negative ? largest / 2 + 1 : largest))
        return grading_fail(error, "%.*s does not fit in %u bits", (int)(end - start), start,
                            8 * width);
    *number = negative ? -size : size;
    return true;
}

static bool take_integer_item(Value *value, const char **at, GError **error)
{
    uint64_t number = 0;
    Reference reference = {value->bytes->len, value->width == 4 ? take_label(at) : NULL};
    if (reference.label)
        g_array_append_val(value->references, reference);
    skip_spaces(at);
    if ((!reference.label || **at == '+' || **at == '-') &&
        !take_integer(at, value->width, &number, error))
        return false;
    g_byte_array_append(value->bytes, (const uint8_t *)&number, value->width);
    return true;
}

static bool take_float_item(Value *value, const char **at, GError **error)
{
    char *end;
    double number = g_ascii_strtod(*at, &end);
    if (end == *at)
        return refuse(error, *at, "a number");
    *at = end;
    float single = (float)number;
    g_byte_array_append(value->bytes, value->width == 4 ? (uint8_t *)&single : (uint8_t *)&number,
                        value->width);
    return true;
}

static bool take_string_item(Value *value, const char **at, GError **error)
{
    if (**at != '"')
        return refuse(error, *at, "a string in straight double quotes");
    for (++*at; **at && **at != '"';)
        g_byte_array_append(value->bytes, &(uint8_t){take_character(at)}, 1);
    return skip_char(at, '"') || refuse(error, *at, "the closing quote");
}

static bool take_zero_ended_item(Value *value, const char **at, GError **error)
{
    if (!take_string_item(value, at, error))
        return false;
    g_byte_array_append(value->bytes, &(uint8_t){0}, 1);
    return true;
}

static bool take_space(Value *value, const char **at, GError **error)
{
    const char *start = *at;
    uint64_t size, fill = 0;
    if (!take_integer(at, 4, &size, error) ||
        (skip_char(at, ',') && !take_integer(at, 1, &fill, error)))
        return false;
    if (size > SPACE_LIMIT || value->bytes->len)
        return refuse(error, start, "one size of at most 16 MiB");
    g_byte_array_set_size(value->bytes, (unsigned)size);
    if (size)
        memset(value->bytes->data, (uint8_t)fill, size);
    return true;
}

static bool take_flags(Value *value, const char **at, GError **error)
{
    if (strspn(*at, "01") != 4)
        return refuse(error, *at, "a bit for each of N, Z, C and V, such as 0110,");
    uint8_t bits = (uint8_t)g_ascii_strtoull(*at, NULL, 2);
    g_byte_array_append(value->bytes, &bits, 1);
    *at += 4;
    return true;
}

typedef struct Directive {
    const char *name;
    ValueType type;
    unsigned width;
    bool (*take_item)(Value *value, const char **at, GError **error);
} Directive;

static const Directive directives[] = {
    {".word", VALUE_INTEGER, 4, take_integer_item},
    {".byte", VALUE_INTEGER, 1, take_integer_item},
    {".hword", VALUE_INTEGER, 2, take_integer_item},
    {".short", VALUE_INTEGER, 2, take_integer_item},
    {".quad", VALUE_INTEGER, 8, take_integer_item},
    {".float", VALUE_FLOAT, 4, take_float_item},
    {".double", VALUE_FLOAT, 8, take_float_item},
    {".ascii", VALUE_TEXT, 1, take_string_item},
    {".asciz", VALUE_TEXT, 1, take_zero_ended_item},
    {".string", VALUE_TEXT, 1, take_zero_ended_item},
    {".space", VALUE_INTEGER, 1, take_space},
};

static const Directive *directive_named(const char *name)
{
    for (size_t i = 0; name && i < G_N_ELEMENTS(directives); i++)
        if (g_ascii_strcasecmp(name, directives[i].name) == 0)
            return &directives[i];
    return NULL;
}

static const Directive *take_directive(const char **at)
{
    const char *after = *at;
    g_autofree char *name = take_label(&after);
    const Directive *directive = directive_named(name);
    if (directive)
        *at = after;
    return directive ? directive : directive_named(**at == '"' ? ".asciz" : NULL);
}

/* What a value with no directive holds. */
static const Directive *directive_of(Home home)
{
    static const Directive flags = {"nzcv", VALUE_INTEGER, 1, take_flags};
    if (home == HOME_FLAGS)
        return &flags;
    return directive_named(home == HOME_SINGLE   ? ".float"
                           : home == HOME_DOUBLE ? ".double"
                                                 : ".word");
}

static bool name_register(Value *value, const char *name)
{
    static const struct {
        const char *prefix;
        Home home;
        unsigned first, count; /* a count of 0 means that no number follows */
    } banks[] = {
        {"r", HOME_CORE, 0, 13},    {"s", HOME_SINGLE, 0, 32}, {"d", HOME_DOUBLE, 0, 32},
        {"nzcv", HOME_FLAGS, 0, 0}, {"fp", HOME_CORE, 11, 0},  {"ip", HOME_CORE, 12, 0},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(banks); i++) {
        size_t length = strlen(banks[i].prefix);
        guint64 number = 0;
        if (g_ascii_strncasecmp(name, banks[i].prefix, length) != 0 ||
            (banks[i].count ? !g_ascii_string_to_unsigned(name + length, 10, 0, banks[i].count - 1,
                                                          &number, NULL)
                            : name[length]))
            continue;
        value->home = banks[i].home;
        value->reg = banks[i].first + (unsigned)number;
        return true;
    }
    return false;
}

static bool is_reserved_register(const char *name)
{
    g_autofree char *lower = g_ascii_strdown(name, -1);
    return g_strv_contains((const char *[]){"sp", "lr", "pc", "r13", "r14", "r15", NULL}, lower);
}

/* Students name strings s1 and s2, so a directive makes any name a label. */
static bool parse_home(Value *value, const char *name, bool has_directive, GError **error)
{
    const char *at = name;
    if (skip_char(&at, '*')) {
        bool core = name_register(value, at) && value->home == HOME_CORE;
        value->home = HOME_POINTER;
        return core || refuse(error, at, "one of r0-r12");
    }
    if (name_register(value, name) && !has_directive)
        return true;
    if (is_reserved_register(name) || value->home == HOME_CORE)
        return grading_fail(
            error, "%s",
            is_reserved_register(name)
                ? "sp, lr and pc are the program's own, and a case cannot use them"
                : "a register holds one number; to point it at data, name the data under "
                  "[data] and give the register that name");

    uint64_t offset = 0;
    value->home = HOME_LABEL;
    value->label = take_label(&at);
    if (value->label && skip_char(&at, '+') && !take_integer(&at, 4, &offset, error))
        return false;
    value->offset = (uint32_t)offset;
    return (value->label && !*at) || refuse(error, name, "a register, a label or label+offset");
}

static void reference_clear(void *reference)
{
    g_free(((Reference *)reference)->label);
}

Value *value_parse(const char *name, const char *text, GError **error)
{
    g_autoptr(Value) value = g_new(Value, 1);
    *value = (Value){.name = g_strdup(name),
                     .text = g_strdup(text),
                     .home = HOME_LABEL,
                     .bytes = g_byte_array_new(),
                     .references = g_array_new(false, false, sizeof(Reference))};
    g_array_set_clear_func(value->references, reference_clear);

    const Directive *directive = take_directive(&text);
    if (!parse_home(value, name, directive != NULL, error))
        return NULL;
    if (!directive)
        directive = directive_of(value->home);
    value->type = directive->type;
    value->width = directive->width;

    bool is_list = value->home == HOME_LABEL || value->home == HOME_POINTER;
    do {
        skip_spaces(&text);
        if (!directive->take_item(value, &text, error))
            return NULL;
    } while (is_list && skip_char(&text, ','));
    skip_spaces(&text);
    if (*text) {
        refuse(error, text, is_list ? "a comma or the end of the line" : "the end of the line");
        return NULL;
    }
    return g_steal_pointer(&value);
}

void value_free(Value *value)
{
    g_free(value->name);
    g_free(value->text);
    g_free(value->label);
    g_byte_array_unref(value->bytes);
    g_array_unref(value->references);
    g_free(value);
}

#include "tests/unit/support/format_oracle.h"

#include "libc-shim/abi.h"
#include "tests/unit/support/choices.h"

#include <dlfcn.h>
#include <errno.h>
#include <gnu/lib-names.h>
#include <gnu/libc-version.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

#pragma GCC diagnostic ignored "-Wformat-nonliteral"

/* A length as the guest writes it, and the one that means the same here. */
typedef struct Length {
    const char *guest, *host;
    unsigned size;
} Length;

static const Length integer_lengths[] = {
    {"", "", 4},  {"hh", "hh", 1}, {"h", "h", 2},  {"l", "", 4},   {"ll", "ll", 8},
    {"z", "", 4}, {"t", "", 4},    {"j", "ll", 8}, {"q", "ll", 8}, {"L", "ll", 8},
};

static const char *const literals[] = {"", "", " ", "x", "%%", ",", "\n", "1", "\xc3\xa9", "$"};

typedef struct Printed {
    GString *format, *expected;
    GByteArray *arguments;
} Printed;

static void add_argument(Printed *printed, uint64_t value, unsigned size)
{
    g_byte_array_set_size(printed->arguments, (printed->arguments->len + size - 1) & ~(size - 1));
    g_byte_array_append(printed->arguments, (const uint8_t *)&value, size);
}

/* A width or precision. The host's format always takes it from an argument. */
static int choose_amount(Choices *choices, Printed *printed, const char *prefix, int absent)
{
    unsigned kind = choose(choices, 4);
    int amount = (int)choose(choices, 90);
    if (kind < 2)
        return absent;
    if (kind == 2) {
        amount += !*prefix;
        g_string_append_printf(printed->format, "%s%d", prefix, amount);
        return amount;
    }
    g_string_append_printf(printed->format, "%s*", prefix);
    add_argument(printed, (uint32_t)(amount - 30), 4);
    return amount - 30;
}

static double choose_real(Choices *choices)
{
    static const double edges[] = {0,    -0.0, 1,        0.5,       2.5, 9.9999, 1e-5,  123456.5,
                                   1e15, 1e23, INFINITY, -INFINITY, NAN, -NAN,   5e-324};
    if (choose(choices, 2))
        return CHOOSE_FROM(choices, edges);
    uint64_t bits = choose_bytes(choices, 8);
    double value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

static uint64_t choose_integer(Choices *choices)
{
    uint64_t value = choose_bytes(choices, choose(choices, 9));
    return choose(choices, 2) ? value : -value;
}

static void add_conversion(HostRig *rig, Choices *choices, Printed *printed)
{
    static const char letters[] = "diuoxXfFeEgGaAcspyk!";
    static const char *const strings[] = {"", "a", "two words", "\xe2\x82\xac", NULL};
    char flags[5] = "", format[32], text[1024];
    for (unsigned i = 0, count = choose(choices, sizeof flags); i < count; i++)
        flags[i] = "-+ #0'"[choose(choices, 6)];
    g_string_append_printf(printed->format, "%%%s", flags);
    int width = choose_amount(choices, printed, "", 0);
    int precision = choose_amount(choices, printed, ".", -1);
    char letter = letters[choose(choices, strlen(letters))];
    bool integer = strchr("diuoxX", letter), real = strchr("fFeEgGaA", letter);
    Length length = integer ? CHOOSE_FROM(choices, integer_lengths) : integer_lengths[0];
    if (real)
        length.guest = CHOOSE_FROM(choices, ((const char *[]){"", "l", "L"}));
    g_string_append_printf(printed->format, "%s%c", length.guest, letter);
    snprintf(format, sizeof format, "%%%s*.*%s%c", flags, length.host, letter);

#define EXPECT(...) snprintf(text, sizeof text, format, width, __VA_ARGS__)
    uint64_t value = choose_integer(choices);
    int count;
    if (real) {
        double number = choose_real(choices);
        memcpy(&value, &number, sizeof value);
        count = EXPECT(precision, number);
    } else if (letter == 's') {
        const char *string = CHOOSE_FROM(choices, strings);
        value = string ? rig_string(rig, string) : 0;
        count = EXPECT(precision, string);
    } else if (letter == 'p') {
        count = EXPECT(precision, (void *)(uintptr_t)(uint32_t)value);
    } else {
        count = length.size == 8 ? EXPECT(precision, value) : EXPECT(precision, (int)value);
    }
    if (!strchr("yk!", letter))
        add_argument(printed, value, real || length.size == 8 ? 8 : 4);
    g_string_append_len(printed->expected, text, count);
}

char *oracle_compare_print(HostRig *rig, const uint8_t *bytes, size_t size)
{
    Choices choices = {bytes, size};
    g_autoptr(GString) format = g_string_new(NULL), expected = g_string_new(NULL);
    g_autoptr(GByteArray) arguments = g_byte_array_new();
    rig->unused = RIG_DATA;
    for (unsigned count = 1 + choose(&choices, 5); count; count--) {
        const char *literal = CHOOSE_FROM(&choices, literals);
        g_string_append(format, literal);
        g_string_append(expected, literal + (*literal == '%'));
        add_conversion(rig, &choices, &(Printed){format, expected, arguments});
    }
    char got[4096] = "";
    uint32_t room = choose(&choices, 4) ? sizeof got : 1 + choose(&choices, 16);
    ShimFormat request = {.format = rig_string(rig, format->str),
                          .arguments = rig_bytes(rig, arguments->data, arguments->len),
                          .descriptor = SHIM_STRING,
                          .text = rig_bytes(rig, got, sizeof got),
                          .size = room};
    int count = rig_call(rig, SHIM_PRINT, rig_bytes(rig, &request, sizeof request), 0, 0);
    mem_peek(&rig->m->memory, request.text, got, sizeof got - 1);
    int expected_count = (int)expected->len;
    g_string_truncate(expected, room - 1);
    if (count == expected_count && memcmp(got, expected->str, expected->len + 1) == 0)
        return NULL;
    return g_strdup_printf("printf \"%s\" gave %d \"%s\", and glibc %d \"%s\"", format->str, count,
                           got, expected_count, expected->str);
}

enum { TARGETS = 6, TARGET_SIZE = 256 };

static void add_directive(Choices *choices, GString *guest, GString *host)
{
    static const char *const sets[] = {"[0-9]", "[^,\n]", "[]x-]", "[^]a-f]", "[z-a1]", "[-+.]"};
    static const Length real_lengths[] = {{"", "", 4}, {"l", "l", 8}, {"L", "l", 8}};
    static const char letters[] = "ddiuoxXffegasscn[[%y";
    char start[16], letter[2] = {letters[choose(choices, strlen(letters))]};
    int at = snprintf(start, sizeof start, "%s%%%s", CHOOSE_FROM(choices, literals),
                      choose(choices, 6) ? "" : "*");
    if (!choose(choices, 3))
        snprintf(start + at, sizeof start - at, "%u", choose(choices, 10));
    Length length = strchr("diuoxXn", *letter) ? CHOOSE_FROM(choices, integer_lengths)
                    : strchr("fega", *letter)  ? CHOOSE_FROM(choices, real_lengths)
                                               : integer_lengths[0];
    const char *end = *letter == '[' ? CHOOSE_FROM(choices, sets) : letter;
    g_string_append_printf(guest, "%s%s%s", start, length.guest, end);
    g_string_append_printf(host, "%s%s%s", start, length.host, end);
}

static GString *choose_input(Choices *choices)
{
    static const char *const pieces[] = {
        " ",  " ",   "\n",  "0",     "1",   "7",     "42",      "9",   "-",          "+",
        "x",  "0x",  "0X",  ".",     "e",   "E",     "p",       "f",   ",",          "%",
        "]",  "a",   "inf", "inity", "nan", "N",     "i",       "1.5", "2147483647", "4294967295",
        "\t", "1e9", "255", "077",   "z",   "1e-40", "\xc3\xa9"};
    GString *input = g_string_new(NULL);
    for (unsigned count = choose(choices, 16); count; count--)
        g_string_append(input, CHOOSE_FROM(choices, pieces));
    return input;
}

char *oracle_compare_scan(HostRig *rig, const uint8_t *bytes, size_t size)
{
    /* armlet follows 2.36. Later versions changed what they make of an unfinished number. */
    if (strverscmp(gnu_get_libc_version(), "2.40") >= 0)
        return NULL;
    Choices choices = {bytes, size};
    g_autoptr(GString) guest = g_string_new(NULL), host = g_string_new(NULL);
    for (unsigned count = 1 + choose(&choices, TARGETS); count; count--)
        add_directive(&choices, guest, host);
    g_autoptr(GString) input = choose_input(&choices);

    _Alignas(8) char expected[TARGETS][TARGET_SIZE], got[TARGETS][TARGET_SIZE];
    memset(expected, '~', sizeof expected);
    rig->unused = RIG_DATA;
    uint32_t targets[TARGETS];
    for (unsigned i = 0; i < TARGETS; i++)
        targets[i] = rig_bytes(rig, expected[i], TARGET_SIZE);
    ShimScan scan = {.call = {.format = rig_string(rig, guest->str),
                              .arguments = rig_bytes(rig, targets, sizeof targets),
                              .descriptor = SHIM_STRING,
                              .text = rig_string(rig, input->str)}};
    uint32_t request = rig_bytes(rig, &scan, sizeof scan);
    int items = rig_call(rig, SHIM_SCAN, request, 0, 0);
    items = items == SHIM_END ? EOF : items;
    mem_peek(&rig->m->memory, request, &scan, sizeof scan);
    mem_peek(&rig->m->memory, targets[0], got, sizeof got);

    FILE *stream = fmemopen(input->str, input->len, "r");
    /* Looked up by name, because ASan's wrapper prints a line for each invalid conversion. */
    int (*glibc_fscanf)(FILE *, const char *, ...) =
        dlsym(dlopen(LIBC_SO, RTLD_LAZY), "__isoc99_fscanf");
    int expected_items = glibc_fscanf(stream, host->str, expected[0], expected[1], expected[2],
                                      expected[3], expected[4], expected[5]);
    /* A long has 32 bits in the guest, so only there does a number of that size overflow. */
    bool comparable = scan.outcome.error != ERANGE || !strpbrk(guest->str, "diuoxX");
    long used = ftell(stream);
    fclose(stream);
    if (items == expected_items && scan.outcome.count == used &&
        (!comparable || memcmp(got, expected, sizeof got) == 0))
        return NULL;
    return g_strdup_printf("scanf \"%s\" on \"%s\" gave %d after %u bytes, and glibc %d after %ld",
                           guest->str, input->str, items, scan.outcome.count, expected_items, used);
}

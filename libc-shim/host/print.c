/* The printf family, giving what glibc gives on 32-bit ARM. */
#include "libc-shim/host/format.h"
#include "libc-shim/host/newlib.h"
#include "libc-shim/host/output.h"
#include "sim/checks/checks.h"

#include <errno.h>
#include <limits.h>
#include <locale.h>
#include <stdio.h>
#include <string.h>

/* In the order that glibc echoes them. */
static const char flag_letters[] = "#'+ -0I";
enum { ALTERNATE = 1, GROUPED = 2, SIGNED = 4, SPACED = 8, LEFT = 16, ZEROS = 32 };

enum { NONE = -1, FROM_ARGUMENT = -2 };

typedef struct Conversion {
    unsigned flags;
    int width, precision;                                  /* or NONE or FROM_ARGUMENT */
    unsigned position, width_position, precision_position; /* from 1; 0 for the next */
    Length length;
    char letter;
    Kind kind;
} Conversion;

typedef struct Printer {
    FormatCall call;
    GString *out;
    uint32_t *addresses; /* of each argument, if the format numbers them */
    unsigned unnumbered; /* how many such a format has taken in order */
    int error;           /* what the call fails with, after printing what came before */
} Printer;

static bool fail(Printer *printer, int error)
{
    printer->error = error;
    return false;
}

static bool parse_amount(Printer *printer, int *amount, unsigned *position)
{
    FormatCall *call = &printer->call;
    if (*call->at != '*')
        return (*amount = format_number(call)) >= 0 || fail(printer, EOVERFLOW);
    call->at++;
    *amount = FROM_ARGUMENT;
    *position = format_position(call);
    return true;
}

/* Reads the conversion whose % is at call->at. */
static bool parse(Printer *printer, Conversion *conversion)
{
    FormatCall *call = &printer->call;
    call->start = call->at++;
    *conversion = (Conversion){.position = format_position(call), .precision = NONE};
    for (const char *flag; *call->at && *call->at < 'a' && (flag = strchr(flag_letters, *call->at));
         call->at++)
        conversion->flags |= 1u << (flag - flag_letters);
    conversion->flags &= ~(conversion->flags & SIGNED ? SPACED : 0);
    conversion->flags &= ~(conversion->flags & LEFT ? ZEROS : 0);
    if (!parse_amount(printer, &conversion->width, &conversion->width_position))
        return false;
    if (*call->at == '.') {
        call->at++;
        if (!parse_amount(printer, &conversion->precision, &conversion->precision_position))
            return false;
    }
    conversion->length = format_length(call);
    if (!*call->at)
        return fail(printer, EINVAL);
    conversion->letter = *call->at++;
    bool binary = conversion->letter == 'b' || conversion->letter == 'B';
    conversion->kind = binary ? KIND_INTEGER : format_kind(conversion->letter);
    return true;
}

static unsigned argument_size(const Conversion *conversion)
{
    if (conversion->kind == KIND_INTEGER)
        return MAX(conversion->length.size, 4);
    return conversion->kind == KIND_REAL ? 8 : conversion->kind == KIND_OTHER ? 0 : 4;
}

static unsigned argument_index(Printer *printer, unsigned position)
{
    return position ? position - 1 : printer->unnumbered++ % FORMAT_POSITIONS;
}

/* Where a numbered argument is depends on the sizes of all those before it. */
static void locate_arguments(Printer *printer)
{
    FormatCall *call = &printer->call;
    const char *format = call->at;
    uint32_t *addresses = printer->addresses = g_new0(uint32_t, FORMAT_POSITIONS);
    Conversion conversion;
    while ((call->at = strchr(call->at, '%')) && parse(printer, &conversion)) {
        if (conversion.width == FROM_ARGUMENT)
            argument_index(printer, conversion.width_position);
        if (conversion.precision == FROM_ARGUMENT)
            argument_index(printer, conversion.precision_position);
        if (argument_size(&conversion))
            addresses[argument_index(printer, conversion.position)] = argument_size(&conversion);
    }
    for (unsigned i = 0; i < FORMAT_POSITIONS; i++)
        addresses[i] = format_next_argument(call, MAX(addresses[i], 4));
    call->host->work += FORMAT_POSITIONS / 2;
    call->at = format;
    printer->unnumbered = 0;
    printer->error = 0;
}

static bool fetch(Printer *printer, unsigned position, unsigned size, uint64_t *value)
{
    uint32_t address = printer->addresses ? printer->addresses[argument_index(printer, position)]
                                          : format_next_argument(&printer->call, size);
    return format_fetch(&printer->call, address, size, value);
}

static bool fetch_amounts(Printer *printer, Conversion *conversion)
{
    uint64_t value;
    if (conversion->width == FROM_ARGUMENT) {
        if (!fetch(printer, conversion->width_position, 4, &value))
            return false;
        if ((int32_t)value == INT32_MIN)
            return fail(printer, EOVERFLOW);
        conversion->flags |= (int32_t)value < 0 ? LEFT : 0;
        conversion->width = ABS((int32_t)value);
    }
    if (conversion->precision == FROM_ARGUMENT) {
        if (!fetch(printer, conversion->precision_position, 4, &value))
            return false;
        conversion->precision = MAX((int32_t)value, NONE);
    }
    return true;
}

static bool has_room(Printer *printer, int64_t size)
{
    return (int64_t)printer->out->len + size <= HOST_TEXT_LIMIT ||
           host_text_limit(printer->call.host) != STOPPED;
}

static bool put_padded(Printer *printer, const Conversion *conversion, const char *text,
                       size_t length)
{
    size_t size = MAX(length, (size_t)conversion->width);
    if (!has_room(printer, (int64_t)size))
        return false;
    char *field = text_extend(printer->out, size);
    if (size > length)
        memset(field, ' ', size);
    memcpy(field + (conversion->flags & LEFT ? 0 : size - length), text, length);
    return true;
}

#pragma GCC diagnostic ignored "-Wformat-nonliteral"
/* Hands the host's library one conversion, rebuilt from its checked parts. It takes a width, a
 * precision and then one value. */
static bool put_by_host(Printer *printer, const Conversion *conversion, const char *length, ...)
{
    enum { USUAL_SIZE = 64 };
    if (!has_room(printer, MAX(conversion->width, conversion->precision)))
        return false;
    char format[16] = "%", *end = format + 1;
    for (unsigned flag = ALTERNATE, i = 0; flag <= ZEROS; flag <<= 1, i++)
        if (conversion->flags & flag & ~GROUPED)
            *end++ = flag_letters[i];
    *g_stpcpy(g_stpcpy(end, "*.*"), length) = conversion->letter;

    GString *out = printer->out;
    size_t start = out->len;
    locale_t plain = newlocale(LC_ALL_MASK, "C", NULL), previous = uselocale(plain);
    int size = USUAL_SIZE;
    for (int room = NONE; size > room;) {
        va_list arguments;
        va_start(arguments, length);
        room = size;
        size = g_vsnprintf(g_string_set_size(out, start + room)->str + start, room + 1, format,
                           arguments);
        va_end(arguments);
    }
    uselocale(previous);
    freelocale(plain);
    g_string_truncate(out, start + MAX(size, 0));
    return size >= 0 || fail(printer, ENOMEM);
}

static bool put_integer(Printer *printer, const Conversion *conversion, uint64_t value)
{
    bool is_signed = conversion->letter == 'd' || conversion->letter == 'i';
    unsigned unused = 64 - 8 * conversion->length.size;
    value =
        is_signed ? (uint64_t)((int64_t)(value << unused) >> unused) : value << unused >> unused;
    if (!is_signed || conversion->flags & ~LEFT || conversion->precision != NONE)
        return put_by_host(printer, conversion, "j", conversion->width, conversion->precision,
                           (uintmax_t)value);

    /* Most of what courses print is a plain %d. */
    char digits[24], *first = digits + sizeof digits;
    uint64_t rest = (int64_t)value < 0 ? -value : value;
    do
        *--first = (char)('0' + rest % 10);
    while (rest /= 10);
    if ((int64_t)value < 0)
        *--first = '-';
    return put_padded(printer, conversion, first, digits + sizeof digits - first);
}

static bool put_real(Printer *printer, const Conversion *conversion, uint64_t bits)
{
    double value;
    memcpy(&value, &bits, sizeof value);
    size_t before = printer->out->len;
    /* The host's work grows with the exponent, and with the digits asked for. */
    int exponent = ABS((int)(bits >> 52 & 0x7ff) - 1023);
    bool done =
        put_by_host(printer, conversion, "", conversion->width, conversion->precision, value);
    printer->call.host->work += 2 * COST_CONVERSION + (bits << 1 ? exponent / 4 : 0) +
                                (printer->out->len - before) * 2 + MAX(conversion->precision, 0);
    return done;
}

static bool put_pointer(Printer *printer, const Conversion *conversion, uint32_t value)
{
    if (!value)
        return put_padded(printer, conversion, "(nil)", 5);
    return put_by_host(printer, conversion, "", conversion->width, conversion->precision,
                       (void *)(uintptr_t)value);
}

static bool put_character(Printer *printer, const Conversion *conversion, uint32_t value, bool wide)
{
    if (wide && value > 0x7f)
        return fail(printer, EILSEQ);
    return put_padded(printer, conversion, &(char){(char)value}, 1);
}

#define STRING_HINT "%s takes the address of a string (ldr r1, =label); a number takes %d"

static bool read_wide_string(Printer *printer, uint32_t address, uint32_t limit, GString *text)
{
    Host *host = printer->call.host;
    for (uint32_t wide; text->len < MIN(limit, HOST_TEXT_LIMIT + 1); host->work += COST_TRAP) {
        if (!guest_read(host->m, address + 4 * text->len, &wide, sizeof wide))
            return format_bad_address(&printer->call, address, STRING_HINT);
        if (!wide)
            break;
        if (wide > 0x7f)
            return fail(printer, EILSEQ);
        g_string_append_c(text, (char)wide);
    }
    return true;
}

static bool looks_like_text(const GString *text)
{
    for (size_t i = 0; i < text->len; i++)
        if (g_ascii_iscntrl(text->str[i]) && !g_ascii_isspace(text->str[i]))
            return false;
    return g_utf8_validate(text->str, (gssize)text->len, NULL);
}

static bool check_string(Printer *printer, uint32_t address, const GString *text, bool terminated)
{
    FormatCall *call = &printer->call;
    Label label;
    if (!call->frame || call->garbled)
        return true;
    const HostConfig *config = &call->host->config;
    if (config->holds_numbers && !looks_like_text(text) &&
        host_find_label(call->host, address, &label) &&
        config->holds_numbers(config->label_context, address) &&
        !format_report(call, address, STRING_HINT, "%s was given %s, which is not a string",
                       format_subject(call), label.name))
        return false;
    return check_argument_memory(call->host->m, address, text->len + terminated);
}

static bool put_null_string(Printer *printer, const Conversion *conversion)
{
    FormatCall *call = &printer->call;
    if (call->frame && !call->garbled &&
        !format_report(call, 0, STRING_HINT, "%s was given 0, which is not a string",
                       format_subject(call)))
        return false;
    return put_padded(printer, conversion, "(null)", (unsigned)conversion->precision < 6 ? 0 : 6);
}

static bool put_string(Printer *printer, const Conversion *conversion, uint32_t address, bool wide)
{
    if (!address)
        return put_null_string(printer, conversion);
    uint32_t limit = (uint32_t)conversion->precision;
    GString *text = text_clear(printer->call.host->text);
    if (wide) {
        if (!read_wide_string(printer, address, limit, text))
            return false;
    } else if (!host_read_string(printer->call.host, address, limit, text)) {
        return format_bad_address(&printer->call, address, STRING_HINT);
    } else if (!check_string(printer, address, text, text->len < limit)) {
        return false;
    }
    return put_padded(printer, conversion, text->str, text->len);
}

static bool put_error(Printer *printer, const Conversion *conversion)
{
    int error = newlib_error_to_host(printer->call.request.error);
    const char *text =
        conversion->flags & ALTERNATE ? strerrorname_np(error) : strerrordesc_np(error);
    text = text ? text : "Unknown error";
    return put_padded(printer, conversion, text, strnlen(text, (size_t)conversion->precision));
}

static bool store_count(Printer *printer, const Conversion *conversion, uint32_t address)
{
    uint64_t count = printer->out->len;
    return guest_write(printer->call.host->m, address, &count, conversion->length.size) ||
           format_bad_address(&printer->call, address, "write %% to print a percent sign");
}

/* As when a program prints "100%\n". */
static bool echo_unknown(Printer *printer, const Conversion *conversion)
{
    GString *out = g_string_append_c(printer->out, '%');
    for (unsigned i = 0; flag_letters[i]; i++)
        if (conversion->flags >> i & 1)
            g_string_append_c(out, flag_letters[i]);
    if (conversion->width)
        g_string_append_printf(out, "%d", conversion->width);
    if (conversion->precision != NONE)
        g_string_append_printf(out, ".%d", conversion->precision);
    g_string_append_c(out, conversion->letter);
    return true;
}

static bool convert(Printer *printer, Conversion *conversion)
{
    uint64_t value = 0;
    unsigned size = argument_size(conversion);
    if (!fetch_amounts(printer, conversion) ||
        (size && !fetch(printer, conversion->position, size, &value)))
        return false;
    bool wide = conversion->length.is_long || g_ascii_isupper(conversion->letter);
    switch (conversion->kind) {
    case KIND_INTEGER:
        return put_integer(printer, conversion, value);
    case KIND_REAL:
        return put_real(printer, conversion, value);
    case KIND_CHARACTER:
        return put_character(printer, conversion, value, wide);
    case KIND_STRING:
        return put_string(printer, conversion, value, wide);
    case KIND_POINTER:
        return put_pointer(printer, conversion, value);
    case KIND_COUNT:
        return store_count(printer, conversion, value);
    default:
        if (conversion->letter == '%')
            return put_padded(printer, &(Conversion){0}, "%", 1);
        return (conversion->letter == 'm' ? put_error : echo_unknown)(printer, conversion);
    }
}

static bool print_all(Printer *printer)
{
    FormatCall *call = &printer->call;
    if (strchr(call->at, '$'))
        locate_arguments(printer);
    for (;;) {
        for (; *call->at && *call->at != '%'; call->at++)
            *text_extend(printer->out, 1) = *call->at;
        if (!*call->at)
            return true;
        Conversion conversion;
        call->host->work += COST_CONVERSION;
        if (!parse(printer, &conversion) || !convert(printer, &conversion))
            return printer->error != 0;
    }
}

static Result deliver(Printer *printer)
{
    FormatCall *call = &printer->call;
    const ShimFormat *request = &call->request;
    GString *out = printer->out;
    Result count = (Result)out->len;
    call->start = NULL;
    call->host->work += out->len / BYTES_PER_COST;
    if (request->descriptor != SHIM_STRING)
        return output_write_bytes(call->host, request->descriptor, out->str, out->len);
    if (!request->size)
        return count;
    g_string_truncate(out, request->size - 1);
    if (host_store(call->host, request->text, out->str, out->len + 1) != STOPPED)
        return count;
    format_bad_address(call, request->text, "pass the address of a buffer in r0");
    return STOPPED;
}

Result format_print(Host *host, uint32_t request)
{
    Printer printer; /* too large to clear on every call */
    printer.out = text_clear(host->printed);
    printer.addresses = NULL;
    printer.unnumbered = printer.error = 0;
    bool done = format_start(&printer.call, host, request) && print_all(&printer);
    g_clear_pointer(&printer.addresses, g_free);
    Result result = done ? deliver(&printer) : STOPPED;
    return result >= 0 && printer.error ? -printer.error : result;
}

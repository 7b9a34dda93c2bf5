/* The scanf family, giving what glibc gives on 32-bit ARM.
 *
 * Nothing is stored and no input is used up until the whole format has been walked, so a scan that
 * is interrupted, or that needs something from the guest, can start again. */
#include "libc-shim/host/format.h"
#include "libc-shim/host/newlib.h"
#include "libc-shim/host/numerals.h"

#include <errno.h>
#include <limits.h>
#include <string.h>

typedef struct Conversion {
    unsigned position;
    bool skipped, allocates;
    size_t width;
    Length length;
    char letter;
    Kind kind;
    uint32_t target;
} Conversion;

/* What one conversion is to store: a number, or some of the input. */
typedef struct Store {
    const char *start, *end; /* the conversion, for messages */
    uint32_t address, size;
    uint64_t number;
    size_t offset, count;
    uint8_t unit; /* the size of a character, or 0 for a number */
} Store;

typedef struct Scanner {
    Reader reader; /* first, for fetch_from_guest */
    FormatCall call;
    uint32_t request;
    File memory; /* holds what sscanf has read of its string */
    unsigned items, store_count, blocks;
    uint32_t block_size; /* what the guest must allocate, if it is not 0 */
    int error;
} Scanner;

typedef enum Outcome { MATCHED, MISMATCHED, RAN_OUT, HALTED } Outcome;

#define ADDRESS_HINT "pass the variable's address, not its value: ldr r1, =label and no more loads"

/* A piece at a time, so that taking words from a long string does not measure it for each. */
static Result fetch_from_guest(Reader *reader, size_t wanted G_GNUC_UNUSED)
{
    Scanner *scanner = (Scanner *)reader;
    const ShimFormat *request = &scanner->call.request;
    Host *host = reader->host;
    GString *ahead = reader->file->ahead;
    uint32_t done = ahead->len, address = request->text + done, size = MAX(done, 32);
    if (request->descriptor == SHIM_STRING) {
        /* The memory after a string need not exist, so a fault there must wait until it is due. */
        uint32_t readable = mem_extent(&host->m->memory, address, size, PERMIT_READ);
        if (!guest_string_length(host->m, address, MAX(readable, 1), &size))
            size = 1;
    } else {
        size = MIN(size, request->size - done);
    }
    if (guest_read(host->m, address, g_string_set_size(ahead, done + size)->str + done, size))
        return size;
    g_string_truncate(ahead, done);
    scanner->call.start = NULL;
    format_bad_address(&scanner->call, request->text, "pass the address of a string in r0");
    return STOPPED;
}

static void add_store(Scanner *scanner, Store store)
{
    store.start = scanner->call.start;
    store.end = scanner->call.at;
    GArray *stores = scanner->call.host->stores;
    if (scanner->store_count == stores->len)
        g_array_set_size(stores, stores->len + 1);
    g_array_index(stores, Store, scanner->store_count++) = store;
}

static Outcome store_number(Scanner *scanner, const Conversion *conversion, uint64_t number,
                            unsigned size)
{
    if (!conversion->skipped)
        add_store(scanner, (Store){.address = conversion->target, .size = size, .number = number});
    return MATCHED;
}

/* For %m. The guest allocates the block, and the scan starts again. */
static bool take_block(Scanner *scanner, uint32_t size, uint32_t *block)
{
    Machine *m = scanner->call.host->m;
    uint32_t supplied;
    if (!guest_read(m, scanner->request + offsetof(ShimScan, block_count), &supplied, 4))
        return false;
    if (scanner->blocks >= MIN(supplied, SHIM_SCAN_BLOCKS)) {
        scanner->block_size = size;
        return false;
    }
    return guest_read(m, scanner->request + offsetof(ShimScan, blocks) + 4 * scanner->blocks++,
                      block, sizeof *block);
}

static Outcome store_text(Scanner *scanner, const Conversion *conversion, size_t start)
{
    bool wide = conversion->length.is_long || g_ascii_isupper(conversion->letter);
    bool terminated = conversion->kind != KIND_CHARACTER;
    Store store = {.address = conversion->target,
                   .offset = start,
                   .count = scanner->reader.count - start,
                   .unit = wide ? 4 : 1};
    store.size = (store.count + terminated) * store.unit;
    if (!store.count)
        return MISMATCHED;
    if (conversion->skipped)
        return MATCHED;
    if (conversion->allocates) {
        if (!take_block(scanner, store.size, &store.address))
            return HALTED;
        store_number(scanner, conversion, store.address, 4);
    }
    add_store(scanner, store);
    return MATCHED;
}

/* Reads what follows "%[". */
static bool parse_set(FormatCall *call, bool *set)
{
    bool inverted = *call->at == '^';
    call->at += inverted;
    const unsigned char *first = (const unsigned char *)call->at, *c = first;
    memset(set, inverted, UCHAR_MAX + 1);
    for (; *c && (*c != ']' || c == first); c++) {
        if (*c == '-' && c > first && c[1] && c[1] != ']' && c[-1] <= c[1])
            memset(set + c[-1], !inverted, c[1] - c[-1]);
        else
            set[*c] = !inverted;
    }
    call->at = (const char *)c + (*c != '\0');
    return *c;
}

static Outcome scan_text(Scanner *scanner, const Conversion *conversion, const bool *set)
{
    Reader *reader = &scanner->reader;
    size_t start = reader->count;
    bool word = conversion->kind == KIND_STRING;
    for (int c; reader->count - start < conversion->width && (c = reader_peek(reader)) != EOF;) {
        if (conversion->letter == '[' ? !set[c] : word && is_space(c))
            break;
        reader->count++;
    }
    return reader->failure == STOPPED ? HALTED : store_text(scanner, conversion, start);
}

static Outcome scan_integer(Scanner *scanner, const Conversion *conversion, unsigned base)
{
    Reader *reader = &scanner->reader;
    Integer integer = {0};
    bool pointer = conversion->letter == 'p';
    if (pointer && reader_peek(reader) == '(' && conversion->width >= strlen("(nil)")
            ? !numeral_read_word(reader, conversion->width, "(nil)")
            : !numeral_read_integer(reader, conversion->width, base, &integer))
        return MISMATCHED;
    unsigned size = pointer ? 4 : conversion->length.size;
    bool is_signed = conversion->letter == 'd' || conversion->letter == 'i';
    return store_number(scanner, conversion,
                        numeral_fit(&integer, MAX(size, 4), is_signed, &scanner->error), size);
}

static Outcome scan_real(Scanner *scanner, const Conversion *conversion)
{
    uint64_t bits;
    unsigned size = conversion->length.is_long || conversion->length.size == 8 ? 8 : 4;
    if (!numeral_read_real(&scanner->reader, conversion->width, size, &bits, &scanner->error))
        return MISMATCHED;
    return store_number(scanner, conversion, bits, size);
}

static Outcome match_byte(Reader *reader, char wanted)
{
    int c = reader_peek(reader);
    if (c != (unsigned char)wanted)
        return c == EOF ? RAN_OUT : MISMATCHED;
    reader->count++;
    return MATCHED;
}

static bool parse(FormatCall *call, Conversion *conversion)
{
    call->start = call->at++;
    *conversion = (Conversion){.position = format_position(call)};
    for (; *call->at == '*' || *call->at == '\'' || *call->at == 'I'; call->at++)
        conversion->skipped |= *call->at == '*';
    int width = format_number(call);
    conversion->allocates = *call->at == 'm';
    call->at += conversion->allocates;
    conversion->length = format_length(call);
    if (!*call->at)
        return false;
    conversion->letter = *call->at++;
    conversion->kind = conversion->letter == '[' ? KIND_STRING : format_kind(conversion->letter);
    conversion->width = width > 0 ? width : conversion->kind == KIND_CHARACTER ? 1 : INT_MAX;
    return true;
}

static bool fetch_target(FormatCall *call, Conversion *conversion)
{
    uint32_t address = conversion->position
                           ? call->request.arguments + 4 * (conversion->position - 1)
                           : format_next_argument(call, 4);
    uint64_t target;
    bool fetched = format_fetch(call, address, 4, &target);
    conversion->target = (uint32_t)target;
    return fetched;
}

static Outcome scan_item(Scanner *scanner, const Conversion *conversion, const bool *set)
{
    if (reader_peek(&scanner->reader) == EOF)
        return RAN_OUT;
    switch (conversion->letter) {
    case 'd':
    case 'u':
        return scan_integer(scanner, conversion, 10);
    case 'i':
        return scan_integer(scanner, conversion, 0);
    case 'o':
        return scan_integer(scanner, conversion, 8);
    case 'x':
    case 'X':
    case 'p':
        return scan_integer(scanner, conversion, 16);
    default:
        return conversion->kind == KIND_REAL ? scan_real(scanner, conversion)
                                             : scan_text(scanner, conversion, set);
    }
}

/* Had there been input for it, this would have been a fault. */
static bool check_unused_target(FormatCall *call, uint32_t target)
{
    return !call->frame || mem_region(&call->host->m->memory, target) ||
           format_report(call, target, ADDRESS_HINT,
                         "%s was given %d (0x%08x), which is not an address", format_subject(call),
                         (int32_t)target, target);
}

static Outcome convert(Scanner *scanner)
{
    FormatCall *call = &scanner->call;
    Reader *reader = &scanner->reader;
    Conversion conversion;
    bool set[UCHAR_MAX + 1];
    call->host->work += COST_CONVERSION;
    if (scanner->store_count >= FORMAT_POSITIONS) {
        host_stop(call->host, STOP_HOST_LIMIT, "check that the format ends with a zero",
                  "one call may scan at most %d items", FORMAT_POSITIONS);
        return HALTED;
    }
    if (!parse(call, &conversion) || (conversion.letter == '[' && !parse_set(call, set)))
        return MISMATCHED;
    if (conversion.kind != KIND_CHARACTER && conversion.kind != KIND_COUNT &&
        conversion.letter != '[')
        numeral_skip_space(reader);
    if (reader->failure == STOPPED)
        return HALTED;
    if (conversion.letter == '%')
        return match_byte(reader, '%');
    if (conversion.kind == KIND_OTHER)
        return MISMATCHED;
    if (!conversion.skipped && !fetch_target(call, &conversion))
        return HALTED;
    if (conversion.kind == KIND_COUNT)
        return store_number(scanner, &conversion, reader->count, conversion.length.size);

    Outcome outcome = scan_item(scanner, &conversion, set);
    if (outcome == HALTED || reader->failure == STOPPED)
        return HALTED;
    if (conversion.skipped)
        return outcome;
    scanner->items += outcome == MATCHED;
    bool settled = call->request.descriptor != SHIM_PARTIAL || !reader->ended;
    if (outcome != MATCHED && settled && !check_unused_target(call, conversion.target))
        return HALTED;
    return outcome;
}

static Outcome scan_all(Scanner *scanner)
{
    FormatCall *call = &scanner->call;
    Outcome outcome = MATCHED;
    while (outcome == MATCHED && *call->at) {
        if (*call->at == '%') {
            outcome = convert(scanner);
        } else if (is_space(*call->at)) {
            numeral_skip_space(&scanner->reader);
            call->at++;
        } else {
            outcome = match_byte(&scanner->reader, *call->at++);
        }
    }
    return scanner->reader.failure == STOPPED ? HALTED : outcome;
}

static bool check_store(Scanner *scanner, const Store *store)
{
    FormatCall *call = &scanner->call;
    Host *host = call->host;
    Label label;
    call->start = store->start;
    call->at = store->end;
    if (call->frame && host_overruns_label(host, store->address, store->size, &label) &&
        !host_report_overrun(host, format_subject(call), store->address, store->size, &label))
        return false;
    return guest_check(host->m, store->address, store->size, ACCESS_WRITE) ||
           format_bad_address(call, store->address, ADDRESS_HINT);
}

static bool apply_store(Scanner *scanner, const Store *store)
{
    Host *host = scanner->call.host;
    const void *bytes = &store->number;
    if (store->unit) {
        char *text = memset(g_string_set_size(host->text, store->size)->str, 0, store->size);
        const char *input = reader_text(&scanner->reader) + store->offset;
        for (size_t i = 0; i < store->count; i++)
            text[i * store->unit] = input[i];
        bytes = text;
    }
    Effect write = {
        .kind = EFFECT_WRITE, .address = store->address, .size = store->size, .bytes = bytes};
    return guest_apply(host->m, &write);
}

static bool store_all(Scanner *scanner)
{
    const GArray *stores = scanner->call.host->stores;
    for (unsigned i = 0; i < scanner->store_count; i++)
        if (!check_store(scanner, &g_array_index(stores, Store, i)))
            return false;
    for (unsigned i = 0; i < scanner->store_count; i++)
        if (!apply_store(scanner, &g_array_index(stores, Store, i)))
            return false;
    return true;
}

static Result conclude(Scanner *scanner, Result result, ShimScanOutcome outcome)
{
    uint32_t address = scanner->request + offsetof(ShimScan, outcome);
    return guest_write(scanner->call.host->m, address, &outcome, sizeof outcome) ? result : STOPPED;
}

static Result scan(Scanner *scanner)
{
    Reader *reader = &scanner->reader;
    Outcome outcome = scan_all(scanner);
    reader->host->work += reader->count;
    if (outcome == HALTED && !scanner->block_size)
        return STOPPED;
    if (reader->ended && scanner->call.request.descriptor == SHIM_PARTIAL)
        return SHIM_SCAN_NEEDS_INPUT;
    if (scanner->block_size)
        return conclude(scanner, SHIM_SCAN_NEEDS_BLOCK,
                        (ShimScanOutcome){.count = scanner->block_size});
    if (!store_all(scanner))
        return STOPPED;

    int error = reader->failure ? (int)-reader->failure : scanner->error;
    ShimScanOutcome details = {reader->count, newlib_error_from_host(error),
                               reader->ended && !reader->failure, reader->failure != 0};
    Result result = outcome == RAN_OUT && !scanner->items ? SHIM_END : scanner->items;
    /* The guest has cleared the outcome, and a plain read from a file has nothing to add. */
    if (error || reader->ended || scanner->call.request.descriptor < 0)
        result = conclude(scanner, result, details);
    if (result != STOPPED && scanner->call.request.descriptor >= 0)
        reader_commit(reader);
    return result;
}

Result format_scan(Host *host, uint32_t request)
{
    Scanner scanner; /* too large to clear on every call */
    scanner.request = request;
    scanner.items = scanner.store_count = scanner.blocks = scanner.block_size = scanner.error = 0;
    if (!format_start(&scanner.call, host, request))
        return STOPPED;
    if (!host->stores)
        host->stores = g_array_new(FALSE, FALSE, sizeof(Store));
    if (scanner.call.request.descriptor >= 0) {
        scanner.reader = reader_start(host, scanner.call.request.descriptor);
    } else {
        scanner.memory = (File){.ahead = text_clear(host->printed)};
        scanner.reader = (Reader){.host = host, .file = &scanner.memory, .fetch = fetch_from_guest};
    }
    return scan(&scanner);
}

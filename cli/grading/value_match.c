#include "cli/grading/value_match.h"

#include "cli/grading/excerpt.h"

#include <inttypes.h>
#include <string.h>

enum { ITEMS_BEFORE = 4, SHOWN_ITEMS = 12 };

static uint64_t item_bits(const Value *value, Span bytes, size_t index)
{
    uint64_t bits = 0;
    memcpy(&bits, bytes.data + index * value->width, value->width);
    return bits;
}

static double item_number(const Value *value, Span bytes, size_t index)
{
    union {
        uint64_t bits;
        float single;
        double number;
    } item = {item_bits(value, bytes, index)};
    return value->width == 4 ? item.single : item.number;
}

static void append_item(GString *out, const Value *value, Span bytes, size_t index, bool with_hex)
{
    uint64_t bits = item_bits(value, bytes, index), sign = 1ull << (8 * value->width - 1);
    if (value->home == HOME_FLAGS) {
        for (int bit = 3; bit >= 0; bit--)
            g_string_append_c(out, bits >> bit & 1 ? '1' : '0');
    } else if (value->type == VALUE_FLOAT) {
        g_string_append_printf(out, "%.*g", value->width == 4 ? 9 : 17,
                               item_number(value, bytes, index));
    } else {
        g_string_append_printf(out, "%" PRId64, (int64_t)((bits ^ sign) - sign));
        if (with_hex)
            g_string_append_printf(out, " (0x%0*" PRIx64 ")", 2 * (int)value->width, bits);
    }
}

static void append_row(GString *out, const char *label, const Value *value, Span bytes,
                       size_t index)
{
    size_t count = bytes.size / value->width, first = index - MIN(index, ITEMS_BEFORE);
    size_t end = MIN(count, first + SHOWN_ITEMS);
    g_string_append_printf(out, "  %-9s %s", label, first ? "..., " : "");
    for (size_t i = first; i < end; i++) {
        append_item(out, value, bytes, i, false);
        g_string_append(out, i + 1 < count ? ", " : "");
    }
    g_string_append(out, end < count ? "...\n" : "\n");
}

static void describe(GString *out, const Value *value, Span expected, Span actual, size_t index)
{
    if (value->type == VALUE_TEXT) {
        excerpt_difference(out, value->name, expected, actual, (Difference){index, index});
        return;
    }
    bool is_list = expected.size > value->width;
    g_string_append(out, value->name);
    if (is_list)
        g_string_append_printf(out, "[%zu]", index);
    g_string_append(out, ": expected ");
    append_item(out, value, expected, index, true);
    g_string_append(out, ", got ");
    append_item(out, value, actual, index, true);
    g_string_append_c(out, '\n');
    if (is_list) {
        append_row(out, "expected", value, expected, index);
        append_row(out, "got", value, actual, index);
    }
}

bool value_matches(const Value *value, const Comparison *how, Span expected, Span actual,
                   GString *out)
{
    for (size_t i = 0; i < expected.size / value->width; i++) {
        if (value->type == VALUE_FLOAT
                ? compare_numbers(how, item_number(value, expected, i),
                                  item_number(value, actual, i))
                : item_bits(value, expected, i) == item_bits(value, actual, i))
            continue;
        if (out)
            describe(out, value, expected, actual, i);
        return false;
    }
    return true;
}

/* Suite files. The input is cut at each 0x01 byte into the files of one suite, which is loaded;
 * then its input is compared with its expected output, and the difference is shown. */
#include "cli/grading/excerpt.h"
#include "cli/grading/files.h"
#include "cli/grading/suite.h"
#include "cli/grading/value_match.h"
#include "cli/scratch.h"
#include "tests/fuzz/fuzz.h"

static void compare_both_ways(const Comparison *how, Span a, Span b, GString *shown)
{
    Difference difference;
    if (compare_text(how, a, b, &difference)) {
        g_assert_true(how->tolerant || compare_text(how, b, a, &difference));
        return;
    }
    g_assert_true(difference.expected <= a.size && difference.actual <= b.size);
    excerpt_difference(shown, "stdout", a, b, difference);
}

static void exercise(const TestCase *test)
{
    g_autoptr(GString) shown = g_string_new(NULL);
    Span input = span_of_bytes(test->input);
    compare_both_ways(&test->comparison, span_of_bytes(test->output.contents), input, shown);
    excerpt_head(shown, "input", input);
    excerpt_tail(shown, "input", input);
    for (unsigned i = 0; i < test->expected_values->len; i++) {
        const Value *value = test->expected_values->pdata[i];
        Span expected = {(const char *)value->bytes->data, value->bytes->len};
        g_autofree char *zeros = g_malloc0(expected.size + 1);
        g_assert_true(value_matches(value, &test->comparison, expected, expected, NULL));
        value_matches(value, &test->comparison, expected, (Span){zeros, expected.size}, shown);
    }
    g_assert_true(g_utf8_validate_len(shown->str, shown->len, NULL));
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static const char *const names[] = {"a.ini", "a.out", "a.in", "suite.ini", "a.args", "b.ans"};
    static Scratch *scratch;
    if (!scratch)
        scratch = scratch_create(NULL);
    const char *folder = scratch_path(scratch), *rest = (const char *)data, *end = rest + size;
    g_assert_true(folder_empty(folder, NULL));
    for (size_t i = 0; i < G_N_ELEMENTS(names) && rest < end; i++) {
        const char *cut = memchr(rest, 1, (size_t)(end - rest));
        Span contents = {rest, (size_t)((cut ? cut : end) - rest)};
        g_assert_true(file_place(folder, names[i], contents, NULL));
        rest = cut ? cut + 1 : end;
    }

    g_autoptr(GError) error = NULL;
    g_autoptr(TestSuite) suite = suite_load(folder, size & 1, &error);
    g_assert_true(suite ? !error : error && strstr(error->message, folder));
    for (unsigned i = 0; suite && i < suite->cases->len; i++)
        exercise(suite->cases->pdata[i]);
    return 0;
}

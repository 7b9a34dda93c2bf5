#include "cli/grading/excerpt.h"
#include "cli/grading/value.h"
#include "tests/unit/support/suite.h"

static const Comparison lines = {.mode = COMPARE_LINES}, tokens = {.mode = COMPARE_TOKENS},
                        exact = {.mode = COMPARE_EXACT}, caseless = {.ignore_case = true},
                        near = {.tolerant = true, .tolerance = 0.01};

static const struct {
    const Comparison *how;
    const char *expected, *actual;
    bool same;
} comparisons[] = {
    {&lines, "a\nb\n", "a\r\nb\r\n", true},
    {&lines, "a\rb\r", "a\nb", true},
    {&lines, "a \t\nb\n\n \n", "a\nb  ", true},
    {&lines,
     "\xef\xbb\xbf"
     "a\n",
     "a\n", true},
    {&lines, "", " \n\n", true},
    {&lines, "a\n", " a\n", false},
    {&lines, "a\n", "\na\n", false},
    {&lines, "a b\n", "a  b\n", false},
    {&lines, "a\nb\n", "a\n\nb\n", false},
    {&lines, "a\nb\n", "a b\n", false},
    {&lines, "a\n", "A\n", false},
    {&lines, "1\n", "12\n", false},
    {&lines, "1.0\n", "1.00\n", false},
    {&lines, "a\n", "", false},
    {&tokens, "a b\nc\n", "\n a\tb c", true},
    {&tokens, "a b", "ab", false},
    {&tokens, "a b", "a b c", false},
    {&exact, "a\n", "a", false},
    {&exact, "a\n", "a\r\n", false},
    {&caseless, "Yes\n", "yES\n", true},
    {&near, "x=1.50, y=-2.\n", "x=1.505, y=-2.01.\n", true},
    {&near, "1000.0", "1009", true},
    {&near, "1000.0", "1011", false},
    {&near, "0.0", "-1e-3", true},
    {&near, "0.3", "0.31", true},
    {&near, "0.3", "0.32", false},
    {&near, "0.5", "-0.5", false},
    {&near, "1000", "1001", false},
    {&near, "-1000", "-1001", false},
    {&near, "100.5", "105.5", false},
    {&near, "v1.000", "v1.001", false},
    {&near, "1.5", "nan", false},
    {&near, "1.5", "1e999", false},
    {&near, "1.5", "1.5x", false},
    {&near, "5e10", "5e10.01", false},
    {&near, "1e+100", "1e+100.5", false},
};

static Span span(const char *text)
{
    return (Span){text, strlen(text)};
}

START_TEST(texts_agree_as_documented)
{
    Difference difference;
    ck_assert_int_eq(compare_text(comparisons[_i].how, span(comparisons[_i].expected),
                                  span(comparisons[_i].actual), &difference),
                     comparisons[_i].same);
}
END_TEST

static const struct {
    const char *expected, *actual, *shown;
} differences[] = {
    {"one\ntwo 2\n",
     "one\ntwo\xc2\xa0"
     "2\n",
     "out differs at line 2:\n"
     "            \"one\\n\"\n"
     "  expected  \"two 2\\n\"\n"
     "  got       \"two\\u00a02\\n\"\n"
     "                ^\n"},
    {"one\ntwo\n", "one\n",
     "out differs at line 2:\n"
     "            \"one\\n\"\n"
     "  expected  \"two\\n\"\n"
     "  got       nothing more\n"},
    {"one\ntwo\n", "one",
     "out differs at line 1:\n"
     "  expected  \"one\\n\"\n"
     "  got       \"one\"\n"
     "                ^\n"},
    {"one", "one\n\x1b\xff",
     "out differs at line 2:\n"
     "            \"one\\n\"\n"
     "  expected  nothing more\n"
     "  got       \"\\x1b\\xff\"\n"
     "             ^\n"},
};

START_TEST(the_first_difference_is_shown)
{
    Span expected = span(differences[_i].expected), actual = span(differences[_i].actual);
    Difference difference;
    ck_assert(!compare_text(&lines, expected, actual, &difference));
    g_autoptr(GString) shown = g_string_new(NULL);
    excerpt_difference(shown, "out", expected, actual, difference);
    ck_assert_str_eq(shown->str, differences[_i].shown);
}
END_TEST

/* The bytes are those that GNU as gives for the same operands. A size of -1 means it is refused. */
static const struct {
    const char *name, *text, *bytes;
    int size;
} values[] = {
    {"r0", "-1", "\xff\xff\xff\xff", 4},
    {"R12", "#'A'", "A\0\0\0", 4},
    {"x", "010, 0x10", "\x08\0\0\0\x10\0\0\0", 8},
    {"s1", "1.5", "\0\0\xc0\x3f", 4},
    {"s1", ".asciz \"a\\0\\x41\\\"\", \"\"", "a\0A\"\0\0", 6},
    {"x + 4", ".BYTE -128, 255", "\x80\xff", 2},
    {"x", ".space 2, 7", "\7\7", 2},
    {"x", ".byte 256", "", -1},
    {"x", ".space 16777217", "", -1},
    {"x", ".byte -129", "", -1},
    {"x", ".quad 99999999999999999999", "", -1},
    {"x", ".word 1 2", "", -1},
    {"x", ".word 09", "", -1},
    {"x", ".wrod 1", "", -1},
    {"x", ".asciz \"open", "", -1},
    {"r0", "1, 2", "", -1},
    {"r0", "1.5", "", -1},
    {"r0", ".word 1", "", -1},
    {"r0", "", "", -1},
    {"sp", "0", "", -1},
};

START_TEST(values_read_as_the_assembler_reads_them)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(Value) value = value_parse(values[_i].name, values[_i].text, &error);
    ck_assert_int_eq(value ? (int)value->bytes->len : -1, values[_i].size);
    if (value)
        ck_assert_mem_eq(value->bytes->data, values[_i].bytes, value->bytes->len);
    else
        ck_assert_ptr_nonnull(error);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, texts_agree_as_documented, 0, G_N_ELEMENTS(comparisons));
    tcase_add_loop_test(tests, the_first_difference_is_shown, 0, G_N_ELEMENTS(differences));
    tcase_add_loop_test(tests, values_read_as_the_assembler_reads_them, 0, G_N_ELEMENTS(values));
}

#include "cli/settings.h"
#include "cli/terminal.h"
#include "tests/unit/support/suite.h"

static const struct {
    const char *text;
    uint32_t size;
} sizes[] = {
    {"0", 0},
    {"010", 10},
    {"0x1e", 30},
    {"4k", 4096},
    {"64 KiB", 65536},
    {"8MB", 8u << 20},
    {"3G", 3u << 30},
    {"0x10K", 16384},
    {"1e3", 1000},
    {"100b", 100},
    {"4294967295", UINT32_MAX},
};

START_TEST(sizes_are_read)
{
    uint32_t size = 1;
    ck_assert(parse_size(sizes[_i].text, &size, NULL));
    ck_assert_uint_eq(size, sizes[_i].size);
}
END_TEST

static const char *const bad_numbers[] = {
    "",   "-1",  "+1",  " 1", "1.5", "1,000", "K",
    "1T", "1Ki", "1KK", "0x", "1e",  "1e20",  "18446744073709551616",
};

START_TEST(bad_numbers_are_refused)
{
    uint32_t word;
    uint64_t count;
    ck_assert(!parse_size(bad_numbers[_i], &word, NULL));
    ck_assert(!parse_address(bad_numbers[_i], &word, NULL));
    ck_assert(!parse_count(bad_numbers[_i], &count, NULL));
}
END_TEST

START_TEST(extra_memory_may_reach_the_top_but_not_pass_it)
{
    ExtraMemory memory;
    ck_assert(parse_extra_memory("0xfffff000:4K", &memory, NULL));
    ck_assert_uint_eq(memory.start, 0xfffff000);
    ck_assert_uint_eq(memory.size, 4096);
    ck_assert(!parse_extra_memory("0xfffff000:4097", &memory, NULL));
    ck_assert(!parse_extra_memory("0x100000000:1", &memory, NULL));
    ck_assert(!parse_extra_memory("0:0", &memory, NULL));
}
END_TEST

START_TEST(later_check_settings_win)
{
    Level levels[CHECK_COUNT];
    ck_assert(parse_check_levels("all=warn, heap = stop,div-zero=off", levels, NULL));
    ck_assert_int_eq(levels[CHECK_ALIGN], LEVEL_WARN);
    ck_assert_int_eq(levels[CHECK_HEAP], LEVEL_STOP);
    ck_assert_int_eq(levels[CHECK_DIV_ZERO], LEVEL_OFF);
    ck_assert(!parse_check_levels("", levels, NULL));
}
END_TEST

START_TEST(only_harmless_text_reaches_the_terminal)
{
    static const char text[] = "a\tb\n\r\0\x1b\x7f \xc3\xa9 \xc2\x9b \xed\xa0\x80 \xe2\x82";
    g_autoptr(GString) out = g_string_new(NULL);
    terminal_append_safe(out, text, sizeof text - 1);
    ck_assert_str_eq(out->str,
                     "a\tb\n\\x0d\\x00\\x1b\\x7f \xc3\xa9 \\u009b \\xed\\xa0\\x80 \\xe2\\x82");
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, sizes_are_read, 0, G_N_ELEMENTS(sizes));
    tcase_add_loop_test(tests, bad_numbers_are_refused, 0, G_N_ELEMENTS(bad_numbers));
    tcase_add_test(tests, extra_memory_may_reach_the_top_but_not_pass_it);
    tcase_add_test(tests, later_check_settings_win);
    tcase_add_test(tests, only_harmless_text_reaches_the_terminal);
}

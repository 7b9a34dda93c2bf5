/* printf and scanf on the host, against this system's glibc. */
#include "libc-shim/abi.h"
#include "tests/unit/support/format_oracle.h"
#include "tests/unit/support/suite.h"

enum { ROUNDS = 50000 };

static void compare_many(char *(*compare)(HostRig *, const uint8_t *, size_t))
{
    g_autoptr(HostRig) rig = rig_start((HostConfig){0}, "");
    g_autoptr(GRand) random = g_rand_new_with_seed(7);
    for (int round = 0; round < ROUNDS; round++) {
        uint32_t bytes[32];
        for (size_t i = 0; i < G_N_ELEMENTS(bytes); i++)
            bytes[i] = g_rand_int(random);
        char *difference = compare(rig, (const uint8_t *)bytes, sizeof bytes);
        if (difference)
            ck_abort_msg("%s", difference);
    }
}

START_TEST(printf_agrees_with_glibc)
{
    compare_many(oracle_compare_print);
}

START_TEST(scanf_agrees_with_glibc)
{
    compare_many(oracle_compare_scan);
}

static int32_t scan_console(HostRig *rig, const char *format, uint32_t targets)
{
    ShimScan scan = {.call = {.format = rig_string(rig, format), .arguments = targets}};
    return rig_call(rig, SHIM_SCAN, rig_bytes(rig, &scan, sizeof scan), 0, 0);
}

START_TEST(an_interrupted_scan_loses_no_input)
{
    g_autoptr(HostRig) rig = rig_start((HostConfig){0}, "12 3\0034 x");
    uint32_t numbers = RIG_WORDS(rig, 0, 0), targets = RIG_WORDS(rig, numbers, numbers + 4);
    scan_console(rig, "%d %d", targets);
    ck_assert_int_eq(rig->m->stop.reason, STOP_INTERRUPTED);
    ck_assert_int_eq(rig_word_at(rig, numbers), 0);
    ck_assert_int_eq(scan_console(rig, "%d %d", targets), 2);
    ck_assert_int_eq(rig_word_at(rig, numbers), 12);
    ck_assert_int_eq(rig_word_at(rig, numbers + 4), 34);
}

START_TEST(a_scan_does_not_wait_for_input_that_it_does_not_need)
{
    g_autoptr(HostRig) rig = rig_start((HostConfig){0}, "12\ny\3");
    rig->read_size = 1;
    uint32_t values = RIG_WORDS(rig, 0, 0);
    ck_assert_int_eq(scan_console(rig, "%d %c", RIG_WORDS(rig, values, values + 4)), 2);
    ck_assert_str_eq(rig->input, "\3");
}

START_TEST(the_charge_does_not_depend_on_how_input_arrives)
{
    uint64_t charged[2];
    for (int i = 0; i < 2; i++) {
        g_autoptr(HostRig) rig = rig_start((HostConfig){.repeatable = true}, "123 word");
        rig->read_size = i ? 1 : 100;
        uint32_t values = RIG_WORDS(rig, 0, 0, 0);
        ck_assert_int_eq(scan_console(rig, "%d%s", RIG_WORDS(rig, values, values + 4)), 2);
        charged[i] = rig->m->progress.charged;
    }
    ck_assert_uint_gt(charged[0], 0);
    ck_assert_uint_eq(charged[0], charged[1]);
}

START_TEST(a_huge_width_is_refused)
{
    static const char *const formats[] = {"%2000000000d", "%.2000000000f", "%16777217s"};
    g_autoptr(HostRig) rig = rig_start((HostConfig){0}, "");
    ShimFormat request = {.format = rig_string(rig, formats[_i]),
                          .arguments = RIG_WORDS(rig, RIG_DATA, 0),
                          .descriptor = 1};
    rig_call(rig, SHIM_PRINT, rig_bytes(rig, &request, sizeof request), 0, 0);
    ck_assert_int_eq(rig->m->stop.reason, STOP_HOST_LIMIT);
}

START_TEST(an_endless_scan_is_stopped)
{
    g_autoptr(HostRig) rig = rig_start((HostConfig){0}, "");
    g_autoptr(GString) format = g_string_new(_i ? "%*s" : "");
    for (int i = 0; !_i && i <= 4096; i++)
        g_string_append(format, "%1$n");
    rig_call(rig, SHIM_DUPLICATE_TO, rig_call(rig, SHIM_OPEN, rig_string(rig, "/dev/zero"), 0, 0),
             0, 0);
    scan_console(rig, format->str, RIG_WORDS(rig, RIG_DATA));
    ck_assert_int_eq(rig->m->stop.reason, STOP_HOST_LIMIT);
}

void add_tests(TCase *tests)
{
    tcase_add_test(tests, printf_agrees_with_glibc);
    tcase_add_test(tests, scanf_agrees_with_glibc);
    tcase_add_test(tests, an_interrupted_scan_loses_no_input);
    tcase_add_test(tests, a_scan_does_not_wait_for_input_that_it_does_not_need);
    tcase_add_test(tests, the_charge_does_not_depend_on_how_input_arrives);
    tcase_add_loop_test(tests, an_endless_scan_is_stopped, 0, 2);
    tcase_add_loop_test(tests, a_huge_width_is_refused, 0, 3);
}

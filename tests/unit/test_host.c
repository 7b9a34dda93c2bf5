/* Semihosting, the console, confined files, limits and clocks. Expected values are those of the
 * Semihosting 2.0 specification. */
#include "cli/scratch.h"
#include "libc-shim/abi.h"
#include "tests/unit/support/host_rig.h"
#include "tests/unit/support/suite.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* clang-format off */
enum {
    SYS_OPEN = 1, SYS_CLOSE, SYS_WRITEC, SYS_WRITE0, SYS_WRITE, SYS_READ, SYS_READC, SYS_ISERROR,
    SYS_ISTTY, SYS_SEEK, SYS_FLEN = 0x0c, SYS_TMPNAM, SYS_REMOVE, SYS_RENAME, SYS_CLOCK, SYS_TIME,
    SYS_SYSTEM, SYS_ERRNO, SYS_GET_CMDLINE = 0x15, SYS_HEAPINFO, SYS_EXIT = 0x18,
    SYS_EXIT_EXTENDED = 0x20, SYS_ELAPSED = 0x30, SYS_TICKFREQ,
};
/* clang-format on */
enum { MODE_R = 0, MODE_R_PLUS = 2, MODE_W = 4, MODE_A = 8 };

#define SYS(rig, operation, ...) rig_call(rig, operation, RIG_WORDS(rig, __VA_ARGS__), 0, 0)
#define NAME(rig, text) rig_string(rig, text), strlen(text)

static int32_t sys_open(HostRig *rig, const char *name, uint32_t mode)
{
    return SYS(rig, SYS_OPEN, rig_string(rig, name), mode, strlen(name));
}

static int32_t sys_errno(HostRig *rig)
{
    return rig_call(rig, SYS_ERRNO, 0, 0, 0);
}

/* Each test runs in a fresh folder, which holds work/, work2/, other/ and secret. */
static char *top;

static void enter_folder(void)
{
    top = g_dir_make_tmp("armlet-test-XXXXXX", NULL);
    ck_assert_int_eq(chdir(top), 0);
    g_mkdir_with_parents("work/inner", 0700);
    g_mkdir_with_parents("work2", 0700);
    g_mkdir_with_parents("other/lib", 0700);
    g_file_set_contents("secret", "answers", -1, NULL);
    g_file_set_contents("work2/secret", "answers", -1, NULL);
    g_file_set_contents("other/lib/shared", "shared", -1, NULL);
}

static void leave_folder(void)
{
    remove_tree(AT_FDCWD, top);
    g_free(top);
}

static void assert_contents(const char *path, const char *expected)
{
    g_autofree char *contents = NULL;
    ck_assert(g_file_get_contents(path, &contents, NULL, NULL));
    ck_assert_str_eq(contents, expected);
}

START_TEST(the_console_keeps_its_order_and_shows_prompts)
{
    g_autoptr(HostRig) rig = rig_start((HostConfig){0}, "ab");
    rig->read_mark = "[read]";
    int32_t in = sys_open(rig, ":tt", MODE_R), out = sys_open(rig, ":tt", MODE_W);
    int32_t err = sys_open(rig, ":tt", MODE_A);
    ck_assert_int_gt(in, 0);
    ck_assert_int_eq(SYS(rig, SYS_ISTTY, in), 1);
    ck_assert_int_eq(SYS(rig, SYS_FLEN, in), 0);
    ck_assert_int_eq(SYS(rig, SYS_WRITE, out, NAME(rig, "one")), 0);
    ck_assert_int_eq(SYS(rig, SYS_WRITE, err, NAME(rig, "two")), 0);
    rig_call(rig, SYS_WRITE0, rig_string(rig, "three"), 0, 0);
    rig_call(rig, SYS_WRITEC, rig_string(rig, "?!"), 0, 0);
    ck_assert_int_eq(rig_call(rig, SYS_READC, 0, 0, 0), 'a');
    ck_assert_str_eq(rig->seen->str, "one<two>three?[read]");
    uint32_t buffer = RIG_WORDS(rig, 0, 0);
    ck_assert_int_eq(SYS(rig, SYS_READ, in, buffer, 5), 4);
    ck_assert_int_eq(SYS(rig, SYS_READ, in, buffer, 5), 5);
    ck_assert_str_eq(rig_string_at(rig, buffer), "b");
}

START_TEST(a_read_takes_all_that_is_ready_and_waits_no_longer)
{
    g_autofree char *input = g_strnfill(50000, 'x');
    g_autoptr(HostRig) rig = rig_start((HostConfig){0}, input);
    ck_assert_int_eq(rig_call(rig, SHIM_READ, 0, RIG_DATA, 10), 10);
    ck_assert_int_eq(rig_call(rig, SHIM_READ, 0, RIG_DATA, 60000), 49990);
    rig->input = "a line\n\3";
    ck_assert_int_eq(rig_call(rig, SHIM_READ, 0, RIG_DATA, 100), 7);

    /* On a terminal, one Ctrl-D ends an fread. */
    rig->input = "abc";
    ck_assert_int_eq(rig_call(rig, SHIM_GET_BLOCK, 0, RIG_DATA, 100), 3);
    rig->input = "\3";
    ck_assert_int_eq(rig_call(rig, SHIM_GET_BLOCK, 0, RIG_DATA, 97), 0);
}

START_TEST(output_is_held_unless_someone_is_watching)
{
    g_autoptr(HostRig) rig = rig_start((HostConfig){.console.interactive = _i}, "");
    rig_call(rig, SYS_WRITE0, rig_string(rig, "now"), 0, 0);
    ck_assert_str_eq(rig->seen->str, _i ? "now" : "");
    ck_assert_str_eq(rig_output(rig), "now");
}

START_TEST(lost_output_is_never_silent)
{
    g_autoptr(HostRig) rig = rig_start((HostConfig){.console.interactive = true}, "");
    rig->write_error = _i ? EPIPE : ENOSPC;
    rig_call(rig, SYS_WRITE0, rig_string(rig, "lost"), 0, 0);
    ck_assert_int_eq(stop_exit_status(&rig->m->stop), _i ? 141 : 125);
    ck_assert_ptr_nonnull(strstr(rig->m->stop.text, "standard output"));
    rig->write_error = 0;
    ck_assert(!host_flush(rig->host, NULL));
}

START_TEST(the_features_file_offers_both_extensions)
{
    g_autoptr(HostRig) rig = rig_start((HostConfig){0}, "");
    int32_t file = sys_open(rig, ":semihosting-features", MODE_R);
    uint32_t buffer = RIG_WORDS(rig, 0, 0);
    ck_assert_int_eq(SYS(rig, SYS_FLEN, file), 5);
    ck_assert_int_eq(SYS(rig, SYS_ISTTY, file), 0);
    ck_assert_int_eq(SYS(rig, SYS_READ, file, buffer, 7), 2);
    ck_assert_str_eq(rig_string_at(rig, buffer), "SHFB\3");
    ck_assert_int_eq(SYS(rig, SYS_SEEK, file, 3), 0);
    ck_assert_int_eq(SYS(rig, SYS_READ, file, buffer, 4), 2);
    ck_assert_str_eq(rig_string_at(rig, buffer), "B\3FB\3");
    ck_assert_int_eq(sys_open(rig, ":semihosting-features", MODE_W), -1);
}

START_TEST(files_can_be_written_read_renamed_and_removed)
{
    g_autoptr(HostRig) rig = rig_start((HostConfig){.directory = "work"}, "");
    int32_t file = sys_open(rig, "a", MODE_W);
    ck_assert_int_eq(SYS(rig, SYS_WRITE, file, NAME(rig, "hello")), 0);
    ck_assert_int_eq(SYS(rig, SYS_FLEN, file), 5);
    ck_assert_int_eq(SYS(rig, SYS_CLOSE, file), 0);
    ck_assert_int_eq(SYS(rig, SYS_CLOSE, file), -1);
    ck_assert_int_eq(sys_errno(rig), EBADF);
    SYS(rig, SYS_WRITE, sys_open(rig, "a", MODE_A), NAME(rig, " there"));

    file = sys_open(rig, "a", MODE_R_PLUS);
    uint32_t buffer = RIG_WORDS(rig, 0, 0);
    ck_assert_int_eq(SYS(rig, SYS_SEEK, file, 3), 0);
    ck_assert_int_eq(SYS(rig, SYS_READ, file, buffer, 4), 0);
    ck_assert_str_eq(rig_string_at(rig, buffer), "lo t");
    SYS(rig, SYS_WRITE, file, NAME(rig, "H"));
    ck_assert_int_eq(SYS(rig, SYS_RENAME, NAME(rig, "a"), NAME(rig, "inner/../b")), 0);
    assert_contents("work/b", "hello tHere");
    ck_assert_int_eq(SYS(rig, SYS_REMOVE, NAME(rig, "b")), 0);
    ck_assert_int_eq(sys_open(rig, "b", MODE_R), -1);
    ck_assert_int_eq(sys_errno(rig), ENOENT);
    g_autofree char *long_name = g_strnfill(300, 'n');
    ck_assert_int_eq(sys_open(rig, long_name, MODE_W), -1);
    ck_assert_int_eq(sys_errno(rig), 91); /* newlib's ENAMETOOLONG */
}

START_TEST(nothing_outside_the_folder_can_be_reached)
{
    g_autofree char *absolute = g_build_filename(top, "secret", NULL);
    const char *names[] = {"../secret",  "../work2/secret", "inner/../../secret", absolute,
                           "up/secret",  "up/absent",       "../absent/absent",   "../absent",
                           "up/work2/.", "../secret/more"};
    ck_assert_int_eq(symlink("..", "work/up") | symlink("../secret", "work/link") |
                         symlink("../made", "work/dangling"),
                     0);
    g_file_set_contents("work/mine", "", 0, NULL);
    g_autoptr(HostRig) rig = rig_start((HostConfig){.directory = "work"}, "");
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++) {
        uint32_t name = rig_string(rig, names[i]), mine = rig_string(rig, "mine");
        for (uint32_t mode = 0; mode < 12; mode++) {
            ck_assert_int_eq(sys_open(rig, names[i], mode), -1);
            ck_assert_msg(sys_errno(rig) == EACCES, "%s", names[i]);
        }
        ck_assert_int_eq(rig_call(rig, SHIM_STAT, name, RIG_DATA + 0x8000, 0), -EACCES);
        ck_assert_int_eq(rig_call(rig, SHIM_UNLINK, name, 0, 0), -EACCES);
        ck_assert_int_eq(rig_call(rig, SHIM_MKDIR, name, 0, 0), -EACCES);
        ck_assert_int_eq(rig_call(rig, SHIM_RENAME, name, mine, 0), -EACCES);
        ck_assert_int_eq(rig_call(rig, SHIM_RENAME, mine, name, 0), -EACCES);
    }
    ck_assert_int_eq(sys_open(rig, "link", MODE_W), -1);
    ck_assert_int_eq(sys_open(rig, "dangling", MODE_W), -1);
    ck_assert_int_eq(SYS(rig, SYS_REMOVE, NAME(rig, "link")), 0);
    ck_assert_int_eq(SYS(rig, SYS_SYSTEM, NAME(rig, "touch made")), -1);
    ck_assert(!g_file_test("made", G_FILE_TEST_EXISTS));
    assert_contents("secret", "answers");
}

START_TEST(links_and_full_names_inside_the_folder_work)
{
    g_autofree char *absolute = g_build_filename(top, "work", "inner", NULL);
    g_autofree char *file = g_build_filename(absolute, "new", NULL);
    ck_assert_int_eq(symlink(absolute, "work/link"), 0);
    g_autoptr(HostRig) rig = rig_start((HostConfig){.directory = "work"}, "");
    ck_assert_int_gt(sys_open(rig, file, MODE_W), 0);
    ck_assert_int_gt(sys_open(rig, "link/new", MODE_R), 0);
    ck_assert_int_gt(sys_open(rig, "/dev/null", MODE_W), 0);
}

START_TEST(a_pipe_is_not_opened)
{
    ck_assert_int_eq(mkfifo("work/pipe", 0600), 0);
    g_autoptr(HostRig) rig = rig_start((HostConfig){.directory = "work"}, "");
    ck_assert_int_eq(sys_open(rig, "pipe", MODE_R), -1);
}

START_TEST(an_allowed_folder_can_be_changed_and_the_sysroot_only_read)
{
    char *allowed[] = {"work2", "other", NULL};
    HostConfig config = {.directory = "work", .allowed_directories = allowed, .sysroot = "other"};
    g_autoptr(HostRig) rig = rig_start(config, "");
    ck_assert_int_gt(sys_open(rig, "../work2/new", MODE_W), 0);
    ck_assert_int_eq(SYS(rig, SYS_FLEN, sys_open(rig, "/lib/shared", MODE_R)), 6);
    ck_assert_int_eq(sys_open(rig, "/../secret", MODE_R), -1);
    ck_assert_int_eq(sys_open(rig, "../other/lib/shared", MODE_R_PLUS), -1);
    ck_assert_int_eq(SYS(rig, SYS_REMOVE, NAME(rig, "../other/lib/shared")), -1);
}

START_TEST(output_stops_at_its_limit)
{
    g_autoptr(HostRig) rig = rig_start((HostConfig){.limits.output_bytes = 7}, "");
    SYS(rig, SYS_WRITE, 1, NAME(rig, "12345"));
    SYS(rig, SYS_WRITE, 2, NAME(rig, "67"));
    ck_assert_int_eq(rig->m->stop.reason, STOP_NONE);
    SYS(rig, SYS_WRITE, 1, NAME(rig, "8"));
    ck_assert_int_eq(rig->m->stop.reason, STOP_HOST_LIMIT);
    ck_assert_str_eq(rig_output(rig), "12345<67>");
}

START_TEST(files_stop_at_their_limits)
{
    HostConfig config = {.directory = "work", .limits = {.file_bytes = 4, .files_created = 1}};
    g_autoptr(HostRig) rig = rig_start(config, "");
    int32_t file = sys_open(rig, "a", MODE_W);
    ck_assert_int_gt(sys_open(rig, "a", MODE_W), 0);
    if (_i == 0)
        sys_open(rig, "b", MODE_W);
    else if (_i == 1)
        SYS(rig, SYS_SEEK, file, 5);
    else
        SYS(rig, SYS_WRITE, file, NAME(rig, "12345"));
    ck_assert_int_eq(rig->m->stop.reason, STOP_HOST_LIMIT);
    rig_output(rig);
    assert_contents("work/a", _i == 2 ? "1234" : "");
}

START_TEST(only_so_many_files_can_be_open)
{
    g_autoptr(HostRig) rig = rig_start((HostConfig){0}, "");
    for (int handle = 3; handle < 256; handle++)
        ck_assert_int_eq(sys_open(rig, ":tt", MODE_W), handle);
    ck_assert_int_eq(sys_open(rig, "secret", MODE_R), -1);
    ck_assert_int_eq(sys_errno(rig), EMFILE);
}

START_TEST(a_long_read_is_whole_and_only_so_much_can_be_pushed_back)
{
    enum { SIZE = 20 << 20 };
    g_autoptr(HostRig) rig = rig_start((HostConfig){0}, "");
    uint32_t buffer = rig_call(rig, SHIM_SBRK, SIZE, 0, 0);
    int32_t zeros = sys_open(rig, "/dev/zero", MODE_R);
    ck_assert_int_eq(rig_call(rig, SHIM_READ, zeros, buffer, SIZE), SIZE);
    ck_assert_int_eq(rig_call(rig, SHIM_UNGET, zeros, buffer, 256 << 10), 0);
    rig_call(rig, SHIM_UNGET, zeros, buffer, 1);
    ck_assert_int_eq(rig->m->stop.reason, STOP_HOST_LIMIT);
}

START_TEST(a_wild_pointer_or_length_is_a_fault)
{
    g_autoptr(HostRig) rig = rig_start((HostConfig){0}, "input");
    const uint32_t blocks[][4] = {{SYS_WRITE, 1, RIG_DATA, UINT32_MAX},
                                  {SYS_WRITE, 1, UINT32_MAX, 2},
                                  {SYS_READ, 0, RIG_CODE, 4},
                                  {SYS_OPEN, 4, 0, 1},
                                  {SYS_HEAPINFO, RIG_DATA + RIG_DATA_SIZE - 4}};
    SYS(rig, blocks[_i][0], blocks[_i][1], blocks[_i][2], blocks[_i][3]);
    ck_assert_int_eq(stop_exit_status(&rig->m->stop), 139);
    ck_assert_str_eq(rig_output(rig), "");
    ck_assert_int_eq(rig_call(rig, SYS_READC, 0, 0, 0), 'i');
}

START_TEST(the_command_line_is_quoted_for_newlib)
{
    char *argv[] = {"p", "a b", "", "say \"x\"", "it's", NULL};
    const char *expected = "p \"a b\" \"\" 'say \"x\"' it's";
    g_autoptr(HostRig) rig = rig_start((HostConfig){.argv = argv}, "");
    uint32_t buffer = RIG_DATA + 0x8000, block = RIG_WORDS(rig, buffer, 255);
    ck_assert_int_eq(rig_call(rig, SYS_GET_CMDLINE, block, 0, 0), 0);
    ck_assert_str_eq(rig_string_at(rig, buffer), expected);
    ck_assert_uint_eq(rig_word_at(rig, block + 4), strlen(expected));
    ck_assert_int_eq(SYS(rig, SYS_GET_CMDLINE, buffer, strlen(expected)), -1);
}

START_TEST(the_smaller_operations_answer)
{
    g_autoptr(HostRig) rig = rig_start((HostConfig){.initial_sp = 0x7000}, "");
    uint32_t buffer = RIG_DATA + 0x8000;
    SYS(rig, SYS_HEAPINFO, buffer);
    ck_assert_uint_eq(rig_word_at(rig, buffer + 4), RIG_HEAP + RIG_HEAP_SIZE);
    ck_assert_uint_eq(rig_word_at(rig, buffer + 8), 0x7000);
    ck_assert_int_ne(SYS(rig, SYS_ISERROR, UINT32_MAX), 0);
    ck_assert_int_eq(SYS(rig, SYS_ISERROR, 3), 0);
    ck_assert_int_eq(SYS(rig, SYS_TMPNAM, buffer, 1, 3), -1);
    ck_assert_int_eq(SYS(rig, SYS_TMPNAM, buffer, 1, 64), 0);
    g_autofree char *name = g_strdup(rig_string_at(rig, buffer));
    ck_assert_int_gt(sys_open(rig, name, MODE_W), 0);
    rig_call(rig, 0x77, 0, 0, 0);
    ck_assert_int_eq(rig->m->stop.reason, STOP_UNSUPPORTED);
}

START_TEST(each_way_of_exiting_gives_its_status)
{
    g_autoptr(HostRig) rig = rig_start((HostConfig){0}, "");
    const uint32_t statuses[][2] = {{0x20026, 0}, {0x20023, 134}, {0x20024, 1}, {0, 0}};
    for (size_t i = 0; i < G_N_ELEMENTS(statuses); i++) {
        rig_call(rig, SYS_EXIT, statuses[i][0], 0, 0);
        ck_assert_int_ne(rig->m->stop.reason, STOP_NONE);
        ck_assert_int_eq(stop_exit_status(&rig->m->stop), statuses[i][1]);
    }
    SYS(rig, SYS_EXIT_EXTENDED, 0x20026, 256 + 42);
    ck_assert_int_eq(stop_exit_status(&rig->m->stop), 42);
}

START_TEST(every_trap_instruction_is_semihosting)
{
    const uint32_t encodings[] = {0xe10f0070, 0xdfab, 0xbabc, 0xbeab};
    g_autoptr(HostRig) rig = rig_start((HostConfig){0}, "");
    mem_poke(&rig->m->memory, RIG_CODE, &encodings[_i], 4);
    machine_start(rig->m, RIG_CODE + (_i > 0), RIG_DATA);
    rig->m->cpu.r[0] = SYS_WRITE0;
    rig->m->cpu.r[1] = rig_string(rig, "reached");
    machine_run(rig->m, 1);
    ck_assert_str_eq(rig_output(rig), "reached");
}

START_TEST(a_repeatable_run_has_fixed_clocks_and_random_bytes)
{
    uint32_t words[2][3];
    for (int run = 0; run < 2; run++) {
        g_autoptr(HostRig) rig = rig_start((HostConfig){.repeatable = true}, "");
        ck_assert_int_eq(rig_call(rig, SYS_TIME, 0, 0, 0), 946684800);
        rig_call(rig, SHIM_SLEEP, 3600, 0, 0);
        ck_assert_int_eq(rig_call(rig, SYS_CLOCK, 0, 0, 0), 360000);
        ck_assert_int_eq(rig_call(rig, SYS_TICKFREQ, 0, 0, 0), 1000000000);
        rig_call(rig, SYS_ELAPSED, RIG_DATA, 0, 0);
        rig_call(rig, SHIM_RANDOM, RIG_DATA + 8, 4, 0);
        mem_peek(&rig->m->memory, RIG_DATA, words[run], sizeof words[run]);
    }
    ck_assert_uint_ne(words[0][2], 0);
    ck_assert_mem_eq(words[0], words[1], sizeof words[0]);
}

START_TEST(reading_for_ever_after_the_end_is_stopped)
{
    g_autoptr(HostRig) rig = rig_start((HostConfig){0}, "");
    ck_assert_int_eq(rig_call(rig, SYS_READC, 0, 0, 0), -1);
    for (int i = 1; i < 1000; i++)
        rig_call(rig, SYS_READC, 0, 0, 0);
    ck_assert_int_eq(rig->m->stop.reason, STOP_HOST_LIMIT);
}

void add_tests(TCase *tests)
{
    tcase_add_checked_fixture(tests, enter_folder, leave_folder);
    tcase_add_test(tests, the_console_keeps_its_order_and_shows_prompts);
    tcase_add_test(tests, a_read_takes_all_that_is_ready_and_waits_no_longer);
    tcase_add_loop_test(tests, output_is_held_unless_someone_is_watching, 0, 2);
    tcase_add_loop_test(tests, lost_output_is_never_silent, 0, 2);
    tcase_add_test(tests, the_features_file_offers_both_extensions);
    tcase_add_test(tests, files_can_be_written_read_renamed_and_removed);
    tcase_add_test(tests, nothing_outside_the_folder_can_be_reached);
    tcase_add_test(tests, links_and_full_names_inside_the_folder_work);
    tcase_add_test(tests, a_pipe_is_not_opened);
    tcase_add_test(tests, an_allowed_folder_can_be_changed_and_the_sysroot_only_read);
    tcase_add_test(tests, output_stops_at_its_limit);
    tcase_add_loop_test(tests, files_stop_at_their_limits, 0, 3);
    tcase_add_test(tests, only_so_many_files_can_be_open);
    tcase_add_test(tests, a_long_read_is_whole_and_only_so_much_can_be_pushed_back);
    tcase_add_loop_test(tests, a_wild_pointer_or_length_is_a_fault, 0, 5);
    tcase_add_test(tests, the_command_line_is_quoted_for_newlib);
    tcase_add_test(tests, the_smaller_operations_answer);
    tcase_add_test(tests, each_way_of_exiting_gives_its_status);
    tcase_add_loop_test(tests, every_trap_instruction_is_semihosting, 0, 4);
    tcase_add_test(tests, a_repeatable_run_has_fixed_clocks_and_random_bytes);
    tcase_add_test(tests, reading_for_ever_after_the_end_is_stopped);
}

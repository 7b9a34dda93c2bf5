/* The fast path against plain stepping, over whole programs, cut at seeded instruction counts. */
#include "cli/session.h"
#include "sim/compiler.h"
#include "tests/unit/support/same_state.h"
#include "tests/unit/support/suite.h"

#include <glib/gstdio.h>

enum { INSTRUCTIONS = 1500000, LONGEST_SLICE = 40000, COMPARED_BYTES = 1 << 18 };

/* With --specs, the stock toolchain builds it, and so brings its other libraries. */
static const struct {
    const char *source, *flags;
} programs[] = {
    {"integers.c", "-O2 --specs=rdimon.specs"},
    {"integers.c", "-O2 --specs=rdimon.specs -mthumb -march=armv7-a"},
    {"fractal.c", "-O2 --specs=rdimon.specs -DSCALE=1"},
    {"orbits.c", "-O2 --specs=rdimon.specs -DSCALE=1"},
    {"machine.c", "-O2 --specs=rdimon.specs -mthumb"},
    {"formats.c", "-O2 --specs=rdimon.specs -mthumb"},
    {"formats.c", "-O2 --specs=rdimon.specs -mthumb -march=armv7-a"},
    {"spectrum.c", "-O2 --specs=rdimon.specs -DSCALE=1 -mthumb"},
    {"hand_recursion.s", ""},
    {"hand_sort.s", ""},
    {"hand_primes.s", ""},

    {"recursion.c", "-O0"},
    {"queens.c", "-O0 -mthumb"},
    {"tree.c", "-O2 -mthumb"},
    {"tree.c", "-O2"},
    {"machine.c", "-O2"},
    {"machine.c", "-Os -mthumb"},
    {"integers.c", "-O3"},
    {"distance.c", "-O2 -mthumb"},
    {"orbits.c", "-O2 -DSCALE=1"},
    {"orbits.c", "-O2 -DSCALE=1 -mthumb -mfloat-abi=soft"},
    {"fractal.c", "-O1 -DSCALE=1"},
    {"vectors.c", "-O3"},
    {"integers.c", "-O2 -march=armv5te+fp"},
};

static Image *build(const char *source, const char *flags)
{
    g_autofree char *folder = g_dir_make_tmp(NULL, NULL);
    g_autofree char *elf = g_build_filename(folder, "program", NULL);
    g_autofree char *command = g_strdup_printf(
        "%s %s tests/bench/programs/%s -lm -o '%s'",
        strstr(flags, "--specs") ? "arm-none-eabi-gcc" : "\"$ARMLET\" build", flags, source, elf);
    ck_assert_int_eq(system(command), 0);
    Image *image = image_open(elf, &(ImageOptions){0}, NULL);
    g_unlink(elf);
    g_rmdir(folder);
    ck_assert_ptr_nonnull(image);
    return image;
}

static ssize_t keep_output(void *context, int stream, const void *buffer, size_t size)
{
    (void)stream;
    g_string_append_len(context, buffer, (gssize)size);
    return (ssize_t)size;
}

static Session *start(Image *image, Engine engine, GString *output)
{
    static char *const argv[] = {"program", NULL};
    SessionConfig config = session_default_config();
    config.machine.engine = engine;
    config.launch.argv = argv;
    config.host.console.write = keep_output;
    config.host.console.context = output;
    Session *session = session_start(image, &config, NULL);
    ck_assert_ptr_nonnull(session);
    return session;
}

START_TEST(whole_programs_run_alike)
{
    g_autoptr(Image) image = build(programs[_i].source, programs[_i].flags);
    g_autoptr(GString) stepped_output = g_string_new("");
    g_autoptr(GString) fast_output = g_string_new("");
    g_autoptr(Session) stepped = start(image, ENGINE_STEP_ONLY, stepped_output);
    g_autoptr(Session) fast = start(image, _i % 2 ? ENGINE_EAGER : ENGINE_ADAPTIVE, fast_output);
    g_autoptr(GRand) random = g_rand_new_with_seed(_i);
    Machine *a = stepped->machine, *b = fast->machine;

    /* Only the fast machine is cut, so each cut is also shown to change nothing. */
    do {
        uint64_t count = g_rand_int_range(random, 2, LONGEST_SLICE);
        uint64_t cut = g_rand_int_range(random, 1, (int)count);
        machine_run(a, count);
        if (machine_run(b, cut)->reason == STOP_NONE)
            machine_run(b, count - cut);
        assert_same_state(a, b);
    } while (a->stop.reason == STOP_NONE && a->progress.instructions < INSTRUCTIONS);

    ck_assert(a->stop.reason == STOP_NONE || a->stop.reason == STOP_EXIT);
    ck_assert_ptr_nonnull(b->cache);
    const Layout *layout = &stepped->layout;
    assert_same_memory(a, b, a->memory.window_start, COMPARED_BYTES);
    assert_same_memory(a, b, layout->heap_start, COMPARED_BYTES);
    assert_same_memory(a, b, layout->stack_end - COMPARED_BYTES, COMPARED_BYTES);
    ck_assert(host_flush(stepped->host, NULL) && host_flush(fast->host, NULL));
    ck_assert_str_eq(stepped_output->str, fast_output->str);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, whole_programs_run_alike, 0, COUNT_OF(programs));
}

/* Random guest code, and random semihosting, C library, ARMSim# and Linux calls.
 *
 * The guest works in a private folder. The linker sends every call that could open or change a
 * file through a guard here, which fails before a name outside that folder is acted on. */
#include "cli/scratch.h"
#include "libc-shim/abi.h"
#include "tests/fuzz/fuzz.h"
#include "tests/unit/support/choices.h"
#include "tests/unit/support/host_rig.h"

#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static char *outer, *folder; /* the guest's folder is inside the other */
static bool guarding, folder_is_fresh;

static const char *guarded(const char *path)
{
    if (guarding) {
        folder_is_fresh = false;
        g_autofree char *plain = g_canonicalize_filename(path, NULL);
        if (!g_str_has_prefix(plain, folder) || strstr(plain, "/way-out/"))
            g_error("the guest reached %s", path);
    }
    return path;
}

#define GUARD(name, parameters, arguments)                                                         \
    int __real_##name parameters;                                                                  \
    int __wrap_##name parameters;                                                                  \
    int __wrap_##name parameters                                                                   \
    {                                                                                              \
        return __real_##name arguments;                                                            \
    }

GUARD(open, (const char *path, int flags, mode_t mode), (guarded(path), flags, mode))
GUARD(unlink, (const char *path), (guarded(path)))
GUARD(rmdir, (const char *path), (guarded(path)))
GUARD(mkdir, (const char *path, mode_t mode), (guarded(path), mode))
GUARD(rename, (const char *from, const char *to), (guarded(from), guarded(to)))

static void remove_outer(void)
{
    remove_tree(AT_FDCWD, outer);
}

int LLVMFuzzerInitialize(int *argc G_GNUC_UNUSED, char ***argv G_GNUC_UNUSED)
{
    g_autofree char *made = g_dir_make_tmp("armlet-fuzz-XXXXXX", NULL);
    outer = realpath(made, NULL);
    folder = g_build_filename(outer, "guest", NULL);
    return atexit(remove_outer);
}

static void renew_folder(void)
{
    remove_tree(AT_FDCWD, folder);
    g_autofree char *link = g_build_filename(folder, "way-out", NULL);
    if (g_mkdir_with_parents(folder, 0700) != 0 || symlink(outer, link) != 0)
        g_error("cannot make %s", link);
    folder_is_fresh = true;
}

enum { FILLED = 256, RESULTS = 4 };

typedef struct Run {
    HostRig *rig;
    Choices choices;
    uint32_t results[RESULTS]; /* of earlier calls: descriptors and blocks */
    unsigned calls;
} Run;

static uint32_t choose_value(Run *run, unsigned depth)
{
    static const char *const strings[] = {
        "a",          "b",     "b/c",       "../d",
        "way-out/d",  ".",     ":tt",       ":semihosting-features",
        "/dev/zero",  "%d %s", "%2$lf%1$n", "%ms%*[^\n]%lc",
        "%-*.*ls%m%p"};
    Choices *choices = &run->choices;
    uint32_t block[8];
    switch (choose(choices, depth ? 8 : 7)) {
    case 0:
        return choose(choices, 16);
    case 1:
        return (uint32_t)choose_bytes(choices, 1 + choose(choices, 4));
    case 2:
        return -choose(choices, 4);
    case 3:
        return RIG_DATA + choose(choices, FILLED);
    case 4:
        return RIG_DATA + RIG_DATA_SIZE - choose(choices, 64);
    case 5:
        return CHOOSE_FROM(choices, run->results);
    case 6:
        return rig_string(run->rig, CHOOSE_FROM(choices, strings));
    default:
        for (size_t i = 0; i < G_N_ELEMENTS(block); i++)
            block[i] = choose_value(run, depth - 1);
        return rig_bytes(run->rig, block, sizeof block);
    }
}

static void run_code(Run *run)
{
    enum { AFTER_THE_CALL = RIG_CODE + 8 };
    Machine *m = run->rig->m;
    for (unsigned i = 0, count = choose(&run->choices, 32); i < count; i++)
        mem_poke(&m->memory, AFTER_THE_CALL + 4 * i, &(uint32_t){choose_bytes(&run->choices, 4)},
                 4);
    m->cpu.r[REG_PC] = AFTER_THE_CALL;
    m->cpu.thumb = choose(&run->choices, 2);
    m->cpu.it = 0;
    machine_run(m, 200);
}

static void make_call(Run *run)
{
    Choices *choices = &run->choices;
    HostRig *rig = run->rig;
    uint32_t *r = rig->m->cpu.r, number = RIG_SEMIHOSTING;
    unsigned kind = choose(choices, 5);
    for (unsigned i = 0; i < (kind == 3 ? 6 : 4); i++)
        r[i] = choose_value(run, 2);
    if (kind == 0)
        r[0] = choose(choices, 0x32);
    else if (kind == 1)
        r[0] = SHIM_EXIT + choose(choices, SHIM_BLOCK_SIZE - SHIM_EXIT + 1);
    else
        number = kind == 2 ? choose(choices, 0x70) : 0;
    r[7] = choose_bytes(choices, 2) % 448;
    if (kind == 4)
        run_code(run);
    else
        run->results[run->calls % RESULTS] = rig_swi(rig, number, r[0], r[1], r[2], r[3]);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static char *const words[] = {"program", "two words", NULL};
    if (!folder_is_fresh)
        renew_folder();
    HostConfig config = {.argv = words,
                         .directory = folder,
                         .linux_program = size % 2,
                         .repeatable = true,
                         .limits = {1 << 16, 1 << 16, 8}};
    g_autoptr(HostRig) rig = rig_start(config, "12 words\r\n-0x1.8p3,\3 more\n");
    Run run = {.rig = rig, .choices = {data, size}};
    char filling[FILLED] = "";
    for (unsigned i = 0, count = choose(&run.choices, FILLED); i < count; i++)
        filling[i] = (char)choose_bytes(&run.choices, 1);
    rig_bytes(rig, filling, sizeof filling);

    enum { CALLS = 24, WORK = 2000000 };
    guarding = true;
    for (; run.choices.size && run.calls < CALLS && rig->m->progress.charged < WORK; run.calls++) {
        make_call(&run);
        if (rig->m->stop.reason == STOP_HOST_LIMIT)
            break;
    }
    rig_output(rig);
    guarding = false;
    g_assert(rig->m->stop.reason != STOP_HOST_ERROR);
    return 0;
}

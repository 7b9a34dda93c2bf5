#include "tests/unit/support/pair.h"

#include "sim/compiler.h"
#include "tests/unit/support/linked.h"
#include "tests/unit/support/same_state.h"

#include <check.h>
#include <inttypes.h>

int pair_seed_count(void)
{
    const char *seeds = g_getenv("FAST_PATH_SEEDS");
    return seeds ? atoi(seeds) : EVERY_MIX;
}

static void note_warning(void *context, const Machine *m, const Stop *warning)
{
    const Pair *pair = context;
    if (pair->compares_blame || stop_check(warning) >= CHECK_SCRATCH ||
        warning->reason == STOP_BELOW_SP)
        g_string_append_printf(pair->logs[m == pair->machines[FAST]],
                               "%d at %x from %x after %" PRIu64 "\n", warning->reason, warning->pc,
                               warning->origin, m->progress.instructions);
}

static void note_change(void *context, uint32_t page_address)
{
    g_string_append_printf(context, "page %x changes\n", page_address);
}

static MachineConfig config_for(const Pair *pair)
{
    unsigned mix = pair->mix;
    MachineConfig config = machine_default_config();
    config.window_start = CODE;
    config.window_size = (mix & WITH_NARROW_WINDOW ? STACK : END) - CODE;
    if (mix & WITH_NARROW_WINDOW && mix & WITH_THUMB)
        config.profile = PROFILE_M;
    config.code = (CodeMap){&pair->hand, mix & WITH_HAND ? 1 : 0, pair->routines,
                            COUNT_OF(pair->routines), NULL};
    config.unaligned_library = mix & WITH_UNALIGNED;
    config.record_registers = mix & WITH_DEBUGGER;
    config.levels[CHECK_RETURN] = LEVEL_OFF;
    return config;
}

static unsigned code_permissions(unsigned mix)
{
    return PERMIT_READ | PERMIT_EXECUTE | (mix & WITH_WRITABLE_CODE ? PERMIT_WRITE : 0);
}

Pair *pair_create(unsigned mix, const void *code, uint32_t size)
{
    Pair *pair = g_new(Pair, 1);
    uint32_t middle = CODE + size / 2;
    *pair =
        (Pair){.mix = mix,
               .code_size = size,
               .hand = {CODE, middle, CODE_HAND, 0},
               .routines = {{.start = CODE, .end = middle},
                            {.start = middle, .end = CODE + size, .scratch = 0x100e | SET_FLAGS}}};
    for (int i = STEPPED; i <= FAST; i++) {
        MachineConfig config = config_for(pair);
        config.engine = i == FAST ? ENGINE_EAGER : ENGINE_STEP_ONLY;
        Machine *m = pair->machines[i] = machine_create(&config);
        mem_map(&m->memory, CODE, size, code_permissions(mix), REGION_IMAGE);
        mem_map(&m->memory, DATA, STACK - DATA - 1, PERMIT_READ | PERMIT_WRITE, REGION_HEAP);
        mem_map(&m->memory, STACK, END - STACK, PERMIT_READ | PERMIT_WRITE, REGION_STACK);
        mem_poke(&m->memory, CODE, code, size);
        mem_mark(&m->memory, DATA + 0x820, 6, SHADOW_UNSET, 0);
        mem_mark(&m->memory, DATA + 0x7d1, 2, SHADOW_POISON, 0);
        m->hooks.warn = note_warning;
        m->hooks.warn_context = pair;
        m->memory.before_change = note_change;
        m->memory.change_context = pair->logs[i] = g_string_new("");
        machine_start(m, CODE | (mix & WITH_THUMB), STACK + 0x800);
    }
    return pair;
}

Pair *pair_assemble(unsigned mix, const char *flags, const char *source)
{
    g_autofree char *text = g_strconcat(".syntax unified\n", mix & WITH_THUMB ? ".thumb" : ".arm",
                                        "\n", source, "\n", NULL);
    g_autofree char *command = g_strdup_printf(
        "sh -c 'arm-none-eabi-gcc %s -Wa,-mimplicit-it=always,-W -nostdlib -Wl,-Ttext=%#x,-e,0 "
        "\"$@\" -lgcc && arm-none-eabi-objcopy -O binary -j .text program' sh",
        flags, CODE);
    g_autoptr(Linked) linked = linked_build(command, "program.s", text);
    g_autofree char *code = NULL;
    gsize size;
    ck_assert(g_file_get_contents(linked->path, &code, &size, NULL));
    Pair *pair = pair_create(mix, code, size);
    pair->compares_blame = true;
    return pair;
}

void pair_destroy(Pair *pair)
{
    ck_assert_ptr_nonnull(pair->machines[FAST]->cache);
    for (int i = STEPPED; i <= FAST; i++) {
        machine_destroy(pair->machines[i]);
        g_string_free(pair->logs[i], true);
    }
    g_free(pair);
}

static void compare(Pair *pair)
{
    Machine *stepped = pair->machines[STEPPED], *fast = pair->machines[FAST];
    assert_same_place(stepped, fast);
    if (pair->mix & WITH_WRITABLE_CODE)
        assert_same_memory(stepped, fast, CODE, pair->code_size);
    assert_same_memory(stepped, fast, DATA, END - DATA);
    if (pair->logs[STEPPED]->len || pair->logs[FAST]->len)
        ck_assert_str_eq(pair->logs[STEPPED]->str, pair->logs[FAST]->str);
    g_string_truncate(pair->logs[STEPPED], 0);
    g_string_truncate(pair->logs[FAST], 0);
}

void pair_run(Pair *pair, uint64_t count)
{
    for (int i = STEPPED; i <= FAST; i++)
        machine_run(pair->machines[i], count);
    compare(pair);
    assert_same_state(pair->machines[STEPPED], pair->machines[FAST]);
}

void pair_run_slice(Pair *pair, uint64_t slice)
{
    Machine *stepped = pair->machines[STEPPED], *fast = pair->machines[FAST];
    bool stopped = machine_run_slice(fast, UINT64_MAX, slice)->reason != STOP_NONE;
    machine_run(stepped, fast->progress.instructions - stepped->progress.instructions + stopped);
    compare(pair);
}

static void interfere(const Pair *pair, Machine *m, uint32_t seed)
{
    static const uint32_t busy[] = {DATA + 0x800, STACK + 0x7e0, STACK + 0x800};
    const DebugPoints *points = &m->points;
    uint32_t in_code = CODE + (seed >> 16) % pair->code_size / 2 * 2;
    uint32_t in_data = busy[(seed >> 8) % COUNT_OF(busy)] + (seed >> 16) % 0x20;
    switch (seed % 16) {
    case 0:
        breakpoint_add(m, in_code);
        if (points->breakpoint_count > 6)
            breakpoint_remove(m, points->breakpoints[(seed >> 8) % 6]);
        break;
    case 1:
    case 2:
        watchpoint_add(m, (Watchpoint){seed & 1 ? in_code : in_data, 2, (seed >> 4) % 3 + 1});
        if (points->watchpoint_count > 2)
            watchpoint_remove(m, points->watchpoints[(seed >> 8) % 2]);
        break;
    case 3:
        mem_protect(&m->memory, in_code & ~3U, 4, PERMIT_READ);
        break;
    case 4:
        mem_protect(&m->memory, CODE, pair->code_size, code_permissions(pair->mix));
        break;
    case 5:
    case 6:
        mem_track_changes(&m->memory);
        break;
    default:
        break;
    }
}

void pair_interfere(Pair *pair, uint32_t seed)
{
    for (int i = STEPPED; i <= FAST; i++)
        interfere(pair, pair->machines[i], seed);
}

void pair_step_over_point(Pair *pair)
{
    for (int i = STEPPED; i <= FAST; i++) {
        Machine *m = pair->machines[i];
        if (m->stop.reason != STOP_BREAKPOINT && m->stop.reason != STOP_WATCHPOINT)
            continue;
        m->points.muted = true;
        machine_step_off(m);
        m->points.muted = false;
    }
}

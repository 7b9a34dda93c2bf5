/* History is compared with a second machine that only ever runs forwards. */
#include "sim/guest.h"
#include "sim/history/history.h"
#include "tests/unit/support/suite.h"

#include <glib.h>

enum {
    CODE = 0x8000,
    SCRIBBLE = CODE + 0x18,
    STORE = CODE + 0x2c,
    TABLE = 0x10000,
    TABLE_SIZE = 0x40000,
    INBOX = TABLE + TABLE_SIZE, /* only the host writes here */
    STACK_TOP = INBOX + 0x2000,
    MAPPING = 0x40000000, /* outside the window */
    ROOMY = 64 << 20,
};

static const uint32_t program[] = {
    0xef000000, /* again:    svc  0 */
    0xe2005eff, /*           and  r5, r0, #0xff0 */
    0xeb000002, /* inner:    bl   scribble */
    0xe2555010, /*           subs r5, r5, #16 */
    0x5afffffc, /*           bpl  inner */
    0xeafffff9, /*           b    again */
    0xe92d4020, /* scribble: push {r5, lr} */
    0xe0207690, /*           mla  r0, r0, r6, r7 */
    0xe1a01820, /*           lsr  r1, r0, #16 */
    0xe7942101, /*           ldr  r2, [r4, r1, lsl #2] */
    0xe0822000, /*           add  r2, r2, r0 */
    0xe7842101, /*           str  r2, [r4, r1, lsl #2] */
    0xe8bd8020, /*           pop  {r5, pc} */
};

typedef struct World {
    Machine *m;
    GRand *answers; /* never the same twice, so a trap that is asked again shows */
    unsigned traps, failing_trap;
    History *history;
} World;

static bool answer(void *context, Machine *m, const Insn *insn G_GNUC_UNUSED)
{
    World *world = context;
    uint32_t value = g_rand_int(world->answers);
    if (++world->traps == world->failing_trap)
        return machine_stop(m, (Stop){.reason = STOP_ABORT});
    m->cpu.r[0] = m->cpu.system.thread_id_read_only = value;
    m->cpu.v = value & 2;
    Effect mapping = {.kind = value & 1 ? EFFECT_MAP : EFFECT_UNMAP,
                      .address = MAPPING,
                      .size = 8,
                      .permissions = PERMIT_READ | PERMIT_WRITE};
    return guest_apply(m, &mapping) && guest_write(m, value & 1 ? MAPPING : INBOX, &value, 4);
}

static bool one_time_in_many(void *context G_GNUC_UNUSED, const Machine *m)
{
    return m->cpu.r[1] % 1024 == 1;
}

/* A budget of 0 means no history. */
static World *world_start(uint32_t seed, size_t budget)
{
    World *world = g_new0(World, 1);
    MachineConfig config = machine_default_config();
    config.window_size = 1 << 20;
    config.record_registers = true;
    Machine *m = world->m = machine_create(&config);
    mem_map(&m->memory, CODE, sizeof program, PERMIT_READ | PERMIT_EXECUTE, REGION_IMAGE);
    mem_poke(&m->memory, CODE, program, sizeof program);
    mem_map(&m->memory, TABLE, STACK_TOP - TABLE, PERMIT_READ | PERMIT_WRITE, REGION_IMAGE);
    machine_start(m, CODE, STACK_TOP);
    m->cpu.r[4] = TABLE;
    m->cpu.r[6] = 1664525;
    m->cpu.r[7] = 1013904223;
    m->hooks = (Hooks){.trap = answer, .trap_context = world};
    world->answers = g_rand_new_with_seed(seed);
    if (budget)
        world->history = history_start(
            m, &(HistoryConfig){.budget = budget, .breakpoint_counts = one_time_in_many});
    return world;
}

static void world_end(World *world)
{
    history_end(world->history);
    machine_destroy(world->m);
    g_rand_free(world->answers);
    g_free(world);
}
G_DEFINE_AUTOPTR_CLEANUP_FUNC(World, world_end)

static uint64_t now(const World *world)
{
    return world->m->progress.instructions;
}

static uint64_t mix(uint64_t hash, uint64_t value)
{
    return ((hash << 7 | hash >> 57) ^ value) * UINT64_C(0x9e3779b97f4a7c15);
}

static uint64_t fingerprint(const World *world)
{
    const Machine *m = world->m;
    static uint64_t words[(STACK_TOP - TABLE) / 8];
    uint64_t mapped = 0, hash = mem_peek(&m->memory, MAPPING, &mapped, sizeof mapped);
    hash = mix(mix(mix(hash, mapped), now(world)), cpu_status(&m->cpu));
    mem_peek(&m->memory, TABLE, words, sizeof words);
    for (size_t i = 0; i < G_N_ELEMENTS(words); i++)
        hash = mix(hash, words[i]);
    for (int i = 0; i < 32; i++)
        hash = mix(mix(hash, m->cpu.r[i % 16]), m->cpu.d[i]);
    hash = mix(hash, m->cpu.system.thread_id_read_only);
    return mix(mix(hash, call_stack_depth(&m->calls)), m->calls.top->return_address);
}

static void go_to(World *world, uint64_t moment)
{
    const Stop *stop = moment >= now(world) ? history_run(world->history, moment - now(world))
                                            : history_run_back(world->history, now(world) - moment);
    ck_assert_ptr_nonnull(stop);
    ck_assert_int_eq(stop->reason, STOP_NONE);
    ck_assert_uint_eq(now(world), moment);
}

static void edit(World *world, uint32_t value)
{
    if (world->history)
        history_edit(world->history);
    world->m->cpu.r[8] = value;
    mem_poke(&world->m->memory, TABLE + value % (TABLE_SIZE - 4), &value, 4);
}

START_TEST(going_back_and_forth_restores_the_same_state)
{
    enum { MOMENTS = 40 };
    g_autoptr(GRand) random = g_rand_new_with_seed(_i);
    g_autoptr(World) plain = world_start(_i, 0);
    g_autoptr(World) world = world_start(_i, _i % 2 ? ROOMY : 3 << 20);
    uint64_t moments[MOMENTS], expected[MOMENTS];
    for (int i = 0; i < MOMENTS; i++) {
        machine_run(plain->m, 1 + (g_rand_int(random) >> g_rand_int_range(random, 12, 32)));
        go_to(world, moments[i] = now(plain));
        if (g_rand_int_range(random, 0, 8) == 0) {
            uint32_t value = g_rand_int(random);
            edit(plain, value);
            edit(world, value);
        }
        expected[i] = fingerprint(plain);
    }
    for (int visit = 0; visit < 60; visit++) {
        int i = g_rand_int_range(random, 0, MOMENTS);
        go_to(world, moments[i]);
        ck_assert_uint_eq(fingerprint(world), expected[i]);
    }
    ck_assert_uint_eq(world->traps, plain->traps);
}
END_TEST

START_TEST(going_back_meets_the_hits_of_going_forward_in_reverse)
{
    enum { END = 2500000, WATCHED = TABLE + 0x100 };
    g_autoptr(World) plain = world_start(7, 0);
    g_autoptr(GArray) hits = g_array_new(FALSE, FALSE, sizeof(uint64_t));
    for (const Cpu *cpu = &plain->m->cpu; now(plain) < END; machine_run(plain->m, 1)) {
        /* Twice the moment, and one more for a watchpoint. */
        if (cpu->r[REG_PC] == SCRIBBLE && one_time_in_many(NULL, plain->m))
            g_array_append_val(hits, (uint64_t){2 * now(plain)});
        if (cpu->r[REG_PC] == STORE && TABLE + 4 * cpu->r[1] - WATCHED < 16)
            g_array_append_val(hits, (uint64_t){2 * now(plain) + 1});
    }
    ck_assert_uint_gt(hits->len, 100);

    g_autoptr(World) world = world_start(7, ROOMY);
    go_to(world, END);
    Watchpoint watch = {WATCHED, 16, WATCH_WRITE};
    breakpoint_add(world->m, SCRIBBLE);
    watchpoint_add(world->m, watch);
    for (unsigned i = hits->len; i-- > 0;) {
        uint64_t hit = g_array_index(hits, uint64_t, i);
        const Stop *stop = history_run_back(world->history, UINT64_MAX);
        ck_assert_int_eq(stop->reason, hit % 2 ? STOP_WATCHPOINT : STOP_BREAKPOINT);
        ck_assert_uint_eq(now(world), hit / 2 + hit % 2);
        if (hit % 2) { /* as GDB does */
            watchpoint_remove(world->m, watch);
            go_to(world, hit / 2);
            watchpoint_add(world->m, watch);
        }
    }
    ck_assert_ptr_null(history_run_back(world->history, UINT64_MAX));
    ck_assert_uint_eq(now(world), 0);
}
END_TEST

START_TEST(a_watchpoint_stops_before_the_host_writes_live_and_on_replay)
{
    g_autoptr(World) world = world_start(1, ROOMY);
    watchpoint_add(world->m, (Watchpoint){INBOX, 4, WATCH_WRITE});
    uint64_t moments[2];
    for (int pass = 0; pass < 2; pass++) {
        ck_assert_int_eq(history_run(world->history, UINT64_MAX)->reason, STOP_WATCHPOINT);
        ck_assert_uint_eq(world->m->cpu.r[REG_PC], CODE);
        uint32_t inbox = 1;
        mem_peek(&world->m->memory, INBOX, &inbox, 4);
        ck_assert_uint_eq(inbox, 0);
        moments[pass] = now(world);
        ck_assert_ptr_null(history_run_back(world->history, UINT64_MAX));
    }
    ck_assert_uint_eq(moments[0], moments[1]);

    world->m->points.muted = true;
    history_run(world->history, moments[0] + 2);
    world->m->points.muted = false;
    ck_assert_int_eq(history_run_back(world->history, UINT64_MAX)->reason, STOP_WATCHPOINT);
    ck_assert_uint_eq(now(world), moments[0] + 1);
}
END_TEST

START_TEST(an_edit_in_the_past_drops_the_future)
{
    g_autoptr(World) world = world_start(2, ROOMY);
    go_to(world, 100000);
    unsigned traps = world->traps;
    go_to(world, 50000);
    edit(world, 99);
    go_to(world, 100000);
    ck_assert_uint_gt(world->traps, traps);
    uint64_t new_future = fingerprint(world);
    go_to(world, 49999);
    ck_assert_uint_eq(world->m->cpu.r[8], 0);
    go_to(world, 100000);
    ck_assert_uint_eq(fingerprint(world), new_future);
}
END_TEST

START_TEST(a_trap_that_failed_is_not_asked_again)
{
    g_autoptr(World) world = world_start(3, ROOMY);
    world->failing_trap = 5;
    for (int pass = 0; pass < 2; pass++) {
        ck_assert_int_eq(history_run(world->history, 1000000)->reason, STOP_ABORT);
        history_run_back(world->history, 10);
    }
    ck_assert_uint_eq(world->traps, 5);
}
END_TEST

START_TEST(a_folded_stretch_is_one_step_back)
{
    g_autoptr(World) world = world_start(4, ROOMY);
    go_to(world, 999);
    uint64_t before = fingerprint(world);
    go_to(world, 3000000);
    history_fold(world->history, 1000);
    uint64_t after = fingerprint(world);
    go_to(world, 999);
    ck_assert_uint_eq(fingerprint(world), before);
    go_to(world, 1000);
    ck_assert_uint_eq(fingerprint(world), after);
}
END_TEST

/* The smallest cannot hold even one copy of the table; the others lose only the distant past. */
START_TEST(history_keeps_to_its_budget)
{
    size_t budget = (size_t[]){100 << 10, 700 << 10, 1200 << 10}[_i];
    g_autoptr(World) plain = world_start(5, 0);
    g_autoptr(World) world = world_start(5, budget);
    for (int i = 1; i <= 50; i++) {
        go_to(world, i * UINT64_C(250000));
        ck_assert_uint_le(history_size(world->history), budget);
    }
    uint64_t end = now(world), at_end = fingerprint(world);
    ck_assert_ptr_null(history_run_back(world->history, UINT64_MAX));
    ck_assert_uint_gt(now(world), 0);
    ck_assert(_i == 0 || now(world) < end);
    machine_run(plain->m, now(world));
    ck_assert_uint_eq(fingerprint(world), fingerprint(plain));
    go_to(world, end);
    ck_assert_uint_eq(fingerprint(world), at_end);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, going_back_and_forth_restores_the_same_state, 0, 4);
    tcase_add_test(tests, going_back_meets_the_hits_of_going_forward_in_reverse);
    tcase_add_test(tests, a_watchpoint_stops_before_the_host_writes_live_and_on_replay);
    tcase_add_test(tests, an_edit_in_the_past_drops_the_future);
    tcase_add_test(tests, a_trap_that_failed_is_not_asked_again);
    tcase_add_test(tests, a_folded_stretch_is_one_step_back);
    tcase_add_loop_test(tests, history_keeps_to_its_budget, 0, 3);
}

/* The fast path against plain stepping, on random programs that branch, call, fault and warn. */
#include "sim/compiler.h"
#include "sim/machine.h"
#include "tests/unit/support/same_state.h"
#include "tests/unit/support/suite.h"

#include <glib.h>

enum {
    CODE = 0x10000,
    CODE_SIZE = 0x400,
    DATA = 0x12000,
    STACK = 0x13000,
    END = 0x14000,
    SLICES = 300,
};

/* `fixed`, with random bits under `free`, and how often to choose it. */
typedef struct Template {
    uint32_t fixed, free;
    int weight;
} Template;

static const Template a32[] = {
    {0x02000000, 0x01f771ff, 20}, /* data processing, immediate */
    {0x00000000, 0x01f77007, 15}, /* register */
    {0x00000000, 0x01f77fe7, 10}, /* shifted */
    {0x00000010, 0x01ffff6f, 3},  /* shifted by a register */
    {0x03500000, 0x00070003, 8},  /* cmp */
    {0x03000000, 0x004f7fff, 4},  /* movw, movt */
    {0x00000090, 0x00f77707, 3},  /* multiply */
    {0x040a0000, 0x01f0703c, 8},  /* load or store at r10 */
    {0x070a0000, 0x00d07187, 3},  /* with a register offset */
    {0x004a0090, 0x01b0606e, 4},  /* halfwords and doublewords */
    {0x058d0000, 0x0010f01c, 10}, /* above sp */
    {0x050b0000, 0x00907018, 4},  /* about fp */
    {0x059f0000, 0x0000703c, 3},  /* literal */
    {0x080a0000, 0x01b000ff, 2},  /* ldm, stm */
    {0x092d4000, 0x00000038, 5},  /* push with lr */
    {0x08bd8000, 0x00000038, 4},  /* pop with pc */
    {0x08bd0010, 0x00004028, 2},  /* pop */
    {0x052d0004, 0x0000e008, 2},  /* push one */
    {0x049d0004, 0x0000f008, 2},  /* pop one */
    {0x024dd000, 0x0000001c, 3},  /* sub sp */
    {0x028dd000, 0x0000001c, 3},  /* add sp */
    {0x01a0b00d, 0, 1},           /* mov fp, sp */
    {0x01a0d00b, 0, 1},           /* mov sp, fp */
    {0x01a0e00f, 0, 2},           /* mov lr, pc */
    {0x028fe000, 0x0000000c, 1},  /* adr lr */
    {0x008ff100, 0x00000007, 1},  /* add pc, pc, rm, lsl #2 */
    {0x079ff100, 0x00000007, 1},  /* ldr pc, [pc, rm, lsl #2] */
    {0x028f0000, 0x0000703c, 2},  /* adr */
    {0x012fff1e, 0, 5},           /* bx lr */
    {0x012fff10, 0x00000027, 2},  /* bx, blx */
    {0x0a000000, 0x0100001f, 8},  /* b, bl forwards */
    {0x0bffffe0, 0x0000001f, 3},  /* bl backwards */
    {0x0afffff0, 0x0000000f, 6},  /* b backwards */
    {0x0e000a00, 0x003331e3, 14}, /* VFP, on few registers */
    {0x0eb00a00, 0x0007310f, 4},  /* vmov immediate */
    {0x0e000a00, 0x00bff1cf, 4},  /* VFP */
    {0x0d8a0a00, 0x0010f107, 2},  /* vldr, vstr */
    {0x0caa0a00, 0x0010f107, 2},  /* vldm, vstm */
    {0x0d2a0b00, 0x0010f007, 1},  /* downwards */
    {0x0ef1fa10, 0, 2},           /* vmrs */
    {0x0eb40a40, 0x0001f187, 2},  /* vcmp */
    {0x0d2d8b02, 0, 1},           /* vpush */
    {0x0cbd8b02, 0, 1},           /* vpop */
    {0, 0x0fffffff, 4},
};

static const Template t32[] = {
    {0x0000, 0x3fff, 25},         /* shifts, add, sub, mov, cmp */
    {0x4000, 0x03ff, 12},         /* two registers */
    {0x4400, 0x03ff, 3},          /* high registers */
    {0x4800, 0x070f, 2},          /* literal */
    {0x6038, 0x19c7, 8},          /* load or store at r7 */
    {0x9000, 0x0f07, 8},          /* above sp */
    {0xb000, 0x0087, 4},          /* add, sub sp */
    {0xb500, 0x0038, 5},          /* push */
    {0xbd00, 0x0038, 4},          /* pop */
    {0xb100, 0x087f, 3},          /* cbz, cbnz */
    {0xbf00, 0x00ff, 8},          /* it */
    {0x4770, 0, 4},               /* bx lr */
    {0xd000, 0x0f0f, 5},          /* conditional branch forwards */
    {0xd0f0, 0x0f0f, 5},          /* backwards */
    {0xe000, 0x001f, 2},          /* b */
    {0xf000f800, 0x0000003f, 4},  /* bl forwards */
    {0xf7ffffc0, 0x0000003f, 3},  /* bl backwards */
    {0xe8dff000, 0x00000017, 1},  /* tbb, tbh */
    {0xf0000000, 0x07f777ff, 10}, /* data processing, immediate */
    {0xea000000, 0x01f777f7, 8},  /* shifted */
    {0xf8070000, 0x01f07f3c, 4},  /* load or store at r7 */
    {0xe8000000, 0x17ffffff, 4},
};

static uint32_t choose(GRand *random, const Template *templates, size_t count)
{
    for (;;) {
        const Template *template = &templates[g_rand_int_range(random, 0, (int)count)];
        if (g_rand_int_range(random, 0, 25) < template->weight)
            return template->fixed | (g_rand_int(random) & template->free);
    }
}

static void write_program(GRand *random, bool thumb, uint16_t *code)
{
    for (size_t i = 0; i + 1 < CODE_SIZE / 2;) {
        if (thumb) {
            uint32_t encoding = choose(random, t32, COUNT_OF(t32));
            if (encoding >> 16)
                code[i++] = encoding >> 16;
            code[i++] = encoding;
        } else {
            uint32_t encoding = choose(random, a32, COUNT_OF(a32));
            bool conditional = g_rand_int_range(random, 0, 10) < ((encoding >> 25) == 5 ? 7 : 2);
            encoding |= (uint32_t)(conditional ? g_rand_int_range(random, 0, 14) : COND_AL) << 28;
            code[i++] = encoding;
            code[i++] = encoding >> 16;
        }
    }
}

static void note_warning(void *context, const Machine *m, const Stop *warning)
{
    (void)m;
    if (stop_check(warning) >= CHECK_SCRATCH || warning->reason == STOP_BELOW_SP)
        g_string_append_printf(context, "%d at %x from %x\n", warning->reason, warning->pc,
                               warning->origin);
}

static Machine *create(const MachineConfig *config, const uint16_t *code, GString *warnings)
{
    Machine *m = machine_create(config);
    mem_map(&m->memory, CODE, CODE_SIZE, PERMIT_READ | PERMIT_EXECUTE, REGION_IMAGE);
    mem_map(&m->memory, DATA, STACK - DATA - 1, PERMIT_READ | PERMIT_WRITE, REGION_HEAP);
    mem_map(&m->memory, STACK, END - STACK, PERMIT_READ | PERMIT_WRITE, REGION_STACK);
    mem_poke(&m->memory, CODE, code, CODE_SIZE);
    mem_mark(&m->memory, DATA + 0x820, 6, SHADOW_UNSET, 0);
    mem_mark(&m->memory, DATA + 0x7d1, 2, SHADOW_POISON, 0);
    m->hooks.warn = note_warning;
    m->hooks.warn_context = warnings;
    return m;
}

static void restart(Machine *m, uint32_t seed, bool thumb)
{
    for (unsigned i = 0; i < REG_SP; i++)
        m->cpu.r[i] = (seed >> i & 7) * 4;
    m->cpu.r[7] = m->cpu.r[10] = DATA + 0x800;
    m->cpu.fpscr = seed & 0x10 /* Inexact */;
    for (unsigned i = 0; i < 8; i++)
        m->cpu.s[i] = 0x3fc00000 + (seed >> i & 0xfffff);
    m->cpu.r[REG_FP] = STACK + 0x808;
    machine_start(m, CODE | thumb, STACK + 0x800);
    machine_call(m, (CODE + (seed >> 16) % (CODE_SIZE / 4) * 4) | thumb, CODE | thumb, 0);
}

START_TEST(random_programs_run_alike)
{
    static const CodeRange ranges[] = {{CODE, CODE + CODE_SIZE / 2, CODE_HAND, 0}};
    static const Routine routines[] = {
        {.start = CODE, .end = CODE + CODE_SIZE / 2},
        {.start = CODE + CODE_SIZE / 2, .end = CODE + CODE_SIZE, .scratch = 0x100e | SET_FLAGS},
    };
    g_autoptr(GRand) random = g_rand_new_with_seed(_i);
    bool thumb = _i & 1;
    MachineConfig config = machine_default_config();
    config.window_start = CODE;
    config.window_size = END - CODE;
    config.code = (CodeMap){ranges, _i & 2 ? 1 : 0, routines, COUNT_OF(routines), NULL};
    config.unaligned_library = _i & 4;
    config.record_registers = _i & 8;
    config.levels[CHECK_RETURN] = LEVEL_OFF;

    for (int program = 0; program < 12; program++) {
        uint16_t code[CODE_SIZE / 2] = {0};
        write_program(random, thumb, code);
        g_autoptr(GString) stepped_warnings = g_string_new("");
        g_autoptr(GString) fast_warnings = g_string_new("");
        config.engine = ENGINE_STEP_ONLY;
        Machine *stepped = create(&config, code, stepped_warnings);
        config.engine = ENGINE_EAGER;
        Machine *fast = create(&config, code, fast_warnings);
        for (int slice = 0; slice < SLICES; slice++) {
            if (slice % 4 == 0 || stepped->stop.reason != STOP_NONE) {
                uint32_t seed = g_rand_int(random);
                restart(stepped, seed, thumb);
                restart(fast, seed, thumb);
            }
            uint64_t count = g_rand_int_range(random, 100, 400);
            machine_run(stepped, count);
            machine_run(fast, count);
            assert_same_state(stepped, fast);
            assert_same_memory(stepped, fast, DATA, END - DATA);
            if (stepped_warnings->len || fast_warnings->len)
                ck_assert_str_eq(stepped_warnings->str, fast_warnings->str);
            g_string_truncate(stepped_warnings, 0);
            g_string_truncate(fast_warnings, 0);
        }

        ck_assert_ptr_nonnull(fast->cache);
        machine_destroy(stepped);
        machine_destroy(fast);
    }
}
END_TEST

void add_tests(TCase *tests)
{
    const char *seeds = g_getenv("FAST_PATH_SEEDS");
    tcase_add_loop_test(tests, random_programs_run_alike, 0, seeds ? atoi(seeds) : 32);
}

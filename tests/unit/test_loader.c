/* Opening program files, and placing them in a machine. */
#include "tests/unit/support/linked.h"
#include "tests/unit/support/suite.h"

#include <elf.h>
#include <string.h>
#include <sys/resource.h>

enum { R = PERMIT_READ, RW = R | PERMIT_WRITE, RX = R | PERMIT_EXECUTE, MIB = 1 << 20 };

static const char sections[] = ".global _start\n"
                               "_start: ldr r0, =zeroed\n b .\n"
                               ".section .rodata\nconstant: .word 7\n"
                               ".data\nvariable: .word 9\n"
                               ".bss\nzeroed: .space 8\n";
static const char hello[] = "#include <stdio.h>\n"
                            "int variable = 9;\n"
                            "int main(void) { return printf(\"%d\", variable); }\n";

#define RDIMON "arm-none-eabi-gcc --specs=rdimon.specs"
#define PICOLIBC                                                                                   \
    "arm-none-eabi-gcc -mcpu=cortex-m4 --specs=picolibc.specs --oslib=semihost --crt0=semihost"

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Machine, machine_destroy)

static Layout layout;

static Machine *try_launch(Image *image, LaunchOptions options, GError **error)
{
    static char *const name_only[] = {"program", NULL};
    MachineConfig config = machine_default_config();
    options.argv = options.argv ? options.argv : name_only;
    options.stack_size = options.stack_size ? options.stack_size : 8 * MIB;
    options.heap_size = options.heap_size ? options.heap_size : 256 * MIB;
    return image_launch(image, &config, &options, &layout, error);
}

static Machine *launch(Image *image, LaunchOptions options)
{
    g_autoptr(GError) error = NULL;
    Machine *m = try_launch(image, options, &error);
    ck_assert_msg(m, "%s", error ? error->message : "");
    return m;
}

static unsigned permissions_at(const Machine *m, uint32_t address)
{
    const Region *region = mem_region(&m->memory, address);
    return region ? region->permissions : 0;
}

static uint32_t word_at(const Machine *m, uint32_t address)
{
    uint32_t word;
    ck_assert_uint_eq(mem_peek(&m->memory, address, &word, sizeof word), sizeof word);
    return word;
}

static void assert_string_at(const Machine *m, uint32_t address, const char *expected)
{
    size_t size = strlen(expected) + 1;
    g_autofree char *actual = g_malloc0(size);
    mem_peek(&m->memory, address, actual, size);
    ck_assert_mem_eq(actual, expected, size);
}

static void assert_mentions(const GError *error, const char *words)
{
    ck_assert_ptr_nonnull(error);
    ck_assert_msg(strstr(error->message, words), "no \"%s\" in: %s", words, error->message);
}

static uint32_t address_of(Image *image, const char *name)
{
    return symbol_named(image, name)->address;
}

/* The cap is high enough for the sanitizers. Each test is a process of its own. */
static void cap_address_space(void)
{
    struct rlimit limit;
    ck_assert_int_eq(getrlimit(RLIMIT_AS, &limit), 0);
    limit.rlim_cur = MIN(limit.rlim_cur, RLIM_INFINITY - 1);
    ck_assert_int_eq(setrlimit(RLIMIT_AS, &limit), 0);
}

static bool in_window(const Machine *m, uint32_t address)
{
    return address - m->config.window_start < m->config.window_size;
}

#define HEADER(field) offsetof(Elf32_Ehdr, field), sizeof(((Elf32_Ehdr *)0)->field)
#define SEGMENT(n, field)                                                                          \
    sizeof(Elf32_Ehdr) + n * sizeof(Elf32_Phdr) + offsetof(Elf32_Phdr, field), 4

static const struct {
    size_t offset, size;
    uint32_t value;
    const char *cause;
} damage[] = {
    {0, 1, '#', "not an ELF file"},
    {EI_CLASS, 1, ELFCLASS64, "64-bit"},
    {EI_DATA, 1, ELFDATA2MSB, "big-endian"},
    {EI_VERSION, 1, 9, "inconsistent"},
    {HEADER(e_machine), EM_386, "for x86, not for ARM"},
    {HEADER(e_type), ET_REL, "not been linked"},
    {HEADER(e_type), ET_CORE, "not an executable"},
    {HEADER(e_entry), 0x100, "entry point"},
    {HEADER(e_phoff), 0xfffffff0, "truncated"},
    {HEADER(e_shoff), 0xfffffff0, "truncated"},
    {HEADER(e_phnum), 0, "no code or data"},
    {HEADER(e_phnum), 257, "too many"},
    {HEADER(e_shnum), 65001, "too many"},
    {HEADER(e_phentsize), 8, "inconsistent"},
    {HEADER(e_shstrndx), 999, "inconsistent"},
    {SEGMENT(0, p_offset), 0xffffffff, "truncated"},
    {SEGMENT(0, p_memsz), 1, "larger in the file"},
    {SEGMENT(0, p_memsz), 0x100000, "overlap"},
    {SEGMENT(1, p_memsz), 0xffffffff, "past the end of memory"},
};

static GError *open_error(const char *path, const char *bytes, size_t size)
{
    GError *error = NULL;
    unlink(path);
    ck_assert(g_file_set_contents_full(path, bytes, size, G_FILE_SET_CONTENTS_NONE, 0600, NULL));
    ck_assert_ptr_null(image_open(path, &(ImageOptions){.name = "their file"}, &error));
    ck_assert(g_str_has_prefix(error->message, "their file: "));
    return error;
}

START_TEST(a_damaged_file_is_refused_with_the_cause)
{
    g_autoptr(Linked) linked = linked_build("arm-none-eabi-gcc -nostdlib", "p.s", sections);
    g_autofree char *bytes = NULL;
    size_t size;
    ck_assert(g_file_get_contents(linked->path, &bytes, &size, NULL));
    for (size_t i = 0; i < G_N_ELEMENTS(damage); i++) {
        g_autofree char *copy = g_memdup2(bytes, size);
        memcpy(copy + damage[i].offset, &damage[i].value, damage[i].size);
        g_autoptr(GError) error = open_error(linked->path, copy, size);
        assert_mentions(error, damage[i].cause);
    }
    for (size_t kept = 0; kept < size; kept += kept < 128 ? 1 : 61) {
        g_autoptr(GError) error = open_error(linked->path, bytes, kept);
        assert_mentions(error, kept ? "truncated" : "empty");
    }

    g_autoptr(GError) error = NULL;
    ck_assert_ptr_null(image_open(linked->folder, &(ImageOptions){0}, &error));
    assert_mentions(error, "directory");
    g_clear_error(&error);
    ck_assert_int_eq(truncate(linked->path, (1024L << 20) + 1), 0);
    ck_assert_ptr_null(image_open(linked->path, &(ImageOptions){0}, &error));
    assert_mentions(error, "limit of 1024 MiB");
}
END_TEST

static const char *const linkers[] = {
    "arm-none-eabi-gcc -nostdlib",
    /* This puts every section in one segment that allows everything. */
    "echo 'SECTIONS { .text 0x8000 : { *(.text) } .rodata : { *(.rodata) } .data : { *(.data) } }' "
    "> p.ld && arm-none-eabi-gcc -nostdlib -T p.ld",
};

START_TEST(sections_keep_their_own_permissions)
{
    g_autoptr(Linked) linked = linked_build(linkers[_i], "p.s", sections);
    Image *image = linked_open(linked);
    for (int run = 0; run < 2; run++) {
        g_autoptr(Machine) m = launch(image, (LaunchOptions){0});
        uint32_t constant = address_of(image, "constant"), variable = address_of(image, "variable");
        ck_assert_uint_eq(permissions_at(m, 0), 0);
        ck_assert_uint_eq(permissions_at(m, address_of(image, "_start") - 1), 0);
        ck_assert_uint_eq(permissions_at(m, constant - 1), RX);
        ck_assert_uint_eq(permissions_at(m, constant), R);
        ck_assert_uint_eq(permissions_at(m, constant + 4), _i ? RW : 0);
        ck_assert_uint_eq(permissions_at(m, variable), RW);
        ck_assert_uint_eq(word_at(m, constant), 7);
        ck_assert_uint_eq(word_at(m, variable), 9);
        ck_assert_uint_eq(word_at(m, address_of(image, "zeroed") + 4), 0);
        mem_poke(&m->memory, variable, "junk", 4);
    }
}
END_TEST

START_TEST(a_detached_image_outlives_its_file)
{
    g_autoptr(Linked) linked = linked_assembly(sections);
    image_detach(linked->image);
    ck_assert_int_eq(truncate(linked->path, 0), 0);
    g_autoptr(Machine) m = launch(linked->image, (LaunchOptions){0});
    ck_assert_uint_eq(word_at(m, address_of(linked->image, "variable")), 9);
}
END_TEST

START_TEST(the_stack_is_laid_out_as_linux_does_it)
{
    cap_address_space();
    g_autoptr(Linked) linked = linked_build(RDIMON, "p.c", hello);
    Image *image = linked_open(linked);
    g_autofree char *wide = g_strnfill(5000, 'x');
    char *argv[] = {"name", "two words", "", wide, NULL}, *envp[] = {"A=1", NULL};
    g_autoptr(Machine) m = launch(image, (LaunchOptions){argv, envp, .stack_size = 0});

    uint32_t sp = m->cpu.r[REG_SP];
    ck_assert_uint_eq(sp % 8, 0);
    ck_assert_uint_eq(word_at(m, sp), 4);
    for (int i = 0; i < 4; i++)
        assert_string_at(m, word_at(m, sp + 4 + 4 * i), argv[i]);
    ck_assert_uint_eq(word_at(m, sp + 20), 0);
    assert_string_at(m, word_at(m, sp + 24), "A=1");
    ck_assert_uint_eq(word_at(m, sp + 28), 0);
    ck_assert_uint_eq(m->progress.preset.address, address_of(image, "main"));
    ck_assert_mem_eq(m->progress.preset.values, ((uint32_t[]){4, sp + 4, sp + 24}), 12);

    ck_assert_uint_eq(layout.stack_end - layout.stack_start, 8 * MIB);
    ck_assert_uint_ge(layout.stack_start - layout.heap_end, MIB);
    ck_assert_uint_eq(permissions_at(m, layout.stack_start - 1), 0);
    ck_assert_uint_eq(permissions_at(m, layout.stack_end), 0);
    ck_assert(in_window(m, m->cpu.r[REG_PC]) && in_window(m, layout.stack_end - 1));
    ck_assert_uint_le(m->config.window_size, 400 * MIB);

    g_autoptr(GError) error = NULL;
    ck_assert_ptr_null(try_launch(image, (LaunchOptions){argv, .stack_size = 4096}, &error));
    assert_mentions(error, "--stack-size");
    g_clear_error(&error);
    ck_assert_ptr_null(
        try_launch(image, (LaunchOptions){.stack_size = 2u << 30, .heap_size = 2u << 30}, &error));
    assert_mentions(error, "do not fit");
}
END_TEST

START_TEST(a_stripped_program_refuses_arguments_that_it_would_lose)
{
    g_autoptr(Linked) linked = linked_build(RDIMON " -s", "p.c", hello);
    Image *image = linked_open(linked);
    ck_assert_int_eq(image_runtime(image), RUNTIME_SEMIHOSTING);
    g_autofree char *fits = g_strnfill(252, 'x'), *too_long = g_strnfill(253, 'x');
    machine_destroy(launch(image, (LaunchOptions){.argv = (char *[]){"p", fits, NULL}}));
    char *lost[] = {"a b", "", "'a", too_long};
    for (size_t i = 0; i < G_N_ELEMENTS(lost); i++) {
        g_autoptr(GError) error = NULL;
        ck_assert_ptr_null(
            try_launch(image, (LaunchOptions){.argv = (char *[]){"p", lost[i], NULL}}, &error));
        assert_mentions(error, "stripped");
    }
}
END_TEST

START_TEST(nosys_is_recognised_unless_it_has_a_way_to_print)
{
    static const char own_write[] = "int _write(int f, char *p, int n) { return n; }";
    g_autofree char *source = g_strconcat(hello, _i == 2 ? own_write : "", NULL);
    g_autoptr(Linked) linked = linked_build(_i == 1 ? "arm-none-eabi-gcc --specs=nosys.specs -s"
                                                    : "arm-none-eabi-gcc --specs=nosys.specs",
                                            "p.c", source);
    ck_assert_int_eq(image_runtime(linked_open(linked)),
                     _i == 2 ? RUNTIME_SEMIHOSTING : RUNTIME_NOSYS);
}
END_TEST

/* The addresses are those of picolibc.ld. */
START_TEST(picolibc_has_its_flash_and_ram)
{
    cap_address_space();
    g_autoptr(Linked) linked = linked_build(PICOLIBC, "p.c", hello);
    Image *image = linked_open(linked);
    g_autoptr(Machine) m = launch(image, (LaunchOptions){.heap_size = _i ? 16 : 0});
    ck_assert_int_eq(m->config.profile, PROFILE_M);
    ck_assert(m->cpu.thumb && m->config.unaligned_library);

    size_t count;
    const Segment *segments = image_segments(image, &count);
    uint32_t copy = segments[1].load_address + address_of(image, "variable") - 0x20000000;
    ck_assert_uint_eq(copy >> 24, 0x10);
    ck_assert_uint_eq(word_at(m, copy), 9);
    ck_assert_uint_eq(mem_extent(&m->memory, 0x20000000, 0x8000, RW), 0x8000);
    ck_assert_uint_eq(permissions_at(m, 0xe000ed88), RW);
    ck_assert_uint_eq(permissions_at(m, 0xe000e010), 0);
    ck_assert(in_window(m, 0x10000000) && in_window(m, layout.initial_sp));
    ck_assert_uint_le(m->config.window_size, 400 * MIB);
}
END_TEST

START_TEST(a_vector_table_gives_the_entry_and_the_ram)
{
    g_autoptr(Linked) linked =
        linked_build("arm-none-eabi-gcc -nostdlib -mcpu=cortex-m3 -Wl,-Ttext=0x08000000", "p.s",
                     ".word 0x20005000, reset\n.thumb_func\nreset: b .\n");
    g_autoptr(Machine) m = launch(linked_open(linked), (LaunchOptions){0});
    ck_assert_uint_eq(m->cpu.r[REG_PC], 0x08000008);
    ck_assert_uint_eq(mem_extent(&m->memory, 0x20000000, 0x5000, RW), 0x5000);
}
END_TEST

static uint32_t auxv_value(const Machine *m, uint32_t type)
{
    for (uint32_t at = layout.auxv; word_at(m, at) != AT_NULL; at += 8)
        if (word_at(m, at) == type)
            return word_at(m, at + 4);
    return 0;
}

START_TEST(a_dynamic_program_starts_in_its_interpreter)
{
    g_autoptr(Linked) linked = linked_build("arm-linux-gnueabihf-gcc -pie", "p.c", hello);
    Image *image = linked_open(linked);
    g_autoptr(Machine) m = launch(image, (LaunchOptions){0});
    ck_assert_int_eq(image_runtime(image), RUNTIME_LINUX);
    ck_assert_uint_eq(cpu_status(&m->cpu) & 0x1f, MODE_USER);
    ck_assert_uint_eq(auxv_value(m, AT_ENTRY), address_of(image, "_start") | 1);
    ck_assert_uint_eq(auxv_value(m, AT_PHDR), image_bias(image) + sizeof(Elf32_Ehdr));
    uint32_t base = auxv_value(m, AT_BASE);
    ck_assert_uint_eq(word_at(m, base), 0x464c457f);
    ck_assert_uint_eq(m->cpu.r[REG_PC] | m->cpu.thumb,
                      base + word_at(m, base + offsetof(Elf32_Ehdr, e_entry)));
    ck_assert_uint_eq(permissions_at(m, auxv_value(m, AT_RANDOM) + 15), RW);
    ck_assert_uint_eq(permissions_at(m, address_of(image, "variable") | 0xfff), RW);
    ck_assert_uint_eq(permissions_at(m, layout.heap_start), 0);

    g_autoptr(GError) error = NULL;
    ck_assert_ptr_null(
        image_open(linked->path, &(ImageOptions){.sysroot = linked->folder}, &error));
    assert_mentions(error, "--sysroot");
}
END_TEST

/* Each returns 0 and sets C if it stored the new value. */
START_TEST(the_kernel_helpers_compare_and_exchange)
{
    g_autoptr(Linked) linked =
        linked_build("arm-linux-gnueabi-gcc -nostdlib -static-pie -Wl,-pie", "p.s", sections);
    Image *image = linked_open(linked);
    bool wide = _i & 1, equal = _i & 2;
    g_autoptr(Machine) m = launch(image, (LaunchOptions){0});
    uint32_t at = layout.stack_start, back = m->cpu.r[REG_PC];
    uint32_t words[] = {5, 6, wide ? 5 : 0, equal ? 6 : 9, 7, 8};
    mem_poke(&m->memory, at, words, sizeof words);
    m->cpu.r[0] = wide ? at + 8 : equal ? 5 : 4;
    m->cpu.r[1] = wide ? at + 16 : 7;
    m->cpu.r[2] = at;
    machine_call(m, wide ? 0xffff0f60 : 0xffff0fc0, back, 0);
    while (m->cpu.r[REG_PC] != back)
        ck_assert_int_eq(machine_run(m, 1)->reason, STOP_NONE);
    ck_assert(m->cpu.c == equal && (m->cpu.r[0] == 0) == equal);
    ck_assert_uint_eq(word_at(m, at), equal ? 7 : 5);
    ck_assert_uint_eq(word_at(m, at + 4), equal && wide ? 8 : 6);
}
END_TEST

START_TEST(a_raw_binary_goes_where_it_is_told)
{
    g_autoptr(Linked) linked = linked_build("f() { cp $1 $3; }; f", "p.bin", "abcdefgh");
    ImageOptions options = {.raw = true, .raw_address = 0x40000000, .entry = "0x40000005"};
    g_autoptr(Image) image = image_open(linked->path, &options, NULL);
    const ExtraMemory extra[] = {{0x3ffff000, 0x2000}, {0xff200000, 0x100}, {0x50000000, 64 * MIB}};
    g_autoptr(Machine) m = launch(image, (LaunchOptions){.extra = extra, .extra_count = 3});
    ck_assert(m->cpu.thumb && m->cpu.r[REG_PC] == 0x40000004);
    ck_assert_uint_eq(word_at(m, 0x40000004), 0x68676665);
    for (size_t i = 0; i < G_N_ELEMENTS(extra); i++)
        ck_assert_uint_eq(mem_extent(&m->memory, extra[i].start, extra[i].size, RW), extra[i].size);
    ck_assert_uint_eq(permissions_at(m, 0xff200100), 0);
    ck_assert_uint_gt(layout.stack_start, 0x54000000);

    const char *const bad_entries[] = {"0x40000008", "0x40000002", "main"};
    for (size_t i = 0; i < G_N_ELEMENTS(bad_entries); i++) {
        g_autoptr(GError) error = NULL;
        options.entry = bad_entries[i];
        ck_assert_ptr_null(image_open(linked->path, &options, &error));
        assert_mentions(error, "--entry");
    }
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, a_damaged_file_is_refused_with_the_cause);
    tcase_add_loop_test(tests, sections_keep_their_own_permissions, 0, 2);
    tcase_add_test(tests, a_detached_image_outlives_its_file);
    tcase_add_test(tests, the_stack_is_laid_out_as_linux_does_it);
    tcase_add_test(tests, a_stripped_program_refuses_arguments_that_it_would_lose);
    tcase_add_loop_test(tests, nosys_is_recognised_unless_it_has_a_way_to_print, 0, 3);
    tcase_add_loop_test(tests, picolibc_has_its_flash_and_ram, 0, 2);
    tcase_add_test(tests, a_vector_table_gives_the_entry_and_the_ram);
    tcase_add_test(tests, a_dynamic_program_starts_in_its_interpreter);
    tcase_add_loop_test(tests, the_kernel_helpers_compare_and_exchange, 0, 4);
    tcase_add_test(tests, a_raw_binary_goes_where_it_is_told);
}

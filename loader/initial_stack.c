#include "loader/initial_stack.h"

#include <string.h>

enum {
    /* Above the strings, for library routines that read a few words past a string's end. */
    TOP_PADDING = 16,
    GUEST_USER_ID = 1000,
    CLOCK_TICKS_PER_SECOND = 100,
    /* swp, half, thumb, fastmult, vfp, edsp, neon, vfpv3, tls, vfpv4, idiva, idivt and vfpd32 */
    HARDWARE_CAPABILITIES = 0x000fb0d7,
    /* What stock start-up code can take from the semihosting command line. */
    NEWLIB_LINE_BYTES = 254,
    PICOLIBC_LINE_BYTES = 1023,
    PICOLIBC_ARGUMENTS = 62,
};

static const char platform[] = "v7l";
/* Fixed, so that runs repeat. glibc makes its stack canary from these. */
static const uint8_t random_bytes[16] = {0x3a, 0x91, 0xc7, 0x5e, 0x08, 0xb4, 0x6d, 0xf2,
                                         0x27, 0x83, 0xd9, 0x4c, 0xe1, 0x15, 0x7b, 0xa6};

static size_t list_length(char *const *list)
{
    return list ? g_strv_length((char **)list) : 0;
}

/* Counting each terminating zero. */
static size_t list_bytes(char *const *list)
{
    size_t bytes = 0;
    for (; list && *list; list++)
        bytes += strlen(*list) + 1;
    return bytes;
}

/* Why the start-up code would mangle these arguments, or NULL. */
static const char *argument_problem(const Image *image, const LaunchOptions *options)
{
    bool picolibc = image->startup == STARTUP_PICOLIBC;
    size_t count = list_length(options->argv);
    for (size_t i = 1; i < count; i++) {
        const char *argument = options->argv[i];
        if (!*argument)
            return "an empty argument";
        if (strchr(argument, ' '))
            return "an argument with a space in it";
        if (!picolibc && (*argument == '"' || *argument == '\''))
            return "an argument that starts with a quote";
    }
    size_t line = list_bytes(options->argv) - 1;
    if (count > 1 && (line > (picolibc ? PICOLIBC_LINE_BYTES : NEWLIB_LINE_BYTES) ||
                      (picolibc && count - 1 > PICOLIBC_ARGUMENTS)))
        return "so long a command line";
    return list_length(options->envp) ? "the environment" : NULL;
}

static bool arguments_can_arrive(const Image *image, const LaunchOptions *options, GError **error)
{
    const char *problem =
        image->startup == STARTUP_OTHER || image->main ? NULL : argument_problem(image, options);
    return !problem ||
           loader_fail(error, image->file.name,
                       "its start-up code would lose %s, and it is stripped, so armlet cannot find "
                       "main to pass the arguments itself; use a copy that is not stripped",
                       problem);
}

typedef struct Writer {
    Memory *memory;
    GArray *words;
    uint32_t next_string;
} Writer;

static void add_word(Writer *writer, uint32_t word)
{
    g_array_append_val(writer->words, word);
}

static uint32_t add_bytes(Writer *writer, const void *bytes, uint32_t size)
{
    uint32_t address = writer->next_string;
    writer->next_string += mem_poke(writer->memory, address, bytes, size);
    return address;
}

static void add_list(Writer *writer, char *const *list)
{
    for (; list && *list; list++)
        add_word(writer, add_bytes(writer, *list, strlen(*list) + 1));
    add_word(writer, 0);
}

static void add_linux_vector(Writer *writer, const Image *image, const Layout *layout)
{
    uint32_t random_address = add_bytes(writer, random_bytes, sizeof random_bytes);
    uint32_t platform_address = add_bytes(writer, platform, sizeof platform);
    const uint32_t pairs[][2] = {
        {AT_PHDR, image->file.headers_address},
        {AT_PHENT, sizeof(Elf32_Phdr)},
        {AT_PHNUM, image->file.header_count},
        {AT_PAGESZ, MEM_PAGE_SIZE},
        {AT_BASE, layout->interpreter},
        {AT_ENTRY, image->entry},
        {AT_UID, GUEST_USER_ID},
        {AT_EUID, GUEST_USER_ID},
        {AT_GID, GUEST_USER_ID},
        {AT_EGID, GUEST_USER_ID},
        {AT_HWCAP, HARDWARE_CAPABILITIES},
        {AT_CLKTCK, CLOCK_TICKS_PER_SECOND},
        {AT_SECURE, 0},
        {AT_RANDOM, random_address},
        {AT_PLATFORM, platform_address},
        {AT_EXECFN, g_array_index(writer->words, uint32_t, 1)},
    };
    g_array_append_vals(writer->words, pairs, 2 * G_N_ELEMENTS(pairs));
}

bool initial_stack_build(const Image *image, const LaunchOptions *options, Machine *m,
                         Layout *layout, GError **error)
{
    if (!arguments_can_arrive(image, options, error))
        return false;
    size_t argc = list_length(options->argv);
    size_t strings = list_bytes(options->argv) + list_bytes(options->envp) + sizeof random_bytes +
                     sizeof platform + TOP_PADDING;
    size_t stack_size = layout->stack_end - layout->stack_start;
    g_autoptr(GArray) words = ARRAY_OF(uint32_t);
    uint32_t strings_start = (layout->stack_end - MIN(strings, stack_size)) & ~7u;
    Writer writer = {&m->memory, words, strings_start};

    add_word(&writer, argc);
    add_list(&writer, options->argv);
    add_list(&writer, options->envp);
    uint32_t auxv_offset = words->len * 4;
    if (image->runtime == RUNTIME_LINUX)
        add_linux_vector(&writer, image, layout);
    add_word(&writer, AT_NULL);
    add_word(&writer, 0);

    uint32_t size = words->len * 4;
    if (size > strings_start - layout->stack_start)
        return loader_fail(error, image->file.name,
                           "its arguments and environment take %zu bytes, more than the whole "
                           "stack; raise --stack-size",
                           strings + size);
    uint32_t sp = (strings_start - size) & ~7u;
    mem_poke(&m->memory, sp, words->data, size);
    layout->initial_sp = sp;
    layout->auxv = sp + auxv_offset;
    layout->auxv_size = size - auxv_offset;

    bool stock = image->startup != STARTUP_OTHER && image->runtime != RUNTIME_ARMLET;
    if (image->main && (stock || image->entry == image->main))
        m->progress.preset = (Preset){
            .pending = true,
            .address = image->main & ~1u,
            .values = {argc, sp + 4, sp + 4 * (argc + 2)},
        };
    return true;
}

/* Takes any bytes for a program file: opens it, asks all that messages and GDB would, and loads it.
 */
#include "gdbstub/frames/frames.h"
#include "loader/listing.h"
#include "tests/fuzz/fuzz.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

static int file;
static char path[32];

int LLVMFuzzerInitialize(int *argc G_GNUC_UNUSED, char ***argv G_GNUC_UNUSED)
{
    file = memfd_create("program", 0);
    snprintf(path, sizeof path, "/proc/self/fd/%d", file);
    return 0;
}

static void ask_about(Image *image, const Symbol *symbol)
{
    SourceLine line;
    if (!symbol_named(image, symbol->name))
        abort();
    symbol_at(image, symbol->address + symbol->size);
    symbol_routine_at(image, symbol->address + 2);
    if (line_of_symbol(image, symbol, &line) || line_of_instruction(image, symbol->address, &line))
        line_text(image, &line);
}

static void check_code_map(const CodeMap *map)
{
    for (size_t i = 1; i < map->range_count; i++)
        if (map->ranges[i].start < map->ranges[i - 1].end)
            abort();
    for (size_t i = 1; i < map->routine_count; i++)
        if (map->routines[i].start < map->routines[i - 1].end)
            abort();
}

static void launch(Image *image)
{
    MachineConfig config = machine_default_config();
    LaunchOptions options = {
        .argv = (char *[]){"program", "a b", NULL}, .stack_size = 4096, .heap_size = 4096};
    Layout layout;
    Machine *m = image_launch(image, &config, &options, &layout, NULL);
    if (m)
        machine_destroy(m);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    if (ftruncate(file, 0) != 0 || pwrite(file, data, size, 0) != (ssize_t)size)
        abort();
    g_autoptr(GError) error = NULL;
    g_autoptr(Image) image = image_open(path, &(ImageOptions){.source_directory = "tests"}, &error);
    if (!image == !error)
        abort();
    if (!image)
        return 0;

    size_t count;
    const Symbol *symbols = image_symbols(image, &count);
    for (size_t i = 0; i < count; i++)
        ask_about(image, &symbols[i]);
    image_waive(image, "main", CHECK_SCRATCH);
    check_code_map(image_code(image));
    g_bytes_unref(frames_enriched_elf(image, NULL));
    launch(image);
    return 0;
}

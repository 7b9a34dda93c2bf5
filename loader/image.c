#include "loader/internal.h"

#include <string.h>
#include <sys/mman.h>

enum { PIE_BIAS = 0x00400000 };

static bool open_interpreter(Image *image, const char *sysroot, GError **error)
{
    const char *wanted = image->file.interpreter;
    const char *abi = strstr(wanted, "armhf") ? "gnueabihf" : "gnueabi";
    image->sysroot = sysroot ? g_strdup(sysroot) : g_strconcat("/usr/arm-linux-", abi, NULL);

    /* Made canonical first, so that no ".." in it leads out of the sysroot. */
    g_autofree char *inside = g_canonicalize_filename(wanted, "/");
    g_autofree char *path = g_build_filename(image->sysroot, inside, NULL);
    if (!g_file_test(path, G_FILE_TEST_EXISTS))
        return loader_fail(
            error, image->file.name,
            "it is dynamically linked, and its dynamic linker %s is missing; install "
            "libc6-%s-cross, name the folder that holds its lib with --sysroot, or "
            "link it with -static",
            path, strstr(abi, "hf") ? "armhf" : "armel");
    if (!elf_file_open(&image->interpreter, path, path, 0, error))
        return false;
    if (elf32_getehdr(image->interpreter.elf)->e_type != ET_DYN)
        return loader_fail(error, path, "not a dynamic linker; check --sysroot");
    /* The shared libraries come with it, and were built as it was. */
    image->attributes.unaligned_access |= attributes_read(&image->interpreter).unaligned_access;
    return true;
}

static bool is_executable(const Image *image, uint32_t address)
{
    const Segment *segment = elf_file_segment_at(&image->file, address & ~1u);
    return segment && segment->permissions & PERMIT_EXECUTE;
}

static bool parse_entry(Image *image, const char *text, uint32_t *entry, GError **error)
{
    const Symbol *symbol = symbol_named(image, text);
    if (symbol) {
        *entry = symbol->address | symbol->thumb;
        return true;
    }
    char *end;
    guint64 address = g_ascii_strtoull(text, &end, 0);
    if (!g_ascii_isdigit(text[0]) || *end || address > UINT32_MAX)
        return loader_fail(error, image->file.name,
                           "it has no label named %s; give --entry a label or an address", text);
    *entry = address;
    return true;
}

static bool choose_entry(Image *image, const char *requested, GError **error)
{
    bool m_profile = image->attributes.profile == PROFILE_M;
    uint32_t reset, first = g_array_index(image->file.segments, Segment, 0).address;
    /* With no ENTRY in a Cortex-M script, the linker offers the vector table as the entry. */
    if (m_profile && image->entry == first && elf_file_word_at(&image->file, first + 4, &reset) &&
        reset & 1 && is_executable(image, reset))
        image->entry = reset;
    image->entry |= m_profile;
    if (image->runtime != RUNTIME_ARMLET)
        image->user_entry = image->main ? image->main : image->entry;

    if (requested) {
        uint32_t entry = 0;
        if (!parse_entry(image, requested, &entry, error))
            return false;
        /* A program that armlet built for this entry already reaches it, after its start-up. */
        if (image->runtime != RUNTIME_ARMLET || entry != image->user_entry)
            image->entry = image->user_entry = entry | m_profile;
    }
    if (image->file.bias && image->entry == image->file.bias)
        return loader_fail(error, image->file.name,
                           "a shared library, not a program; run the program that uses it");
    if (!is_executable(image, image->entry) || image->entry % 4 == 2)
        return loader_fail(error, image->file.name,
                           "its entry point, 0x%08x, is not in its code; put the program in .text, "
                           "or choose another with --entry",
                           image->entry);
    return true;
}

Image *image_open(const char *path, const ImageOptions *options, GError **error)
{
    g_autoptr(Image) image = g_new0(Image, 1);
    image->owned = ARRAY_OF(NoteRange);
    image->code_ranges = ARRAY_OF(CodeRange);
    image->traits = ARRAY_OF(uint8_t);
    image->routines = ARRAY_OF(Routine);
    image->source_directory = g_strdup(options->source_directory);

    const char *name = options->name ? options->name : path;
    if (options->raw ? !elf_file_open_raw(&image->file, path, name, options->raw_address, error)
                     : !elf_file_open(&image->file, path, name, PIE_BIAS, error))
        return NULL;
    image->entry = image->file.entry;
    image->attributes = attributes_read(&image->file);
    if (image->file.interpreter && !open_interpreter(image, options->sysroot, error))
        return NULL;

    image->runtime = ownership_from_note(image) ? RUNTIME_ARMLET
                     : image->file.for_linux    ? RUNTIME_LINUX
                                                : RUNTIME_SEMIHOSTING;
    runtime_identify(image);
    if (image->runtime != RUNTIME_ARMLET)
        ownership_from_units(image);
    if (image->owned->len == 0)
        ownership_from_sections(image);
    if (!choose_entry(image, options->entry, error))
        return NULL;
    code_map_build(image);
    return g_steal_pointer(&image);
}

void image_close(Image *image)
{
    if (!image)
        return;
    g_clear_pointer(&image->strings, g_string_chunk_free);
    g_clear_pointer(&image->sources, g_hash_table_unref);
    g_clear_pointer(&image->declarations, g_hash_table_unref);
    g_clear_pointer(&image->hand_parts, g_array_unref);
    g_free(image->source_directory);
    g_clear_pointer(&image->symbols, symbol_index_free);
    g_clear_pointer(&image->units, g_array_unref);
    g_clear_pointer(&image->unit_ranges, g_array_unref);
    g_clear_pointer(&image->data_line, g_regex_unref);
    dwarf_end(image->dwarf);
    g_array_unref(image->routines);
    g_array_unref(image->code_ranges);
    g_array_unref(image->traits);
    g_array_unref(image->owned);
    g_free(image->sysroot);
    elf_file_close(&image->interpreter);
    elf_file_close(&image->file);
    g_free(image);
}

/* The copy takes the mapping's place, so pointers into it stay good. */
void image_detach(Image *image)
{
    size_t size = image->file.size;
    void *copy = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (copy == MAP_FAILED)
        return;
    memcpy(copy, image->file.bytes, size);
    if (mremap(copy, size, size, MREMAP_MAYMOVE | MREMAP_FIXED, image->file.bytes) == MAP_FAILED)
        munmap(copy, size);
}

const char *image_keep(Image *image, const char *string)
{
    if (!image->strings)
        image->strings = g_string_chunk_new(1024);
    return g_string_chunk_insert_const(image->strings, string);
}

Runtime image_runtime(const Image *image)
{
    return image->runtime;
}

Profile image_profile(const Image *image)
{
    return image->attributes.profile;
}

const char *image_name(const Image *image)
{
    return image->file.name;
}

const char *image_sysroot(const Image *image)
{
    return image->sysroot;
}

uint32_t image_bias(const Image *image)
{
    return image->file.bias;
}

const CodeMap *image_code(const Image *image)
{
    return &image->code;
}

bool image_getc_is_mended(const Image *image)
{
    return image->getc_mask.end != 0;
}

bool image_names_itself(const Image *image)
{
    return image->startup == STARTUP_PICOLIBC;
}

uint32_t image_user_entry(const Image *image)
{
    return image->user_entry;
}

const Segment *image_segments(const Image *image, size_t *count)
{
    *count = image->file.segments->len;
    return (const void *)image->file.segments->data;
}

const Section *image_sections(const Image *image, size_t *count)
{
    *count = image->file.sections->len;
    return (const void *)image->file.sections->data;
}

const Section *image_section_at(const Image *image, uint32_t address)
{
    const Section *section = last_up_to(image->file.sections, address);
    return section && address - section->address < section->size ? section : NULL;
}

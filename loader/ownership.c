/* Tells the user's own code from the library's.
 *
 * armlet's builds say so in a note. In any other program it is the compilation units whose source
 * is on disk: being assembly is not enough, since newlib and libgcc bring assembly of their own.
 * A program that no compiler had a part in is all the user's. */
#include "loader/clues.h"
#include "loader/internal.h"

#include <dwarf.h>
#include <string.h>
#include <unistd.h>

static void add_range(Image *image, uint64_t start, uint64_t end, NoteRangeKind kind)
{
    const Segment *segment =
        start < end && end <= UINT32_MAX ? elf_file_segment_at(&image->file, start) : NULL;
    if (!segment)
        return;
    NoteRange range = {start, MIN(end, segment->address + segment->size), kind};
    bool code = kind == NOTE_HAND_CODE || kind == NOTE_COMPILED_CODE;
    if (!code || elf_file_bytes_at(&image->file, range.start, range.end - range.start))
        g_array_append_val(image->owned, range);
}

bool ownership_from_note(Image *image)
{
    Elf_Data *data = elf_file_section_data(&image->file, NOTE_SECTION);
    GElf_Nhdr note;
    size_t owner, offset;
    NoteHeader header;
    if (!data || !gelf_getnote(data, 0, &note, &owner, &offset) ||
        note.n_type != NOTE_TYPE_PROGRAM || note.n_descsz < sizeof header)
        return false;

    const uint8_t *descriptor = (const uint8_t *)data->d_buf + offset;
    memcpy(&header, descriptor, sizeof header);
    image->user_entry = header.user_entry;
    image->attributes.unaligned_access |= header.flags & NOTE_UNALIGNED;
    image->system_control = header.flags & NOTE_CORTEX_M;
    NoteRange range;
    for (size_t at = sizeof header; at + sizeof range <= note.n_descsz; at += sizeof range) {
        memcpy(&range, descriptor + at, sizeof range);
        add_range(image, range.start, range.end, range.kind);
    }
    make_disjoint(image->owned);
    return true;
}

const char *unit_string(const SourceUnit *unit, unsigned name)
{
    Dwarf_Die die = unit->die;
    Dwarf_Attribute attribute;
    return dwarf_formstring(dwarf_attr(&die, name, &attribute));
}

char *unit_path(const SourceUnit *unit, const char *file)
{
    const char *directory = unit_string(unit, DW_AT_comp_dir);
    if (g_path_is_absolute(file) || !directory)
        return g_strdup(file);
    char *path = g_strconcat(directory, "/", file, NULL);
    /* The project may have been moved or copied since it was built. */
    if (!g_str_has_prefix(file, "../") && access(path, F_OK) != 0 && access(file, F_OK) == 0) {
        g_free(path);
        return g_strdup(file);
    }
    return path;
}

static bool source_is_on_disk(const SourceUnit *unit)
{
    const char *directory = unit_string(unit, DW_AT_comp_dir);
    if (directory && is_library_folder(directory))
        return false;
    const char *file = unit_string(unit, DW_AT_name);
    g_autofree char *path = file ? unit_path(unit, file) : NULL;
    return path && access(path, F_OK) == 0;
}

static bool covers_owned_code(const Image *image, SourceUnit *unit)
{
    Dwarf_Addr base, start, end;
    ptrdiff_t next = 0;
    while (image->owned->len && (next = dwarf_ranges(&unit->die, next, &base, &start, &end)) > 0)
        if (extent_at(image->owned, start + image->file.bias))
            return true;
    return false;
}

/* Steps to the next compilation unit, or to the first from a zeroed one. */
static bool next_unit(Image *image, SourceUnit *unit)
{
    if (!image->dwarf && image->file.elf)
        image->dwarf = dwarf_begin_elf(image->file.elf, DWARF_C_READ, NULL);
    Dwarf_CU *cu = unit->die.cu;
    uint8_t type;
    while (image->dwarf &&
           dwarf_get_units(image->dwarf, cu, &cu, NULL, &type, &unit->die, NULL) == 0)
        if (type == DW_UT_compile)
            return true;
    return false;
}

static bool is_assembly(SourceUnit *unit)
{
    return dwarf_srclang(&unit->die) == DW_LANG_Mips_Assembler;
}

GArray *image_units(Image *image)
{
    if (image->units)
        return image->units;
    g_autoptr(GArray) all = ARRAY_OF(SourceUnit);
    for (SourceUnit unit = {0}; next_unit(image, &unit);)
        g_array_append_val(all, unit);
    const char *home = NULL;
    FOR_EACH (SourceUnit, unit, all)
        if (!home && image->main &&
            dwarf_haspc(&unit->die, (image->main & ~1u) - image->file.bias) > 0)
            home = unit_string(unit, DW_AT_comp_dir);

    image->units = ARRAY_OF(SourceUnit);
    FOR_EACH (SourceUnit, unit, all) {
        unit->on_disk = source_is_on_disk(unit);
        if (unit->on_disk || covers_owned_code(image, unit) ||
            (home && g_strcmp0(home, unit_string(unit, DW_AT_comp_dir)) == 0)) {
            unit->assembly = is_assembly(unit);
            g_array_append_vals(image->units, unit, 1);
        }
    }
    return image->units;
}

typedef struct UnitRange {
    uint32_t start, end;
    SourceUnit *unit;
} UnitRange;

/* Without ranges at address 0, which are usually those of discarded code and overlap the rest. */
static GArray *index_units(GArray *units)
{
    GArray *ranges = ARRAY_OF(UnitRange);
    FOR_EACH (SourceUnit, unit, units) {
        Dwarf_Addr base, start, end;
        for (ptrdiff_t next = 0; (next = dwarf_ranges(&unit->die, next, &base, &start, &end)) > 0;)
            if (start != 0)
                g_array_append_vals(ranges, &(UnitRange){start, end, unit}, 1);
    }
    make_disjoint(ranges);
    return ranges;
}

SourceUnit *unit_at(Image *image, uint32_t address)
{
    GArray *units = image_units(image);
    if (!image->unit_ranges)
        image->unit_ranges = index_units(units);
    const UnitRange *range = extent_at(image->unit_ranges, address - image->file.bias);
    if (range)
        return range->unit;
    FOR_EACH (SourceUnit, unit, units)
        if (dwarf_haspc(&unit->die, address - image->file.bias) > 0)
            return unit;
    return NULL;
}

/* Every compiler signs its work in .comment, so a program with labels and no signature came from
 * `as` and `ld` alone. */
void ownership_from_sections(Image *image)
{
    const ElfFile *file = &image->file;
    if (!file->symbols.count || elf_file_section_data(file, ".comment") ||
        elf_file_section_data(file, ".debug_info") || elf_file_section_data(file, ".init_array"))
        return;
    FOR_EACH (Section, section, file->sections)
        if (section->permissions & PERMIT_EXECUTE)
            add_range(image, section->address, (uint64_t)section->address + section->size,
                      NOTE_HAND_CODE);
    make_disjoint(image->owned);
}

static void add_unit(Image *image, SourceUnit *unit)
{
    bool assembly = is_assembly(unit);
    Dwarf_Addr base, start, end;
    ptrdiff_t next = 0;
    while ((next = dwarf_ranges(&unit->die, next, &base, &start, &end)) > 0)
        if (start != 0 || assembly) /* the linker gives discarded code the address 0 */
            add_range(image, start + image->file.bias, end + image->file.bias,
                      assembly ? NOTE_HAND_CODE : NOTE_COMPILED_CODE);
}

/* Units come in the order of linking, and the user's are usually before the C library's. In case
 * one left no clue, -lm does not count: people do put that among their own files. */
static bool ends_users_units(const Image *image, const Clues *clues, const SourceUnit *unit)
{
    const char *directory = unit_string(unit, DW_AT_comp_dir);
    return image->owned->len > 0 && !clues->incomplete && clues->file_count == 0 && directory &&
           is_library_folder(directory) && !strstr(directory, "/libm/");
}

void ownership_from_units(Image *image)
{
    Clues clues = clues_find(&image->file);
    if (!clues.incomplete && clues.folder_count + clues.file_count == 0)
        return;
    for (SourceUnit unit = {0};
         next_unit(image, &unit) && !ends_users_units(image, &clues, &unit);) {
        if (source_is_on_disk(&unit)) {
            add_unit(image, &unit);
            clues_cross_off(&clues, unit_string(&unit, DW_AT_name));
        }
    }
    make_disjoint(image->owned);
}

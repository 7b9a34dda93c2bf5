#include "gdbstub/frames/debug_info.h"

#include "gdbstub/frames/queries.h"
#include "gdbstub/frames/unit_writer.h"
#include "loader/declarations.h"

#include <string.h>

/* Covers the section from its present end up to an offset with a unit that has no entries. */
static void put_empty_unit(GByteArray *info, guint end)
{
    enum { DWARF_VERSION = 4, ADDRESS_SIZE = 4 };
    if (end <= info->len)
        return;
    guint record = begin_record(info);
    put_half(info, DWARF_VERSION);
    put_word(info, 0);
    put_byte(info, ADDRESS_SIZE);
    while (info->len < end)
        put_byte(info, 0);
    end_record(info, record);
}

/* They keep their offsets, because other sections and units may refer into them. */
static void keep_compiled_units(Image *image, GByteArray *info)
{
    size_t size;
    g_autofree uint8_t *original = g_byte_array_steal(info, &size);
    GArray *units = image_units(image);
    FOR_EACH (SourceUnit, unit, units) {
        Dwarf_Off start = dwarf_dieoffset(&unit->die) - dwarf_cuoffset(&unit->die), end;
        if (unit->assembly ||
            dwarf_nextcu(image->dwarf, start, &end, NULL, NULL, NULL, NULL) != 0 || end > size)
            continue;
        put_empty_unit(info, start);
        g_byte_array_append(info, original + start, end - start);
    }
}

/* The contents of a new unit for each of image_units, after one for code that has none. */
typedef struct Sorter {
    Image *image;
    GArray *contents;
} Sorter;

static UnitContents *contents_for(const Sorter *sorter, const SourceUnit *unit)
{
    const SourceUnit *first = (const void *)image_units(sorter->image)->data;
    return &g_array_index(sorter->contents, UnitContents, unit ? unit - first + 1 : 0);
}

static UnitContents *add_contents(Sorter *sorter, const SourceUnit *unit)
{
    UnitContents contents = {unit, ARRAY_OF(RoutinePart), g_ptr_array_new(), g_ptr_array_new(),
                             NULL};
    g_array_append_val(sorter->contents, contents);
    return &g_array_index(sorter->contents, UnitContents, sorter->contents->len - 1);
}

static void add_outsider(Sorter *sorter, const Outsider *outsider)
{
    UnitContents *contents = add_contents(sorter, NULL);
    RoutinePart part = outsider_part(outsider);
    g_array_append_val(contents->parts, part);
    contents->outsider = outsider->name;
}

static void add_part(const Sorter *sorter, RoutinePart part)
{
    const SourceUnit *unit = unit_at(sorter->image, part.start);
    /* A unit's routine cannot reach into another unit, so there it starts anew. */
    if (unit != unit_at(sorter->image, part.entry))
        part.entry = part.start;
    g_array_append_val(contents_for(sorter, unit)->parts, part);
}

/* Assembly whose routines have .type and .size, in a program with nothing to say whose it is. */
static bool is_typed_assembly(Image *image, const Symbol *symbol)
{
    return symbol->typed && symbol->size &&
           !extent_at(image_routine_parts(image), symbol->address) &&
           image->runtime != RUNTIME_ARMLET && code_is_from_assembly(image, symbol->address) &&
           (symbol->name[0] != '_' || symbol->address == (image->user_entry & ~1u)) &&
           symbol_routine_at(image, symbol->address) == symbol;
}

static void add_label(const Sorter *sorter, const Symbol *label)
{
    const Declaration *declaration = declaration_of(sorter->image, label);
    const NoteRange *range = extent_at(sorter->image->owned, label->address);
    const SourceUnit *unit = declaration ? declaration->unit : NULL;
    if (declaration || (range && (range->kind == NOTE_HAND_DATA || range->kind == NOTE_HAND_CODE)))
        g_ptr_array_add(contents_for(sorter, unit)->labels, (void *)label);
}

static void add_constant(const Sorter *sorter, const Symbol *constant)
{
    const SourceUnit *unit = unit_at(sorter->image, code_of_file(sorter->image, constant->file));
    if (unit)
        g_ptr_array_add(contents_for(sorter, unit)->constants, (void *)constant);
}

static void sort_into_units(Sorter *sorter)
{
    Image *image = sorter->image;
    GArray *units = image_units(image), *parts = image_routine_parts(image);
    GArray *constants = image_constants(image);
    add_contents(sorter, NULL);
    FOR_EACH (SourceUnit, unit, units)
        add_contents(sorter, unit);
    FOR_EACH (RoutinePart, part, parts)
        add_part(sorter, *part);
    FOR_EACH (Symbol, constant, constants)
        add_constant(sorter, constant);

    size_t count;
    const Symbol *symbols = image_symbols(image, &count);
    for (size_t i = 0; i < count; i++) {
        const Symbol *symbol = &symbols[i];
        if (symbol->users && !symbol->code && symbol->size)
            add_label(sorter, symbol);
        else if (is_typed_assembly(image, symbol))
            add_part(sorter, (RoutinePart){symbol->address, symbol->address + symbol->size,
                                           symbol->address});
    }
}

void debug_info_write(Image *image, ElfCopy *copy, const Outsider *outsider)
{
    static const char *const indexes[] = {".debug_aranges",  ".debug_names", ".debug_pubnames",
                                          ".debug_pubtypes", ".gdb_index",   ".gnu_debuglink"};
    for (size_t i = 0; i < G_N_ELEMENTS(indexes); i++)
        elf_copy_drop(copy, indexes[i]);
    keep_compiled_units(image, elf_copy_section(copy, ".debug_info"));

    g_autoptr(GArray) all = ARRAY_OF(UnitContents);
    Sorter sorter = {image, all};
    sort_into_units(&sorter);
    add_outsider(&sorter, outsider);
    add_outsider(&sorter, &(Outsider){"<calls left out>", GAP_ADDRESS});
    guint abbreviations = unit_write_abbreviations(copy);
    FOR_EACH (UnitContents, contents, all) {
        if (contents->source ? contents->source->assembly
                             : contents->parts->len + contents->labels->len > 0)
            unit_write(image, copy, abbreviations, contents);
        g_array_unref(contents->parts);
        g_ptr_array_unref(contents->labels);
        g_ptr_array_unref(contents->constants);
    }
}

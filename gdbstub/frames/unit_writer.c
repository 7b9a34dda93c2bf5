#include "gdbstub/frames/unit_writer.h"

#include "gdbstub/frames/label_types.h"

#include <dwarf.h>

typedef enum Abbreviation {
    DIE_END,
    DIE_UNIT,
    DIE_UNIT_WITHOUT_LINES,
    DIE_BASE_TYPE,
    DIE_UNKNOWN_TYPE,
    DIE_POINTER,
    DIE_VOID_POINTER,
    DIE_NUMBER,
    DIE_ARRAY,
    DIE_BOUND,
    DIE_ROUTINE,
    DIE_VARIABLE,
    DIE_LISTED_VARIABLE,
    DIE_CONSTANT,
    DIE_COUNT,
} Abbreviation;

#define NAME DW_AT_name, DW_FORM_string
#define TYPE DW_AT_type, DW_FORM_ref4
#define SIZE DW_AT_byte_size, DW_FORM_data1
#define RANGES DW_AT_ranges, DW_FORM_sec_offset
#define DECLARED DW_AT_external, DW_FORM_flag, DW_AT_decl_line, DW_FORM_udata
#define UNIT                                                                                       \
    DW_TAG_compile_unit, DW_CHILDREN_yes, DW_AT_language, DW_FORM_data2, DW_AT_low_pc,             \
        DW_FORM_addr, RANGES, DW_AT_producer, DW_FORM_string, NAME

/* A tag, whether it has children, and pairs of attribute and form, each a byte. */
static const uint8_t abbreviation_table[DIE_COUNT][20] = {
    [DIE_UNIT] = {UNIT, DW_AT_comp_dir, DW_FORM_string, DW_AT_stmt_list, DW_FORM_sec_offset},
    [DIE_UNIT_WITHOUT_LINES] = {UNIT},
    [DIE_BASE_TYPE] = {DW_TAG_base_type, DW_CHILDREN_no, NAME, SIZE, DW_AT_encoding, DW_FORM_data1},
    [DIE_UNKNOWN_TYPE] = {DW_TAG_unspecified_type, DW_CHILDREN_no},
    [DIE_POINTER] = {DW_TAG_pointer_type, DW_CHILDREN_no, SIZE, TYPE},
    [DIE_VOID_POINTER] = {DW_TAG_pointer_type, DW_CHILDREN_no, SIZE},
    [DIE_NUMBER] = {DW_TAG_subrange_type, DW_CHILDREN_no, NAME, TYPE, DW_AT_lower_bound,
                    DW_FORM_data1, DW_AT_upper_bound, DW_FORM_data1},
    [DIE_ARRAY] = {DW_TAG_array_type, DW_CHILDREN_yes, TYPE},
    [DIE_BOUND] = {DW_TAG_subrange_type, DW_CHILDREN_no, DW_AT_upper_bound, DW_FORM_udata},
    [DIE_ROUTINE] = {DW_TAG_subprogram, DW_CHILDREN_no, NAME, DECLARED, TYPE, RANGES,
                     DW_AT_main_subprogram, DW_FORM_flag},
    [DIE_VARIABLE] = {DW_TAG_variable, DW_CHILDREN_no, NAME, DECLARED, TYPE, DW_AT_location,
                      DW_FORM_exprloc},
    [DIE_LISTED_VARIABLE] = {DW_TAG_variable, DW_CHILDREN_no, NAME, TYPE, DW_AT_location,
                             DW_FORM_sec_offset},
    [DIE_CONSTANT] = {DW_TAG_variable, DW_CHILDREN_no, NAME, TYPE, DW_AT_const_value,
                      DW_FORM_data4},
};

typedef struct Writer {
    Image *image;
    const SourceUnit *source;
    const char *outsider;
    GByteArray *info, *ranges;
    guint start;                /* of the unit, which references count from */
    guint types[ELEMENT_COUNT]; /* a reference to each, or 0 until it is needed */
    guint unknown_type;
} Writer;

guint unit_write_abbreviations(ElfCopy *copy)
{
    GByteArray *section = elf_copy_section(copy, ".debug_abbrev");
    guint offset = section->len;
    for (Abbreviation code = DIE_UNIT; code < DIE_COUNT; code++) {
        const uint8_t *row = abbreviation_table[code];
        PUT_BYTES(section, code, row[0], row[1]);
        put_string(section, (const char *)row + 2);
        put_byte(section, 0);
    }
    put_byte(section, DIE_END);
    return offset;
}

/* Returns a reference to the new entry. */
static guint begin_die(Writer *writer, Abbreviation code)
{
    put_byte(writer->info, code);
    return writer->info->len - 1 - writer->start;
}

static guint element_type(Writer *writer, Element element)
{
    if (writer->types[element])
        return writer->types[element];
    const ElementInfo *type = &element_info[element];
    guint target = element == ELEMENT_STRING_POINTER ? element_type(writer, ELEMENT_CHAR) : 0;
    writer->types[element] = begin_die(writer, type->name ? DIE_BASE_TYPE
                                               : target   ? DIE_POINTER
                                                          : DIE_VOID_POINTER);
    if (type->name)
        put_string(writer->info, type->name);
    put_byte(writer->info, type->size);
    if (type->name)
        put_byte(writer->info, type->encoding);
    if (target)
        put_word(writer->info, target);
    return writer->types[element];
}

/* GDB prints an array of any one-byte integer type as a string, but not an array of a subrange. */
static guint write_byte_as_number(Writer *writer, Element element)
{
    bool is_signed = element == ELEMENT_SIGNED_BYTE;
    guint base = element_type(writer, element);
    guint number = begin_die(writer, DIE_NUMBER);
    put_string(writer->info, is_signed ? "int8_t" : "uint8_t");
    put_word(writer->info, base);
    PUT_BYTES(writer->info, is_signed ? (uint8_t)INT8_MIN : 0, is_signed ? INT8_MAX : UINT8_MAX);
    return number;
}

static guint write_type(Writer *writer, LabelType type)
{
    guint element = element_type(writer, type.element);
    if (type.length == 0)
        return element;
    if (type.element == ELEMENT_BYTE || type.element == ELEMENT_SIGNED_BYTE)
        element = write_byte_as_number(writer, type.element);
    guint array = begin_die(writer, DIE_ARRAY);
    put_word(writer->info, element);
    begin_die(writer, DIE_BOUND);
    put_uleb(writer->info, type.length - 1);
    put_byte(writer->info, DIE_END);
    return array;
}

static void put_ranges(Writer *writer, const RoutinePart *parts, size_t count)
{
    put_word(writer->info, writer->ranges->len);
    for (size_t i = 0; i < count; i++) {
        put_word(writer->ranges, parts[i].start - writer->image->file.bias);
        put_word(writer->ranges, parts[i].end - writer->image->file.bias);
    }
    put_word(writer->ranges, 0);
    put_word(writer->ranges, 0);
}

/* With no DW_AT_decl_file, GDB takes a line to be in the unit's main file. */
static void put_declared(Writer *writer, const Symbol *symbol)
{
    SourceLine line;
    bool here = writer->source && line_of_symbol(writer->image, symbol, &line) &&
                g_strcmp0(line.file, unit_string(writer->source, DW_AT_name)) == 0;
    put_string(writer->info, symbol->name);
    put_byte(writer->info, symbol->global);
    put_uleb(writer->info, here ? line.number : 0);
}

static void write_variable(Writer *writer, const Symbol *label)
{
    guint type =
        write_type(writer, label_type(writer->image, label, declaration_of(writer->image, label)));
    begin_die(writer, DIE_VARIABLE);
    put_declared(writer, label);
    put_word(writer->info, type);
    PUT_BYTES(writer->info, 1 + sizeof label->address, DW_OP_addr);
    put_word(writer->info, label->address - writer->image->file.bias);
}

static void write_constant(Writer *writer, const Symbol *constant)
{
    guint type = element_type(writer, ELEMENT_INT);
    begin_die(writer, DIE_CONSTANT);
    put_string(writer->info, constant->name);
    put_word(writer->info, type);
    put_word(writer->info, constant->address);
}

/* The result is r0, as an int. Of what may be the library's, GDB is left to ask for a cast. */
static guint result_type(Writer *writer, const Symbol *routine)
{
    const Image *image = writer->image;
    bool static_glibc = image->runtime == RUNTIME_LINUX && !image->interpreter.elf;
    if (writer->source || (routine->name[0] != '_' && !(static_glibc && routine->typed)))
        return element_type(writer, ELEMENT_INT);
    if (!writer->unknown_type)
        writer->unknown_type = begin_die(writer, DIE_UNKNOWN_TYPE);
    return writer->unknown_type;
}

static void write_routine(Writer *writer, const RoutinePart *parts, size_t count)
{
    const Symbol outsider = {.name = writer->outsider, .address = parts->start};
    const Symbol *routine =
        outsider.name ? &outsider : symbol_routine_at(writer->image, parts->start);
    if (!routine)
        return;
    guint type = result_type(writer, routine);
    begin_die(writer, DIE_ROUTINE);
    put_declared(writer, routine);
    put_word(writer->info, type);
    put_ranges(writer, parts, count);
    put_byte(writer->info, routine->address == (writer->image->user_entry & ~1u));
}

/* Each routine's parts together, and first the one with its entry, as GDB expects. */
static int compare_parts(const void *a, const void *b)
{
    const RoutinePart *left = a, *right = b;
    if (left->entry != right->entry)
        return left->entry < right->entry ? -1 : 1;
    return (right->start == right->entry) - (left->start == left->entry);
}

static void write_routines(Writer *writer, GArray *parts)
{
    g_array_sort(parts, compare_parts);
    for (guint first = 0, next; first < parts->len; first = next) {
        const RoutinePart *part = &g_array_index(parts, RoutinePart, first);
        for (next = first; next < parts->len && part[next - first].entry == part->entry;)
            next++;
        write_routine(writer, part, next - first);
    }
}

/* With no line table to show that this is assembly, GDB would move a breakpoint past whatever looks
 * like a prologue. It does not in a unit from a recent gcc that has a location list. */
static void forbid_prologue_skipping(Writer *writer, ElfCopy *copy)
{
    GByteArray *locations = elf_copy_section(copy, ".debug_loc");
    guint type = element_type(writer, ELEMENT_INT);
    begin_die(writer, DIE_LISTED_VARIABLE);
    put_string(writer->info, "__armlet_exact_breakpoints");
    put_word(writer->info, type);
    put_word(writer->info, locations->len);
    put_word(locations, 0);
    put_word(locations, 0);
}

static void write_unit_die(Writer *writer, GArray *parts)
{
    const SourceUnit *source = writer->source;
    begin_die(writer, source ? DIE_UNIT : DIE_UNIT_WITHOUT_LINES);
    put_half(writer->info, DW_LANG_Mips_Assembler);
    put_word(writer->info, 0);
    put_ranges(writer, (const void *)parts->data, parts->len);
    put_string(writer->info, source ? "armlet" : "GNU C 4.9, as played by armlet");
    const char *name = source ? unit_string(source, DW_AT_name) : NULL;
    put_string(writer->info, name ? name : "<assembly>");
    if (!source)
        return;
    const char *directory = unit_string(source, DW_AT_comp_dir);
    put_string(writer->info, directory ? directory : "");
    Dwarf_Die die = source->die;
    Dwarf_Attribute attribute;
    Dwarf_Word line_table = 0;
    dwarf_formudata(dwarf_attr(&die, DW_AT_stmt_list, &attribute), &line_table);
    put_word(writer->info, line_table);
}

void unit_write(Image *image, ElfCopy *copy, guint abbreviations, const UnitContents *contents)
{
    enum { DWARF_VERSION = 4, ADDRESS_SIZE = 4 };
    Writer writer = {.image = image,
                     .source = contents->source,
                     .outsider = contents->outsider,
                     .info = elf_copy_section(copy, ".debug_info"),
                     .ranges = elf_copy_section(copy, ".debug_ranges")};
    writer.start = begin_record(writer.info);
    put_half(writer.info, DWARF_VERSION);
    put_word(writer.info, abbreviations);
    put_byte(writer.info, ADDRESS_SIZE);

    write_unit_die(&writer, contents->parts);
    write_routines(&writer, contents->parts);
    for (guint i = 0; i < contents->labels->len; i++)
        write_variable(&writer, contents->labels->pdata[i]);
    for (guint i = 0; i < contents->constants->len; i++)
        write_constant(&writer, contents->constants->pdata[i]);
    if (!contents->source)
        forbid_prologue_skipping(&writer, copy);
    put_byte(writer.info, DIE_END);
    end_record(writer.info, writer.start);
}

#include "cli/toolchain/object.h"

#include "cli/toolchain/assemble.h"
#include "cli/toolchain/markers.h"
#include "loader/note.h"
#include "sim/search.h"

static int compare_places(const void *first, const void *second)
{
    const Elf32_Sym *a = first, *b = second;
    if (a->st_shndx != b->st_shndx)
        return a->st_shndx - b->st_shndx;
    return (a->st_value > b->st_value) - (a->st_value < b->st_value);
}

static Contents contents_from(const Object *object, const Elf32_Sym *mapping)
{
    return elf_edit_name(object->edit, mapping)[1];
}

static void read_mapping(Object *object)
{
    object->mapping = g_array_new(FALSE, FALSE, sizeof(Elf32_Sym));
    for (unsigned i = 0; i < object->edit->symbols->len; i++) {
        const Elf32_Sym *symbol = elf_edit_symbol(object->edit, i);
        const char *name = elf_edit_name(object->edit, symbol);
        if (name[0] == '$' && name[1] && strchr("atd", name[1]) && (!name[2] || name[2] == '.') &&
            elf_edit_section(object->edit, symbol->st_shndx))
            g_array_append_val(object->mapping, *symbol);
    }
    g_array_sort(object->mapping, compare_places);
}

static bool has_instructions(const Object *object, size_t section)
{
    for (unsigned i = 0; i < object->mapping->len; i++) {
        const Elf32_Sym *mapping = &g_array_index(object->mapping, Elf32_Sym, i);
        if (mapping->st_shndx == section && contents_from(object, mapping) != CONTENTS_DATA)
            return true;
    }
    return false;
}

/* `.section .mydata` with no "a" flag makes a section that is never loaded, which no one means. */
static void load_flagless_sections(Object *object)
{
    for (size_t i = 1; i < object->edit->section_count; i++) {
        Elf32_Shdr *section = elf_edit_section(object->edit, i);
        const char *name = elf_edit_section_name(object->edit, i);
        if (section->sh_type == SHT_PROGBITS &&
            !(section->sh_flags & ~(SHF_WRITE | SHF_EXECINSTR)) && section->sh_size &&
            !strstr(name, "debug") && !g_str_has_prefix(name, ".comment") &&
            !g_str_has_prefix(name, ".stab") && !g_str_has_prefix(name, ".GCC"))
            section->sh_flags |=
                SHF_ALLOC | (has_instructions(object, i) ? SHF_EXECINSTR : SHF_WRITE);
    }
}

static void read_sections(Object *object, Maker maker)
{
    bool names_a_compiler = false;
    for (size_t i = 1; i < object->edit->section_count; i++) {
        if (elf_edit_section(object->edit, i)->sh_type == SHT_ARM_ATTRIBUTES)
            object->attributes = attributes_parse(elf_edit_contents(object->edit, i));
        names_a_compiler |= strcmp(elf_edit_section_name(object->edit, i), ".comment") == 0;
    }
    object->assembled_here = maker == MADE_BY_ASSEMBLER;
    object->hand_written = object->assembled_here || (maker == MADE_ELSEWHERE && !names_a_compiler);
    object->for_linux = maker != MADE_BY_COMPILER && !object->attributes.small_enums;
    if (object->hand_written)
        load_flagless_sections(object);
}

Object *object_open(Job *job, const char *name, const char *path, Maker maker)
{
    ElfEdit *edit = elf_edit_open(path, ET_REL);
    g_autoptr(ElfEdit) linked = edit ? NULL : elf_edit_open(path, ET_EXEC);
    if (linked) {
        job_report(job, SEVERITY_ERROR, (FileLine){name, 0},
                   "rename it, to end in .elf for example, and give it to armlet by itself",
                   "this is a whole program, though its name is that of an object file");
        return NULL;
    }
    if (!edit) {
        job_report(job, SEVERITY_ERROR, (FileLine){name, 0},
                   maker == MADE_ELSEWHERE
                       ? "give armlet its source, or make it again with arm-none-eabi-gcc -c"
                       : "check the flags that were passed to the tools",
                   "this is not a sound object file for 32-bit little-endian ARM");
        return NULL;
    }
    Object *object = g_new(Object, 1);
    *object = (Object){.name = name, .path = g_strdup(path), .edit = edit};
    read_mapping(object);
    read_sections(object, maker);
    return object;
}

void object_free(Object *object)
{
    elf_edit_close(object->edit);
    g_array_unref(object->mapping);
    g_free(object->path);
    g_free(object);
}

static bool is_at_or_before(const void *mapping, const void *symbol)
{
    return compare_places(mapping, symbol) <= 0;
}

Contents object_contents_at(const Object *object, const Elf32_Sym *symbol)
{
    const Elf32_Sym *mapping = (const Elf32_Sym *)object->mapping->data;
    size_t before =
        count_before(symbol, mapping, object->mapping->len, sizeof *mapping, is_at_or_before);
    if (before == 0 || mapping[before - 1].st_shndx != symbol->st_shndx)
        return CONTENTS_DATA;
    return contents_from(object, &mapping[before - 1]);
}

bool object_is_code_section(const Object *object, size_t index)
{
    const Elf32_Shdr *section = elf_edit_section(object->edit, index);
    return section && (section->sh_flags & SHF_EXECINSTR) && section->sh_type == SHT_PROGBITS;
}

const Elf32_Sym *object_find(const Object *object, const char *name)
{
    for (unsigned i = 0; i < object->edit->symbols->len; i++) {
        const Elf32_Sym *symbol = elf_edit_symbol(object->edit, i);
        if (elf_edit_section(object->edit, symbol->st_shndx) &&
            ELF32_ST_TYPE(symbol->st_info) != STT_SECTION &&
            strcmp(elf_edit_name(object->edit, symbol), name) == 0)
            return symbol;
    }
    return NULL;
}

const Elf32_Sym *object_first_instruction(const Object *object)
{
    const Elf32_Sym *elsewhere = NULL;
    for (unsigned i = 0; i < object->mapping->len; i++) {
        const Elf32_Sym *mapping = &g_array_index(object->mapping, Elf32_Sym, i);
        if (contents_from(object, mapping) == CONTENTS_DATA)
            continue;
        if (object_is_code_section(object, mapping->st_shndx))
            return mapping;
        elsewhere = elsewhere ? elsewhere : mapping;
    }
    return elsewhere;
}

void object_add_marker(Object *object, const char *name, Elf32_Sym like)
{
    like.st_name = elf_edit_add_name(object->edit, name);
    like.st_info = ELF32_ST_INFO(STB_GLOBAL, ELF32_ST_TYPE(like.st_info));
    like.st_other = STV_DEFAULT;
    g_array_append_val(object->edit->symbols, like);
}

static bool instructions_are_aligned(const Object *object)
{
    for (unsigned i = 0; i < object->mapping->len; i++) {
        const Elf32_Sym *mapping = &g_array_index(object->mapping, Elf32_Sym, i);
        Contents contents = contents_from(object, mapping);
        if (contents != CONTENTS_DATA && object_is_code_section(object, mapping->st_shndx) &&
            mapping->st_value % (contents == CONTENTS_ARM ? 4 : 2))
            return false;
    }
    return true;
}

static void finish_section(Object *object, size_t index, unsigned number)
{
    Elf32_Shdr *section = elf_edit_section(object->edit, index);
    bool code = object_is_code_section(object, index);
    /* Or a string at the end of one file would misalign a .word at the start of the next. */
    if (object->hand_written)
        section->sh_addralign = MAX(section->sh_addralign, code ? 4 : 8);
    section->sh_flags &= ~(SHF_MERGE | SHF_STRINGS); /* merging would scatter it */

    NoteRangeKind kind = object->hand_written ? (code ? NOTE_HAND_CODE : NOTE_HAND_DATA)
                                              : (code ? NOTE_COMPILED_CODE : NOTE_COMPILED_DATA);
    g_autofree char *name = g_strdup_printf(MARKER_RANGE "%d_%u_%zu", kind, number, index);
    object_add_marker(object, name, (Elf32_Sym){.st_shndx = index, .st_size = section->sh_size});
    if (kind == NOTE_HAND_CODE) {
        static const uint8_t undefined[PADDING_BYTES] = {0xfe, 0xde, 0xff, 0xe7}; /* in both sets */
        elf_edit_append(object->edit, index, undefined, sizeof undefined);
    }
}

/* Attributes would clash with the library's over a Cortex-M's .cpu line, or Linux's size of enum.
 * A link to further debug information would have libdw open any file that a source names. */
static bool is_unwanted(const Object *object, size_t index)
{
    return elf_edit_section(object->edit, index)->sh_type == SHT_ARM_ATTRIBUTES ||
           g_str_has_suffix(elf_edit_section_name(object->edit, index), "debugaltlink");
}

bool object_finish(Job *job, Object *object, unsigned number)
{
    if (object->assembled_here && !instructions_are_aligned(object))
        return assemble_report_misaligned(job, object->name);

    for (size_t i = 1; i < object->edit->section_count; i++) {
        Elf32_Shdr *section = elf_edit_section(object->edit, i);
        if (is_unwanted(object, i)) {
            section->sh_type = SHT_PROGBITS;
            section->sh_flags = SHF_EXCLUDE;
        } else if ((section->sh_flags & SHF_ALLOC) && section->sh_size &&
                   (section->sh_type == SHT_PROGBITS || section->sh_type == SHT_NOBITS) &&
                   object->edit->symbol_table) {
            finish_section(object, i, number);
        }
    }
    return elf_edit_save(job, object->edit, object->name);
}

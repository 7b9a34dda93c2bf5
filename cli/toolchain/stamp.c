#include "cli/toolchain/stamp.h"

#include "cli/toolchain/markers.h"
#include "cli/toolchain/object.h"
#include "loader/note.h"

typedef struct Stamp {
    NoteHeader header;
    bool entry_found;
    GArray *ranges;
} Stamp;

static void add_range(Stamp *stamp, uint32_t start, uint32_t size, NoteRangeKind kind)
{
    NoteRange range = {start, start + size, kind};
    if (range.end > range.start)
        g_array_append_val(stamp->ranges, range);
    if (kind == NOTE_HAND_CODE)
        add_range(stamp, range.end, PADDING_BYTES, NOTE_PADDING);
}

/* Returns whether the symbol is to stay in the program. */
static bool take_symbol(Stamp *stamp, const ElfEdit *edit, const Names *names, Elf32_Sym *symbol)
{
    const Object *owner = g_hash_table_lookup(names->common, elf_edit_name(edit, symbol));
    if (owner && ELF32_ST_BIND(symbol->st_info) != STB_LOCAL)
        add_range(stamp, symbol->st_value, symbol->st_size,
                  owner->hand_written ? NOTE_HAND_DATA : NOTE_COMPILED_DATA);
    if (g_str_has_prefix(elf_edit_name(edit, symbol), MARKER_OWN))
        symbol->st_name += strlen(MARKER_OWN);
    const char *name = elf_edit_name(edit, symbol);
    bool placed = elf_edit_section(edit, symbol->st_shndx);
    if (placed && strcmp(name, MARKER_ENTRY) == 0) {
        stamp->header.user_entry = symbol->st_value;
        stamp->entry_found = true;
    } else if (placed && g_str_has_prefix(name, MARKER_RANGE)) {
        int kind = g_ascii_digit_value(name[strlen(MARKER_RANGE)]);
        if (kind >= 0 && kind < NOTE_PADDING)
            add_range(stamp, symbol->st_value, symbol->st_size, kind);
    }
    return !g_str_has_prefix(name, MARKER_PREFIX);
}

static void take_symbols(Stamp *stamp, ElfEdit *edit, const Names *names)
{
    unsigned kept = 0, locals = 0;
    for (unsigned i = 0; i < edit->symbols->len; i++) {
        Elf32_Sym symbol = *elf_edit_symbol(edit, i);
        if (!take_symbol(stamp, edit, names, &symbol))
            continue;
        *elf_edit_symbol(edit, kept++) = symbol;
        if (ELF32_ST_BIND(symbol.st_info) == STB_LOCAL)
            locals = kept;
    }
    g_array_set_size(edit->symbols, kept);
    if (edit->symbol_table)
        elf_edit_section(edit, edit->symbol_table)->sh_info = locals;
}

static int compare_ranges(const void *first, const void *second)
{
    const NoteRange *a = first, *b = second;
    return (a->start > b->start) - (a->start < b->start);
}

static GByteArray *note_of(Stamp *stamp)
{
    struct {
        Elf32_Nhdr note;
        char owner[(sizeof NOTE_OWNER + 3) / 4 * 4];
        NoteHeader header;
    } start = {
        {sizeof NOTE_OWNER, sizeof(NoteHeader), NOTE_TYPE_PROGRAM}, NOTE_OWNER, stamp->header};

    GByteArray *bytes = g_byte_array_new();
    g_array_sort(stamp->ranges, compare_ranges);
    uint32_t reached = 0;
    for (unsigned i = 0; i < stamp->ranges->len; i++) {
        const NoteRange *range = &g_array_index(stamp->ranges, NoteRange, i);
        if (range->start < reached) /* an overlay, or a .comm that some section defines */
            continue;
        g_byte_array_append(bytes, (const uint8_t *)range, sizeof *range);
        reached = range->end;
    }
    start.note.n_descsz += bytes->len;
    return g_byte_array_prepend(bytes, (const uint8_t *)&start, sizeof start);
}

bool stamp_program(Job *job, const GPtrArray *objects, const Names *names, const char *program)
{
    g_autoptr(ElfEdit) edit = elf_edit_open(program, ET_EXEC);
    g_autoptr(GArray) ranges = g_array_new(FALSE, FALSE, sizeof(NoteRange));
    Stamp stamp = {.ranges = ranges};
    if (edit)
        take_symbols(&stamp, edit, names);
    if (!stamp.entry_found)
        return job_report(job, SEVERITY_ERROR, (FileLine){0},
                          "check the linker script, and the flags that were passed to the linker",
                          "the linker did not make an ARM executable that holds the entry");

    for (unsigned i = 0; i < objects->len; i++) {
        const Object *object = objects->pdata[i];
        if (!object->hand_written && object->attributes.unaligned_access)
            stamp.header.flags |= NOTE_UNALIGNED;
        if (object->attributes.profile == PROFILE_M)
            stamp.header.flags |= NOTE_CORTEX_M;
    }
    g_autoptr(GByteArray) note = note_of(&stamp);
    elf_edit_add_section(edit, NOTE_SECTION, SHT_NOTE, note->data, note->len);
    return elf_edit_save(job, edit, job->request->files[0]);
}

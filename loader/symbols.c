/* The index of the program's symbols, which is built when a message or a debugger first asks. */
#include "loader/declarations.h"
#include "loader/library.h"
#include "loader/routines.h"
#include "loader/words.h"

#include <string.h>

typedef struct Mapping {
    uint32_t address;
    char kind;
    bool assembly;
} Mapping;

struct SymbolIndex {
    GArray *symbols;      /* of Symbol; of several at one address, the best name comes last */
    GHashTable *named;    /* of the best Symbol for each name */
    GArray *constants;    /* see image_constants */
    GArray *mappings;     /* of Mapping */
    GArray *file_code;    /* of uint32_t; see code_of_file */
    GArray *functions;    /* of Extent: the typed ones that have a size */
    GArray *parts;        /* see image_routine_parts */
    GHashTable *routines; /* of Symbol, by entry */
};

/* The linker's markers, such as __bss_start, fall on the user's addresses but are not the user's.
 */
static bool is_marker(const Symbol *symbol)
{
    return g_str_has_prefix(symbol->name, "__armlet") ||
           (symbol->global && !symbol->typed && symbol->size == 0 && symbol->name[0] == '_' &&
            (symbol->name[1] == '_' || !symbol->code));
}

static bool is_users(Image *image, const Symbol *symbol)
{
    if (is_marker(symbol))
        return false;
    const NoteRange *range = extent_at(image->owned, symbol->address);
    if (range || image->runtime == RUNTIME_ARMLET || image->owned->len == 0)
        return range;
    /* Only the note says who owns data. Without it, go by the object file or else the source. */
    return symbol->global ? !symbol->code && declaration_of(image, symbol)
                          : code_of_file(image, symbol->file) != UINT32_MAX;
}

static void read_symbol_table(Image *image, SymbolIndex *index)
{
    const SymbolTable *table = &image->file.symbols;
    const uint32_t none = UINT32_MAX;
    bool assembly = false;
    g_array_append_val(index->file_code, none);
    for (size_t i = 0; i < table->count; i++) {
        const Elf32_Sym *entry = &table->entries[i];
        const char *name = symbol_table_name(table, entry);
        if (ELF32_ST_TYPE(entry->st_info) == STT_FILE) {
            g_array_append_val(index->file_code, none);
            /* Compilers name their source. For assembly the linker usually names the object. */
            assembly = is_assembly_file(name) || g_str_has_suffix(name, ".o");
        }
        if (entry->st_shndx == SHN_ABS && entry->st_info == ELF32_ST_INFO(STB_LOCAL, STT_NOTYPE)) {
            Symbol constant = {entry->st_value, .name = name, .file = index->file_code->len - 1};
            g_array_append_val(index->constants, constant);
        }
        uint32_t address = elf_symbol_address(&image->file, entry);
        const Section *section = image_section_at(image, address);
        /* A label may stand just past the end of its section. */
        if (!section || section->index != entry->st_shndx)
            section = image_section_at(image, address - 1);
        if (!elf_symbol_is_address(entry) || !*name || !section ||
            section->index != entry->st_shndx)
            continue;

        bool global = i >= table->first_global;
        unsigned file = global ? 0 : index->file_code->len - 1;
        Mapping mapping = {address, mapping_symbol_kind(name), assembly};
        if (file && mapping.kind && mapping.kind != 'd' && extent_at(image->owned, address))
            g_array_index(index->file_code, uint32_t, file) = address;
        Symbol symbol = {.address = address,
                         .size = entry->st_size,
                         .name = name,
                         .section = section->name,
                         .code = section->permissions & PERMIT_EXECUTE &&
                                 ELF32_ST_TYPE(entry->st_info) != STT_OBJECT,
                         .thumb = elf_symbol_is_function(entry) && entry->st_value & 1,
                         .global = global,
                         .typed = elf_symbol_is_function(entry),
                         .file = file};
        if (mapping.kind)
            g_array_append_val(index->mappings, mapping);
        else
            g_array_append_val(index->symbols, symbol);
    }
    sort_by_address(index->mappings);
}

static void add_imports(Image *image, SymbolIndex *index)
{
    g_autoptr(GArray) imports = library_imports(&image->file);
    FOR_EACH (Import, import, imports) {
        Symbol symbol = {import->start, import->end - import->start,
                         import->name,  ".plt",
                         .code = true,  .typed = true};
        g_array_append_val(index->symbols, symbol);
    }
}

static void classify(Image *image, const SymbolIndex *index, Symbol *symbol)
{
    const Mapping *mapping = last_up_to(index->mappings, symbol->address);
    if (symbol->code && !symbol->typed && mapping) {
        symbol->code =
            mapping->kind != 'd' || code_kind(&image->code, symbol->address) == CODE_HAND;
        symbol->thumb = mapping->kind == 't';
    }
    symbol->users = is_users(image, symbol);
}

/* How good a name is, beside others for the same address or other symbols of the same name. */
static int merit(const Symbol *symbol)
{
    bool public = symbol->name[0] != '_' || g_str_has_prefix(symbol->name, "__aeabi_");
    return symbol->users << 5 | !is_marker(symbol) << 4 | symbol->typed << 3 |
           (symbol->size != 0) << 2 | public << 1 | symbol->global;
}

static int compare_symbols(const void *a, const void *b)
{
    const Symbol *left = a, *right = b;
    if (left->address != right->address)
        return left->address < right->address ? -1 : 1;
    /* Of equals, the first in the file ends up last. */
    return merit(left) != merit(right) ? merit(left) - merit(right)
                                       : (left->name < right->name) - (left->name > right->name);
}

/* Where a symbol with no size of its own must end, at the latest. */
static uint32_t boundary_after(const Image *image, const Symbol *symbol)
{
    const Section *section = image_section_at(image, symbol->address);
    if (!section || section->name != symbol->section)
        return symbol->address;
    uint32_t end = section->address + section->size;
    const NoteRange *range = extent_at(image->owned, symbol->address);
    guint next = count_up_to(image->owned, symbol->address);
    if (range)
        return MIN(end, range->end);
    return next < image->owned->len ? MIN(end, g_array_index(image->owned, NoteRange, next).start)
                                    : end;
}

static void measure(const Image *image, SymbolIndex *index)
{
    uint32_t here = UINT32_MAX, next = UINT32_MAX;
    for (guint i = index->symbols->len; i-- > 0;) {
        Symbol *symbol = &g_array_index(index->symbols, Symbol, i);
        if (symbol->address != here) {
            next = here;
            here = symbol->address;
        }
        Extent function = {here, here + symbol->size};
        if (symbol->typed)
            g_array_append_val(index->functions, function);
        if (symbol->size == 0)
            symbol->size = MIN(next, boundary_after(image, symbol)) - here;
    }
    make_disjoint(index->functions);
}

static SymbolIndex *symbol_index(Image *image)
{
    if (image->symbols)
        return image->symbols;
    SymbolIndex *index = image->symbols = g_new(SymbolIndex, 1);
    *index = (SymbolIndex){.symbols = ARRAY_OF(Symbol),
                           .constants = ARRAY_OF(Symbol),
                           .mappings = ARRAY_OF(Mapping),
                           .file_code = ARRAY_OF(uint32_t),
                           .functions = ARRAY_OF(Extent)};
    read_symbol_table(image, index);
    add_imports(image, index);
    FOR_EACH (Symbol, symbol, index->symbols)
        classify(image, index, symbol);
    g_array_sort(index->symbols, compare_symbols);
    measure(image, index);
    return index;
}

void symbol_index_free(SymbolIndex *index)
{
    g_array_unref(index->symbols);
    g_array_unref(index->constants);
    g_array_unref(index->mappings);
    g_array_unref(index->file_code);
    g_array_unref(index->functions);
    g_clear_pointer(&index->parts, g_array_unref);
    g_clear_pointer(&index->named, g_hash_table_unref);
    g_clear_pointer(&index->routines, g_hash_table_unref);
    g_free(index);
}

GArray *image_constants(Image *image)
{
    return symbol_index(image)->constants;
}

uint32_t code_of_file(Image *image, unsigned file)
{
    return g_array_index(symbol_index(image)->file_code, uint32_t, file);
}

bool code_is_from_assembly(Image *image, uint32_t address)
{
    const Mapping *mapping = last_up_to(symbol_index(image)->mappings, address);
    return mapping && mapping->assembly;
}

bool code_is_thumb(Image *image, uint32_t address)
{
    const Mapping *mapping = last_up_to(symbol_index(image)->mappings, address);
    return mapping && mapping->kind == 't';
}

const Symbol *image_symbols(Image *image, size_t *count)
{
    GArray *symbols = symbol_index(image)->symbols;
    *count = symbols->len;
    return (const void *)symbols->data;
}

const Symbol *symbol_named(Image *image, const char *name)
{
    SymbolIndex *index = symbol_index(image);
    if (!index->named) {
        index->named = g_hash_table_new(g_str_hash, g_str_equal);
        FOR_EACH (Symbol, symbol, index->symbols) {
            const Symbol *rival = g_hash_table_lookup(index->named, symbol->name);
            if (!rival || symbol->users * 2 + symbol->global > rival->users * 2 + rival->global)
                g_hash_table_insert(index->named, (char *)symbol->name, symbol);
        }
    }
    return g_hash_table_lookup(index->named, name);
}

const Symbol *symbol_at(Image *image, uint32_t address)
{
    const Symbol *symbol = last_up_to(symbol_index(image)->symbols, address);
    return symbol && address - symbol->address < symbol->size ? symbol : NULL;
}

/* The code between `start` and `end` that no typed function covers. */
static void add_untyped_spans(const SymbolIndex *index, uint32_t start, uint32_t end, GArray *spans)
{
    for (guint next = count_up_to(index->functions, start); start < end; next++) {
        const Extent *before = next ? &g_array_index(index->functions, Extent, next - 1) : NULL;
        uint32_t after = next < index->functions->len
                             ? g_array_index(index->functions, Extent, next).start
                             : end;
        Span span = {.start = before ? MAX(start, before->end) : start, .end = MIN(end, after)};
        const Symbol *label =
            span.start < span.end ? last_up_to(index->symbols, span.end - 1) : NULL;
        if (label && label->address >= span.start)
            g_array_append_val(spans, span);
        start = span.end;
    }
}

/* Assembly that came without debug information is not the user's for the checks, but its routines
 * still need names. */
static GArray *infer_unowned_routines(const Image *image, const SymbolIndex *index)
{
    GArray *spans = ARRAY_OF(Span);
    guint next = 0;
    FOR_EACH (Section, section, image->file.sections) {
        uint32_t start = section->address, end = start + section->size;
        if (!(section->permissions & PERMIT_EXECUTE) ||
            !elf_file_bytes_at(&image->file, start, section->size))
            continue;
        for (; next < image->owned->len; next++) {
            const NoteRange *owned = &g_array_index(image->owned, NoteRange, next);
            if (owned->start >= end)
                break;
            add_untyped_spans(index, start, owned->start, spans);
            start = MAX(start, owned->end);
        }
        add_untyped_spans(index, start, end, spans);
    }
    make_disjoint(spans);
    g_autoptr(Scan) scan = scan_code(image, spans);
    return routines_infer(scan);
}

GArray *image_routine_parts(Image *image)
{
    SymbolIndex *index = symbol_index(image);
    if (!index->parts) {
        index->parts = infer_unowned_routines(image, index);
        if (image->hand_parts)
            g_array_append_vals(index->parts, image->hand_parts->data, image->hand_parts->len);
        make_disjoint(index->parts);
    }
    return index->parts;
}

static Symbol *describe_routine(Image *image, const SymbolIndex *index, const RoutinePart *first)
{
    const Symbol *label = last_up_to(index->symbols, first->start);
    const Section *section = image_section_at(image, first->start);
    Symbol *routine = g_new(Symbol, 1);
    if (label && label->address == first->start && !is_marker(label)) {
        *routine = *label;
    } else {
        g_autofree char *name = first->start == (image->user_entry & ~1u)
                                    ? g_strdup("_start")
                                    : g_strdup_printf("routine_%x", first->start);
        *routine = (Symbol){.address = first->start,
                            .name = image_keep(image, name),
                            .section = section ? section->name : "",
                            .code = true,
                            .thumb = code_is_thumb(image, first->start),
                            .users = extent_at(image->owned, first->start)};
    }
    routine->size = first->end - first->start;
    return routine;
}

const Symbol *symbol_routine_at(Image *image, uint32_t address)
{
    address &= ~1u;
    SymbolIndex *index = symbol_index(image);
    GArray *parts = image_routine_parts(image);
    const RoutinePart *part = extent_at(parts, address);
    const RoutinePart *first = part ? extent_at(parts, part->entry) : NULL;
    if (!first) {
        const Extent *function = extent_at(index->functions, address);
        return function ? last_up_to(index->symbols, function->start) : NULL;
    }
    if (!index->routines)
        index->routines = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    Symbol *routine = g_hash_table_lookup(index->routines, first);
    if (!routine) {
        routine = describe_routine(image, index, first);
        g_hash_table_insert(index->routines, (void *)first, routine);
    }
    return routine;
}

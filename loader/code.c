/* Builds the code map: who wrote each part of the program, and the routines that checks ask about.
 * A program with no hand-written code needs almost none of it. */
#include "loader/library.h"
#include "loader/routines.h"

static void add_range(Image *image, uint32_t start, uint32_t end, CodeKind kind)
{
    GArray *ranges = image->code_ranges;
    CodeRange *last = ranges->len ? &g_array_index(ranges, CodeRange, ranges->len - 1) : NULL;
    CodeRange range = {start, end, kind, image->traits->len};
    if (last && last->end == start && last->kind == kind)
        last->end = end;
    else
        g_array_append_val(ranges, range);
}

/* `opening` holds the marks of the latest mapping symbol. */
static uint8_t traits_of(Marks marks, Marks opening)
{
    const Marks led_to =
        MARK_LABEL | MARK_ENTRY | MARK_CALLED | MARK_JUMPED | MARK_TAKEN | MARK_LINKED;
    unsigned state = opening & MARK_OPENS_THUMB ? TRAIT_THUMB
                     : opening & MARK_OPENS_ARM ? TRAIT_ARM
                     : opening                  ? TRAIT_DATA
                                                : 0;
    return state | (marks & led_to ? TRAIT_LABEL : 0) |
           (marks & MARK_SECOND_HALF ? TRAIT_SECOND_HALF : 0);
}

static void add_hand_ranges(Image *image, const Span *span)
{
    Marks opening = 0;
    for (uint32_t at = span->start; at < span->end; at = (at | 1) + 1) {
        Marks marks = *span_marks(span, at);
        bool code = marks & MARK_CODE;
        if (marks & (MARK_OPENS_ARM | MARK_OPENS_THUMB | MARK_OPENS_DATA))
            opening = marks;
        add_range(image, at, MIN(at | 1, span->end - 1) + 1, code ? CODE_HAND : CODE_DATA);
        uint8_t traits = traits_of(marks, opening);
        g_array_append_val(image->traits, traits);
        if (at >= UINT32_MAX - 1)
            break;
    }
}

static bool is_reached(const Scan *scan, uint32_t start, uint32_t end)
{
    const uint32_t *address = last_up_to(scan->outside, end - 1);
    return address && *address >= start;
}

static void add_library_routine(Image *image, uint32_t start, uint32_t end, const char *name)
{
    Routine routine = {.start = start, .end = end};
    if (!extent_at(image->owned, start) && library_describe(image, name, &routine))
        g_array_append_val(image->routines, routine);
}

/* Only those that the hand-written code refers to. */
static void add_library_routines(Image *image, const Scan *scan)
{
    const SymbolTable *table = &image->file.symbols;
    for (size_t i = 0; i < table->count; i++) {
        const Elf32_Sym *entry = &table->entries[i];
        uint32_t start = elf_symbol_address(&image->file, entry);
        if (elf_symbol_is_function(entry) && elf_symbol_is_address(entry) &&
            is_reached(scan, start, start + 1))
            add_library_routine(image, start, start + MAX(entry->st_size, 2),
                                symbol_table_name(table, entry));
    }
    if (!image->interpreter.elf)
        return;
    g_autoptr(GArray) imports = library_imports(&image->file);
    FOR_EACH (Import, import, imports)
        if (is_reached(scan, import->start, import->end))
            add_library_routine(image, import->start, import->end, import->name);
}

static Scan *scan_users_code(const Image *image)
{
    g_autoptr(GArray) spans = ARRAY_OF(Span);
    bool any_by_hand = false;
    FOR_EACH (NoteRange, range, image->owned) {
        Span span = {range->start, range->end, .compiled = range->kind == NOTE_COMPILED_CODE};
        if (range->kind == NOTE_HAND_CODE || span.compiled)
            g_array_append_val(spans, span);
        any_by_hand |= range->kind == NOTE_HAND_CODE;
    }
    return any_by_hand ? scan_code(image, g_steal_pointer(&spans)) : NULL;
}

static void publish(Image *image)
{
    image->code = (CodeMap){(const void *)image->code_ranges->data, image->code_ranges->len,
                            (const void *)image->routines->data, image->routines->len,
                            (const void *)image->traits->data};
}

void code_map_build(Image *image)
{
    g_autoptr(Scan) scan = scan_users_code(image);
    FOR_EACH (NoteRange, range, image->owned) {
        if (range->kind == NOTE_HAND_CODE)
            add_hand_ranges(image, extent_at(scan->spans, range->start));
        else if (range->kind == NOTE_COMPILED_CODE || range->kind == NOTE_PADDING)
            add_range(image, range->start, range->end,
                      range->kind == NOTE_PADDING ? CODE_DATA : CODE_COMPILED);
    }

    Routine exit = {image->exit.start, image->exit.end, .role = ROLE_EXIT};
    if (!scan || !extent_at(image->owned, exit.start))
        g_array_append_val(image->routines, exit);
    if (scan) {
        image->hand_parts = routines_infer(scan);
        FOR_EACH (RoutinePart, part, image->hand_parts) {
            Routine routine = {.start = part->start, .end = part->end};
            g_array_append_val(image->routines, routine);
        }
        add_library_routines(image, scan);
    }
    make_disjoint(image->routines);
    publish(image);
}

static bool waive_parts(Image *image, uint32_t entry, Check check)
{
    bool found = false;
    FOR_EACH (RoutinePart, part, image->hand_parts) {
        Routine *routine = part->entry == entry ? extent_at(image->routines, part->start) : NULL;
        if (routine)
            routine->waived |= 1u << check;
        found |= routine != NULL;
    }
    return found;
}

bool image_waive(Image *image, const char *routine, Check check)
{
    size_t count;
    const Symbol *symbols = image_symbols(image, &count);
    bool found = false;
    for (size_t i = 0; i < count; i++) {
        const Symbol *symbol = &symbols[i];
        if (!symbol->code || !g_str_equal(symbol->name, routine))
            continue;
        if (image->hand_parts && waive_parts(image, symbol->address, check)) {
            found = true;
        } else if (symbol->typed) {
            Routine compiled = {symbol->address, symbol->address + symbol->size,
                                .role = ROLE_PLAIN};
            g_array_append_val(image->routines, compiled);
            make_disjoint(image->routines);
            Routine *covering = extent_at(image->routines, symbol->address);
            if (covering)
                covering->waived |= 1u << check;
            found = true;
        }
    }
    publish(image);
    return found;
}

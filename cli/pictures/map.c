#include "cli/explain/names.h"
#include "cli/pictures/pictures.h"
#include "loader/listing.h"

static Phrase name_of_permissions(unsigned permissions)
{
    return phrase("%c%c%c", permissions & PERMIT_READ ? 'r' : '-',
                  permissions & PERMIT_WRITE ? 'w' : '-', permissions & PERMIT_EXECUTE ? 'x' : '-');
}

/* The address space. */

typedef struct Area {
    uint32_t start, last;
    unsigned permissions;
    const char *name;
    Phrase remark;
} Area;

static void add_area(GArray *areas, Area area)
{
    g_array_append_val(areas, area);
}

static void add_heap_and_stack(GArray *areas, const Session *session)
{
    const Layout *layout = &session->layout;
    const Memory *memory = &session->machine->memory;
    uint64_t taken = 0;
    for (const Region *r = memory->regions; r < memory->regions + memory->region_count; r++)
        if (r->start >= layout->heap_start && r->last < layout->heap_end)
            taken += r->last - r->start + 1;
    uint32_t heap_size = layout->heap_end - layout->heap_start;
    if (heap_size)
        add_area(areas, (Area){layout->heap_start, layout->heap_end - 1, PERMIT_READ | PERMIT_WRITE,
                               "heap",
                               taken == heap_size || !taken
                                   ? phrase("grows up")
                                   : phrase("grows up; %s taken", name_of_size(taken).text)});

    uint32_t sp = session->machine->cpu.r[REG_SP];
    bool inside = sp >= layout->stack_start && sp <= layout->stack_end;
    add_area(areas,
             (Area){layout->stack_start, layout->stack_end - 1, PERMIT_READ | PERMIT_WRITE, "stack",
                    inside
                        ? phrase("grows down; %s in use", name_of_size(layout->stack_end - sp).text)
                        : phrase("grows down")});
}

static bool holds_a_section(const Region *region, const Section *sections, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (sections[i].address - region->start <= region->last - region->start ||
            region->start - sections[i].address < sections[i].size)
            return true;
    return false;
}

static void add_image_and_mappings(GArray *areas, const Session *session)
{
    size_t count;
    const Section *sections = image_sections(session->image, &count);
    for (size_t i = 0; i < count; i++) {
        const Section *s = &sections[i];
        if (s->size)
            add_area(areas,
                     (Area){s->address, s->address + s->size - 1, s->permissions, s->name, {""}});
    }
    const Memory *memory = &session->machine->memory;
    for (const Region *r = memory->regions; r < memory->regions + memory->region_count; r++) {
        bool in_heap = r->start >= session->layout.heap_start && r->last < session->layout.heap_end;
        if (r->kind == REGION_STACK || (in_heap && r->kind == REGION_HEAP) ||
            holds_a_section(r, sections, count))
            continue;
        const char *name = r->kind == REGION_IMAGE    ? "program"
                           : r->kind == REGION_SYSTEM ? "system"
                                                      : "mapped";
        add_area(areas, (Area){r->start, r->last, r->permissions, name, {""}});
    }
}

static int highest_first(const void *a, const void *b)
{
    const Area *x = a, *y = b;
    return (x->start < y->start) - (x->start > y->start);
}

static void add_pointer(Text *out, const Area *area, const Cpu *cpu, unsigned reg)
{
    if (cpu->r[reg] >= area->start && cpu->r[reg] <= area->last)
        text_add_styled(out, STYLE_YELLOW, "  <- %s", name_of_register(reg).text);
}

char *picture_map(const Session *session, bool colour)
{
    enum { WIDE_GAP = 0x10000 };
    g_autoptr(GArray) areas = g_array_new(FALSE, FALSE, sizeof(Area));
    add_heap_and_stack(areas, session);
    add_image_and_mappings(areas, session);
    g_array_sort(areas, highest_first);

    Text out = {g_string_new(NULL), colour};
    text_add_styled(&out, STYLE_BOLD, "%-10s   %-10s %16s  %-6s %s\n", "first", "last", "size",
                    "access", "area");
    for (guint i = 0; i < areas->len; i++) {
        const Area *area = &g_array_index(areas, Area, i);
        if (i && (int64_t)area[-1].start - area->last > WIDE_GAP)
            text_add_styled(&out, STYLE_DIM, "%12s\n", ":");
        text_add(&out, "0x%08x - 0x%08x %16s  %-6s ", area->start, area->last,
                 name_of_size((uint64_t)area->last - area->start + 1).text,
                 name_of_permissions(area->permissions).text);
        text_add_styled(&out, STYLE_BOLD, "%s", area->name);
        if (*area->remark.text)
            text_add(&out, " (%s)", area->remark.text);
        add_pointer(&out, area, &session->machine->cpu, REG_SP);
        add_pointer(&out, area, &session->machine->cpu, REG_PC);
        text_add(&out, "\n");
    }
    return g_string_free(out.string, FALSE);
}

/* The file. */

typedef struct Labels {
    const Symbol *next, *end;
    bool all; /* the user's cannot be told from the library's */
} Labels;

static Labels labels_of(Image *image)
{
    size_t count;
    const Symbol *symbols = image_symbols(image, &count);
    Labels labels = {symbols, count ? symbols + count : symbols, true};
    for (size_t i = 0; i < count; i++)
        labels.all &= !symbols[i].users;
    return labels;
}

static void add_row(Text *out, uint32_t address, const char *offset, uint32_t size,
                    const char *access)
{
    text_add(out, "0x%08x  %-11s %10s  %-6s ", address, offset, name_of_count(size).text, access);
}

static Phrase offset_in(const Section *section, uint32_t address)
{
    return section->in_file ? phrase("0x%06x", section->file_offset + address - section->address)
                            : phrase("-");
}

static void add_labels(Text *out, Image *image, const Section *section, Labels *labels)
{
    unsigned hidden = 0;
    for (; labels->next < labels->end; labels->next++) {
        const Symbol *label = labels->next;
        if (label->address < section->address)
            continue;
        if (label->address - section->address >= section->size)
            break;
        if (!label->users && !labels->all) {
            hidden++;
            continue;
        }
        add_row(out, label->address, offset_in(section, label->address).text, label->size, "");
        text_add(out, "    %s", name_of_symbol(label->name).text);
        SourceLine line;
        if (label->users && line_of_symbol(image, label, &line))
            text_add_styled(out, STYLE_DIM, " (%s:%u)", line.file, line.number);
        text_add(out, "\n");
    }
    if (hidden)
        text_add_styled(out, STYLE_DIM, "%47s(%s label%s of the library's)\n", "",
                        name_of_count(hidden).text, plural(hidden));
}

static void add_segment(Text *out, const Segment *segment, size_t number)
{
    add_row(out, segment->address,
            segment->file_size ? phrase("0x%06x", segment->file_offset).text : "-", segment->size,
            name_of_permissions(segment->permissions).text);
    text_add_styled(out, STYLE_BOLD, "segment %zu", number);
    if (segment->file_size < segment->size)
        text_add(out, " (%s from the file, then zeros)", name_of_size(segment->file_size).text);
    if (segment->load_address != segment->address)
        text_add(out, " (stored at 0x%08x)", segment->load_address);
    text_add(out, "\n");
}

char *picture_image(const Session *session, bool colour)
{
    Image *image = session->image;
    size_t segment_count, section_count;
    const Segment *segments = image_segments(image, &segment_count);
    const Section *sections = image_sections(image, &section_count);
    Labels labels = labels_of(image);
    Text out = {g_string_new(NULL), colour};
    text_add_styled(&out, STYLE_BOLD, "%-10s  %-11s %10s  %-6s %s\n", "address", "file offset",
                    "bytes", "access", "contents");
    for (size_t i = 0; i < segment_count; i++) {
        add_segment(&out, &segments[i], i + 1);
        for (size_t k = 0; k < section_count; k++) {
            const Section *s = &sections[k];
            if (!s->size || s->address - segments[i].address >= segments[i].size)
                continue;
            add_row(&out, s->address, offset_in(s, s->address).text, s->size,
                    name_of_permissions(s->permissions).text);
            text_add_styled(&out, STYLE_CYAN, "  %s\n", s->name);
            add_labels(&out, image, s, &labels);
        }
    }
    return g_string_free(out.string, FALSE);
}

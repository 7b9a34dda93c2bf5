#include "cli/explain/report.h"

enum { LONGEST_SOURCE_LINE = 200 };

/* Fills a Phrase from the arguments of the function that it stands in. */
#define FORMAT_INTO(result, format)                                                                \
    do {                                                                                           \
        va_list arguments;                                                                         \
        va_start(arguments, format);                                                               \
        g_vsnprintf((result).text, sizeof(result).text, format, arguments);                        \
        va_end(arguments);                                                                         \
    } while (0)

void report_headline(Report *r, const char *format, ...)
{
    FORMAT_INTO(r->headline, format);
}

void report_hint(Report *r, const char *format, ...)
{
    FORMAT_INTO(r->hint, format);
}

void report_detail(Report *r, const char *format, ...)
{
    Phrase detail;
    FORMAT_INTO(detail, format);
    text_add(&r->details, "      %s\n", detail.text);
}

void report_note(Report *r, uint32_t address, const char *format, ...)
{
    if (!address)
        return;
    Phrase note;
    FORMAT_INTO(note, format);
    report_add_position(r, &r->notes, address);
    text_add_styled(&r->notes, STYLE_CYAN, "note:");
    text_add(&r->notes, " %s\n", note.text);
    report_add_source(r, &r->notes, address);
}

void report_add_position(const Report *r, Text *out, uint32_t address)
{
    SourceLine line;
    if (users_line(r->image, address, &line))
        text_add_styled(out, STYLE_BOLD, "%s:%u: ", line.file, line.number);
    else
        text_add_styled(out, STYLE_BOLD, "%s: ", image_name(r->image));
}

static void add_instruction(const Report *r, Text *out, uint32_t address)
{
    if (!mem_extent(&r->m->memory, address, 2, PERMIT_EXECUTE))
        return;
    const Symbol *routine = symbol_routine_at(r->image, address);
    bool thumb = address == r->stop->pc || !routine ? r->m->cpu.thumb : routine->thumb;
    Phrase label = name_of_address(r->image, address);
    text_add_styled(out, STYLE_DIM, "      0x%08x%s%s | ", address, *label.text ? " " : "",
                    label.text);
    text_add(
        out, "%s\n",
        code_disassemble(r->image, r->m, address | thumb, address == r->stop->pc ? r->m->cpu.it : 0)
            .text);
}

void report_add_source(const Report *r, Text *out, uint32_t address)
{
    SourceLine line;
    const char *text = users_line(r->image, address, &line) ? line_text(r->image, &line) : NULL;
    if (!text) {
        add_instruction(r, out, address & ~1u);
        return;
    }
    text_add_styled(out, STYLE_DIM, "%5u | ", line.number);
    text_add(out, "%.*s%s\n", LONGEST_SOURCE_LINE, text,
             strlen(text) > LONGEST_SOURCE_LINE ? "..." : "");
}

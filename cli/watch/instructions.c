/* --trace: one line for each instruction, with its source, its disassembly and what it changed. */
#include "cli/explain/code.h"
#include "cli/watch/watch.h"

#include <stdio.h>

enum { SOURCE_WIDTH = 28, DISASSEMBLY_WIDTH = 26, MOST_WORDS = 16 };

/* All that is the same each time an instruction runs, worked out once. */
typedef struct Known {
    uint32_t encoding;
    bool thumb;
    SourceLine line;
    RegisterSet writes;
    char *with_source, *without_source;
} Known;

typedef struct Tracer {
    Image *image;
    const Machine *m;
    GHashTable *known; /* by address */
    Text out;
    SourceLine line;                        /* of the last instruction, */
    uint32_t address;                       /* which lay here */
    uint32_t library_entry, library_return; /* of the library call under way, if any */
    const char *separator;
    int position_width;
} Tracer;

static void known_free(void *data)
{
    Known *known = data;
    g_free(known->with_source);
    g_free(known->without_source);
    g_free(known);
}

static void *start(const Session *session, bool colour)
{
    Tracer *t = g_new0(Tracer, 1);
    t->image = session->image;
    t->m = session->machine;
    t->known = g_hash_table_new_full(NULL, NULL, NULL, known_free);
    t->out = (Text){g_string_new(NULL), colour};
    return t;
}

/* With each run of blanks as one space, and without an assembly comment. */
static char *compact_source(const char *text, bool assembly)
{
    GString *out = g_string_new(NULL);
    for (; *text && !(assembly && (*text == '@' || g_str_has_prefix(text, "//"))); text++)
        if (!g_ascii_isspace(*text) || !g_ascii_isspace(text[1]))
            g_string_append_c(out, g_ascii_isspace(*text) ? ' ' : *text);
    return g_strstrip(g_string_free(out, FALSE));
}

static char *lay_out(const Tracer *t, const char *position, const char *source, const char *code)
{
    Text text = {g_string_new(NULL), t->out.colour};
    text_add_styled(&text, STYLE_DIM, "%-*s ", t->position_width, position);
    if (strlen(source) > SOURCE_WIDTH) {
        text_add(&text, "%s\n", source);
        text_add_styled(&text, STYLE_DIM, "%-*s ", t->position_width, position);
        source = "";
    }
    text_add(&text, "%-*s ", SOURCE_WIDTH, source);
    text_add_styled(&text, STYLE_DIM, "| %s", code);
    text_add(&text, "%*s", MAX(DISASSEMBLY_WIDTH - (int)strlen(code), 0) + 1, "");
    return g_string_free(text.string, FALSE);
}

static const Known *get_to_know(Tracer *t, const Machine *m, const Executed *what)
{
    Known *known = g_hash_table_lookup(t->known, GUINT_TO_POINTER(what->address));
    if (known && known->encoding == what->encoding && known->thumb == what->thumb)
        return known;
    known = g_new0(Known, 1);
    known->encoding = what->encoding;
    known->thumb = what->thumb;
    known->writes = insn_writes(what->insn);
    const char *text = users_line(t->image, what->address, &known->line)
                           ? line_text(t->image, &known->line)
                           : NULL;
    g_autofree char *source =
        compact_source(text ? text : "", code_kind(&m->config.code, what->address) == CODE_HAND);
    Phrase position = name_of_line(t->image, what->address);
    Phrase code = code_disassemble(t->image, m, what->address | what->thumb, what->before->it);
    if (!t->position_width) /* with room for line numbers of three digits */
        t->position_width =
            (int)(known->line.file ? strlen(known->line.file) + 4 : strlen(position.text));
    known->with_source = lay_out(t, position.text, source, code.text);
    known->without_source = lay_out(t, position.text, "", code.text);
    g_hash_table_insert(t->known, GUINT_TO_POINTER(what->address), known);
    return known;
}

static void add_change(Tracer *t, const char *place, const char *value)
{
    GString *out = t->out.string;
    g_string_append(out, t->separator);
    terminal_append_safe(out, place, -1);
    if (value) {
        g_string_append(out, " = ");
        terminal_append_safe(out, value, -1);
    }
    t->separator = ", ";
}

/* Hex for those who follow bits, and then the label or the decimal. */
static Phrase show_value(const Tracer *t, uint32_t value)
{
    if (value < 10)
        return (Phrase){{(char)('0' + value)}};
    bool return_address = value == t->m->calls.top->return_address;
    if (label_pointed_to(t->image, value) || (return_address && symbol_at(t->image, value)))
        return phrase("0x%x (%s)", value, name_of_address(t->image, value).text);
    const Region *region = mem_region(&t->m->memory, value);
    if (region && region->kind == REGION_STACK)
        return phrase("0x%x", value);
    return phrase("0x%x (%d)", value, (int32_t)value);
}

static void add_registers(Tracer *t, const Cpu *before, const Cpu *now, RegisterSet written)
{
    for (unsigned reg = 0; reg < REG_PC; reg++) {
        uint32_t value = now->r[reg];
        if (value == before->r[reg] && !(written >> reg & 1))
            continue;
        add_change(t, name_of_register(reg).text,
                   reg >= REG_SP ? phrase("0x%08x", value).text : show_value(t, value).text);
    }
    if (written & SET_FLAGS || cpu_nzcv(now) != cpu_nzcv(before))
        add_change(t, "flags", name_of_flags(now).text);
    if (now->q != before->q)
        add_change(t, "Q", now->q ? "1" : "0");
    if (now->ge != before->ge)
        add_change(t, "GE", phrase("0x%x", now->ge).text);
}

static void add_vector_registers(Tracer *t, const Cpu *before, const Cpu *now, const char *line)
{
    bool singles = strstr(line, " s") && !strstr(line, " d"); /* as the instruction names them */
    for (unsigned i = 0; i < G_N_ELEMENTS(now->d); i++) {
        for (unsigned half = 2 * i; singles && half < 2 * i + 2; half++)
            if (now->s[half] != before->s[half])
                add_change(t, phrase("s%u", half).text, name_of_single(now->s[half]).text);
        if (!singles && now->d[i] != before->d[i])
            add_change(t, phrase("d%u", i).text, name_of_double(now->d[i]).text);
    }
    if (now->fpscr != before->fpscr)
        add_change(t, "fpscr", phrase("0x%08x", now->fpscr).text);
}

static void add_stores(Tracer *t, const Machine *m, const Executed *what)
{
    for (uint32_t done = 0; done < what->access_size; done += 4) {
        uint32_t address = what->access_address + done, value = 0;
        if (done == 4 * MOST_WORDS) {
            add_change(t, "...", NULL);
            break;
        }
        mem_peek(&m->memory, address, &value, MIN(what->access_size - done, 4));
        Phrase label = name_of_address(t->image, address);
        add_change(t, (*label.text ? phrase("[%s]", label.text) : phrase("[0x%08x]", address)).text,
                   show_value(t, value).text);
    }
}

static void end_line(Tracer *t)
{
    GString *out = t->out.string;
    while (out->len && out->str[out->len - 1] == ' ')
        out->len--;
    g_string_append_c(out, '\n');
    fwrite_unlocked(out->str, 1, out->len, stderr);
    g_string_truncate(out, 0);
}

static void follow_library(Tracer *t, const Executed *what)
{
    if (t->library_entry && what->address == t->library_return) {
        Phrase second = {""};
        if (returns_remainder(t->m, t->library_entry))
            second = phrase(", r1 = %s", show_value(t, what->before->r[1]).text);
        text_add_styled(&t->out, STYLE_DIM, "%*s (%s returns r0 = %s%s)", t->position_width, "",
                        name_of_routine(t->image, t->library_entry).text,
                        show_value(t, what->before->r[0]).text, second.text);
        end_line(t);
        t->library_entry = 0;
    }
}

static void executed(void *state, const Machine *m, const Executed *what)
{
    Tracer *t = state;
    follow_library(t, what);
    const Known *known = get_to_know(t, m, what);
    bool same_line = known->line.number == t->line.number && known->line.file == t->line.file &&
                     what->address > t->address;
    g_string_append(t->out.string, same_line ? known->without_source : known->with_source);
    t->line = known->line;
    t->address = what->address;

    t->separator = "";
    Op op = what->insn->op;
    if (op == OP_CBZ || op == OP_CBNZ)
        add_change(t, m->cpu.r[REG_PC] == (what->insn->imm & ~1u) ? "passed" : "skipped", NULL);
    else if (what->insn->cond != COND_AL)
        add_change(t, what->passed ? "passed" : "skipped", NULL);
    add_registers(t, what->before, &m->cpu, what->passed ? known->writes : 0);
    if (op_unit(op) >= UNIT_VFP)
        add_vector_registers(t, what->before, &m->cpu, strrchr(known->without_source, '|'));
    if (what->passed && what->access == ACCESS_WRITE)
        add_stores(t, m, what);
    end_line(t);

    const Frame *call = library_call_made(m, what);
    if (call) {
        t->library_entry = call->entry;
        t->library_return = call->return_address & ~1u;
    }
}

static void finish(void *state)
{
    Tracer *t = state;
    g_hash_table_unref(t->known);
    g_string_free(t->out.string, TRUE);
    g_free(t);
}

const Watcher instruction_tracer = {start, executed, finish};

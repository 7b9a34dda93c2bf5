/* --trace=calls: the tree of calls that the user's code makes or receives, with their arguments
 * and results. The library's insides are not seen, so its comings and goings are worked out from
 * where the user's code leaves off and resumes. */
#include "cli/explain/code.h"
#include "cli/watch/watch.h"
#include "libc-shim/host/heap.h"

#include <stdio.h>

enum { ARGUMENT_REGISTERS = 0xf, DEEPEST_INDENT = 30, LONGEST_STRING = 40 };

typedef struct Call {
    uint32_t entry, return_address;
    size_t depth; /* of its frame on the shadow call stack */
} Call;

typedef struct CallTracer {
    Image *image;
    const Machine *m;
    const Host *host;
    GArray *open;          /* of Call */
    GHashTable *arguments; /* for each routine, 1 more than how many it takes */
    Text out;
    uint32_t next;       /* where the last instruction went */
    RegisterSet written; /* since the last call or return */
} CallTracer;

static void *start(const Session *session, bool colour)
{
    CallTracer *t = g_new0(CallTracer, 1);
    t->image = session->image;
    t->m = session->machine;
    t->host = session->host;
    t->open = g_array_new(FALSE, FALSE, sizeof(Call));
    t->arguments = g_hash_table_new(NULL, NULL);
    t->out = (Text){g_string_new(NULL), colour};
    t->next = 1;
    return t;
}

/* Assembly declares nothing, so an argument is a register that is read before it is written. */
static unsigned count_arguments(Image *image, const Machine *m, uint32_t entry)
{
    RegisterSet read = 0, written = 0;
    for (CodeWalk walk = code_walk(image, m, entry); code_walk_next(&walk);) {
        const Insn *insn = &walk.insn;
        bool call = insn->op == OP_BL || insn->op == OP_BLX;
        RegisterSet padding = insn->op == OP_STM && insn->rn == REG_SP ? 1 << 3 : 0;
        read |= ((insn_reads(insn) & ~padding) | call) & ~written;
        if (insn->cond == COND_AL)
            written |= call ? ARGUMENT_REGISTERS : insn_writes(insn);
    }
    return (unsigned)(g_bit_nth_msf(read & ARGUMENT_REGISTERS, -1) + 1);
}

static unsigned arguments_of(CallTracer *t, const Machine *m, uint32_t entry)
{
    if (code_kind(&m->config.code, entry) == CODE_LIBRARY) /* those that the caller has just set */
        return (unsigned)g_bit_nth_lsf(~((t->written | 1) & ARGUMENT_REGISTERS), -1);
    void *key = GUINT_TO_POINTER(entry);
    if (!g_hash_table_contains(t->arguments, key))
        g_hash_table_insert(t->arguments, key,
                            GUINT_TO_POINTER(count_arguments(t->image, m, entry) + 1));
    return GPOINTER_TO_UINT(g_hash_table_lookup(t->arguments, key)) - 1;
}

/* A block from malloc lies low enough to be taken for a number. */
static Phrase name_of_number(const CallTracer *t, uint32_t value)
{
    if (heap_block_starts_at(t->host, value))
        return phrase("0x%08x", value);
    return name_of_value(t->image, value);
}

/* A string with no label, such as a literal in C, is shown as its text. */
static Phrase name_of_argument(const CallTracer *t, const Machine *m, uint32_t value)
{
    Phrase name = name_of_number(t, value);
    char text[LONGEST_STRING + 1] = "";
    if (!g_ascii_isdigit(*name.text) || code_kind(&m->config.code, value) == CODE_HAND ||
        !mem_peek(&m->memory, value, text, LONGEST_STRING))
        return name;
    size_t length = 0;
    while (g_ascii_isprint(text[length]) || g_ascii_isspace(text[length]))
        length++;
    if (text[length] || length < 2)
        return name;
    g_autofree char *escaped = g_strescape(text, NULL);
    return phrase("\"%s\"%s", escaped, length == LONGEST_STRING ? "..." : "");
}

static void begin_line(CallTracer *t)
{
    guint depth = t->open->len;
    for (guint i = 0; i < MIN(depth, DEEPEST_INDENT); i++)
        g_string_append_len(t->out.string, "  ", 2);
    if (depth > DEEPEST_INDENT)
        text_add_styled(&t->out, STYLE_DIM, "[%u] ", depth);
}

static void end_line(CallTracer *t)
{
    g_string_append_c(t->out.string, '\n');
    fwrite_unlocked(t->out.string->str, 1, t->out.string->len, stderr);
    g_string_truncate(t->out.string, 0);
}

static void open_call(CallTracer *t, const Machine *m, Call call, const Cpu *cpu, uint32_t site)
{
    Phrase arguments = {""};
    for (unsigned reg = 0, count = arguments_of(t, m, call.entry); reg < count; reg++) {
        g_strlcat(arguments.text, reg ? ", " : "", sizeof arguments.text);
        g_strlcat(arguments.text, name_of_argument(t, m, cpu->r[reg]).text, sizeof arguments.text);
    }
    begin_line(t);
    text_add(&t->out, "%s(%s)", name_of_routine(t->image, call.entry).text, arguments.text);
    if (site)
        text_add_styled(&t->out, STYLE_DIM, "  from %s", name_of_line(t->image, site).text);
    end_line(t);
    g_array_append_val(t->open, call);
    t->written = 0;
}

static const Call *innermost(const CallTracer *t)
{
    return t->open->len ? &g_array_index(t->open, Call, t->open->len - 1) : NULL;
}

/* `pc` is where the program is now: a call that was to come back elsewhere has no result. */
static void close_call(CallTracer *t, uint32_t pc, const Cpu *cpu)
{
    Call call = *innermost(t);
    g_array_set_size(t->open, t->open->len - 1);
    begin_line(t);
    Phrase name = name_of_routine(t->image, call.entry);
    if (pc == call.return_address && returns_remainder(t->m, call.entry))
        text_add_styled(&t->out, STYLE_GREEN, "%s returns %d, remainder %d", name.text,
                        (int32_t)cpu->r[0], (int32_t)cpu->r[1]);
    else if (pc == call.return_address)
        text_add_styled(&t->out, STYLE_GREEN, "%s returns %s", name.text,
                        name_of_number(t, cpu->r[0]).text);
    else
        text_add_styled(&t->out, STYLE_DIM, "%s is left", name.text);
    end_line(t);
    t->written = 0;
}

static void close_deeper_than(CallTracer *t, size_t depth, uint32_t pc, const Cpu *cpu)
{
    while (innermost(t) && innermost(t)->depth > depth)
        close_call(t, pc, cpu);
}

/* The library has returned, or has called the user: main, or a callback. */
static void arrive_from_library(CallTracer *t, const Machine *m, const Executed *what)
{
    const Cpu *before = what->before;
    if (innermost(t) && innermost(t)->return_address == what->address) {
        /* A tail call shares its frame with the routine that made it. */
        close_deeper_than(t, innermost(t)->depth - 1, what->address, before);
        return;
    }
    uint32_t lr = before->r[REG_LR] & ~1u;
    size_t depth = call_stack_depth(&m->calls);
    depth = made_a_call(m, what) ? depth - 1 : depth + (m->cpu.r[REG_PC] == lr);
    const Symbol *routine = symbol_routine_at(t->image, what->address);
    bool called = routine && routine->address == what->address;
    close_deeper_than(t, called && depth ? depth - 1 : depth, what->address, before);
    if (called)
        open_call(t, m, (Call){what->address, lr, depth}, before, 0);
}

static void executed(void *state, const Machine *m, const Executed *what)
{
    CallTracer *t = state;
    if (what->address != t->next)
        arrive_from_library(t, m, what);
    t->next = m->cpu.r[REG_PC];
    if (what->passed)
        t->written |= insn_writes(what->insn);
    size_t depth = call_stack_depth(&m->calls);
    if (made_a_call(m, what)) {
        close_deeper_than(t, depth - 1, 0, &m->cpu);
        Call call = {t->next, m->calls.top->return_address & ~1u, depth};
        open_call(t, m, call, &m->cpu, what->address);
    } else if (library_call_made(m, what) && depth > 0) {
        open_call(t, m, (Call){t->next, m->cpu.r[REG_LR] & ~1u, depth}, &m->cpu, what->address);
    } else {
        close_deeper_than(t, depth, t->next, &m->cpu);
    }
}

static void finish(void *state)
{
    CallTracer *t = state;
    g_array_unref(t->open);
    g_hash_table_unref(t->arguments);
    g_string_free(t->out.string, TRUE);
    g_free(t);
}

const Watcher call_tracer = {start, executed, finish};

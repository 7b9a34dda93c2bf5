/* --profile: the user's source with a count beside each line, and totals for each routine. */
#include "cli/explain/names.h"
#include "cli/watch/watch.h"

#include <stdio.h>

/* One for each halfword of the user's code. */
typedef struct Counter {
    uint64_t runs;
    uint64_t arrivals; /* by a call, or from the library */
} Counter;

typedef struct Profiler {
    Image *image;
    const Machine *m;
    bool colour;
    Counter **counters;     /* an array for each range of the code map; NULL until it runs */
    const CodeRange *range; /* of the last instruction */
    uint32_t next;          /* where that went, or 1 if it made a call */
} Profiler;

static void *start(const Session *session, bool colour)
{
    Profiler *p = g_new0(Profiler, 1);
    const Machine *m = session->machine;
    *p = (Profiler){session->image, m, colour, g_new0(Counter *, m->config.code.range_count),
                    NULL,           1};
    return p;
}

static void executed(void *state, const Machine *m, const Executed *what)
{
    Profiler *p = state;
    const CodeRange *range = p->range;
    if (!range || what->address < range->start || what->address >= range->end)
        range = p->range = code_range(&m->config.code, what->address);
    Counter **counters = &p->counters[range - m->config.code.ranges];
    if (!*counters)
        *counters = g_new0(Counter, (range->end - range->start) / 2 + 1);
    Counter *counter = &(*counters)[(what->address - range->start) / 2];
    counter->runs++;
    counter->arrivals += what->address != p->next;
    p->next = made_a_call(m, what) ? 1 : m->cpu.r[REG_PC];
}

typedef struct FileCounts {
    SourceLine source;
    GArray *lines; /* of uint64_t: 0 for a line with no code, or else 1 more than its count */
} FileCounts;

typedef struct RoutineTotal {
    const Symbol *symbol;
    uint64_t instructions, calls;
} RoutineTotal;

typedef struct Tally {
    GPtrArray *files;
    GHashTable *files_by_path;
    GArray *routines;
    uint64_t instructions;
} Tally;

static void file_counts_free(void *data)
{
    g_array_unref(((FileCounts *)data)->lines);
    g_free(data);
}

/* A line of several instructions has run as often as the busiest of them. */
static void tally_line(Tally *tally, const SourceLine *line, uint64_t runs)
{
    FileCounts *file = g_hash_table_lookup(tally->files_by_path, line->path);
    if (!file) {
        file = g_new(FileCounts, 1);
        *file = (FileCounts){*line, g_array_new(FALSE, TRUE, sizeof(uint64_t))};
        g_ptr_array_add(tally->files, file);
        g_hash_table_insert(tally->files_by_path, (char *)line->path, file);
    }
    if (line->number >= file->lines->len)
        g_array_set_size(file->lines, line->number + 1);
    uint64_t *count = &g_array_index(file->lines, uint64_t, line->number);
    *count = MAX(*count, runs + 1);
}

static void tally_routine(Tally *tally, const Symbol *symbol, uint32_t address, Counter counter)
{
    GArray *totals = tally->routines;
    if (!totals->len || g_array_index(totals, RoutineTotal, totals->len - 1).symbol != symbol)
        g_array_append_vals(totals, &(RoutineTotal){.symbol = symbol}, 1);
    RoutineTotal *total = &g_array_index(totals, RoutineTotal, totals->len - 1);
    total->instructions += counter.runs;
    if (address == symbol->address)
        total->calls = counter.arrivals;
}

static void tally_range(const Profiler *p, Tally *tally, size_t index)
{
    const CodeRange *range = &p->m->config.code.ranges[index];
    if (range->kind != CODE_HAND && range->kind != CODE_COMPILED)
        return;
    for (uint32_t offset = 0; offset < range->end - range->start; offset += 2) {
        uint32_t address = range->start + offset;
        Counter counter = p->counters[index] ? p->counters[index][offset / 2] : (Counter){0};
        tally->instructions += counter.runs;
        SourceLine line;
        if (users_line(p->image, address, &line) && line_text(p->image, &line))
            tally_line(tally, &line, counter.runs);
        const Symbol *routine = symbol_routine_at(p->image, address);
        if (routine)
            tally_routine(tally, routine, address, counter);
    }
}

static void add_listing(const Profiler *p, Text *out, const FileCounts *file)
{
    SourceLine line = file->source;
    text_add_styled(out, STYLE_BOLD, "\n%13s  %s\n", "times run", line.file);
    const char *text;
    for (line.number = 1; (text = line_text(p->image, &line)); line.number++) {
        uint64_t count =
            line.number < file->lines->len ? g_array_index(file->lines, uint64_t, line.number) : 0;
        if (count == 1)
            text_add_styled(out, STYLE_RED, "%13s", "never");
        else
            text_add(out, "%13s", count ? name_of_count(count - 1).text : "");
        text_add_styled(out, STYLE_DIM, " %5u |", line.number);
        text_add(out, "%s%s\n", *text ? " " : "", text);
    }
}

static int busiest_first(const void *a, const void *b)
{
    const RoutineTotal *x = a, *y = b;
    return (x->instructions < y->instructions) - (x->instructions > y->instructions);
}

static void add_total(Text *out, uint64_t count, uint64_t all, const char *calls, const char *name)
{
    text_add(out, "%13s %5.1f%% %11s  %s\n", name_of_count(count).text,
             all ? 100.0 * (double)count / (double)all : 0.0, calls, name);
}

static void add_totals(const Profiler *p, Text *out, const Tally *tally)
{
    uint64_t all = p->m->progress.instructions;
    g_array_sort(tally->routines, busiest_first);
    text_add_styled(out, STYLE_BOLD, "\n%13s %6s %11s  %s\n", "instructions", "share", "calls",
                    "routine");
    for (guint i = 0; i < tally->routines->len; i++) {
        const RoutineTotal *total = &g_array_index(tally->routines, RoutineTotal, i);
        add_total(out, total->instructions, all, name_of_count(total->calls).text,
                  name_of_routine(p->image, total->symbol->address).text);
    }
    if (all > tally->instructions)
        add_total(out, all - tally->instructions, all, "", "(the library)");
}

static void finish(void *state)
{
    Profiler *p = state;
    g_autoptr(GPtrArray) files = g_ptr_array_new_with_free_func(file_counts_free);
    g_autoptr(GHashTable) files_by_path = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GArray) routines = g_array_new(FALSE, FALSE, sizeof(RoutineTotal));
    Tally tally = {files, files_by_path, routines, 0};
    for (size_t i = 0; i < p->m->config.code.range_count; i++) {
        tally_range(p, &tally, i);
        g_free(p->counters[i]);
    }
    g_autoptr(GString) report = g_string_new(NULL);
    Text out = {report, p->colour};
    for (guint i = 0; i < files->len; i++)
        add_listing(p, &out, files->pdata[i]);
    add_totals(p, &out, &tally);
    fputs(report->str, stderr);
    g_free(p->counters);
    g_free(p);
}

const Watcher profiler = {start, executed, finish};

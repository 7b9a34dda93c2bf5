#include "cli/toolchain/entry.h"

#include "cli/toolchain/input.h"
#include "cli/toolchain/markers.h"
#include "cli/toolchain/object.h"

typedef struct Entry {
    Object *object;
    const Elf32_Sym *symbol;
    const char *label; /* NULL at the top of .text */
} Entry;

typedef enum Reach { REACH_GLOBAL, REACH_ASSEMBLY, REACH_ANY } Reach;

/* In order. A global main comes before a local `start`, which may be only the top of a loop. */
static const struct {
    const char *label;
    Reach reach;
} usual_entries[] = {
    {"_start", REACH_GLOBAL},   {"main", REACH_GLOBAL},     {"_start", REACH_ASSEMBLY},
    {"main", REACH_ASSEMBLY},   {"_main", REACH_GLOBAL},    {"__main", REACH_GLOBAL},
    {"Main", REACH_ASSEMBLY},   {"MAIN", REACH_ASSEMBLY},   {"_main", REACH_ASSEMBLY},
    {"_START", REACH_ASSEMBLY}, {"_Start", REACH_ASSEMBLY}, {"Reset_Handler", REACH_GLOBAL},
    {"start", REACH_ASSEMBLY},  {"Start", REACH_GLOBAL},    {"START", REACH_GLOBAL},
};

enum { CERTAIN_ENTRIES = 4 }; /* _start and main, which no one names a variable */

static Entry find_label(const GPtrArray *objects, const char *label, Reach reach)
{
    for (unsigned i = 0; i < objects->len; i++) {
        Object *object = objects->pdata[i];
        const Elf32_Sym *symbol = object_find(object, label);
        if (symbol && (ELF32_ST_BIND(symbol->st_info) != STB_LOCAL || reach == REACH_ANY ||
                       (reach == REACH_ASSEMBLY && object->hand_written)))
            return (Entry){object, symbol, label};
    }
    return (Entry){0};
}

static Entry find_named(const GPtrArray *objects, const char *label)
{
    Entry entry = find_label(objects, label, REACH_GLOBAL);
    return entry.symbol ? entry : find_label(objects, label, REACH_ANY);
}

/* Both labels on one instruction let a file link with or without the library, and it may return. */
static bool is_also_start(const Entry *entry)
{
    const Elf32_Sym *start = entry->symbol ? object_find(entry->object, "_start") : NULL;
    return start && start->st_shndx == entry->symbol->st_shndx &&
           (start->st_value | 1) == (entry->symbol->st_value | 1);
}

static Entry find_usual(const GPtrArray *objects, bool compiled_too)
{
    Entry main_label = find_label(objects, "main", REACH_GLOBAL);
    if (is_also_start(&main_label))
        return main_label;
    for (size_t i = 0; i < G_N_ELEMENTS(usual_entries); i++) {
        Entry entry = find_label(objects, usual_entries[i].label, usual_entries[i].reach);
        /* `start` is a common name for a variable too. */
        if (entry.symbol && object_contents_at(entry.object, entry.symbol) != CONTENTS_DATA)
            return entry;
        if (entry.symbol && i < CERTAIN_ENTRIES &&
            object_is_code_section(entry.object, entry.symbol->st_shndx))
            return entry;
    }
    for (unsigned i = 0; i < objects->len; i++) {
        Object *object = objects->pdata[i];
        const Elf32_Sym *first =
            object->hand_written || compiled_too ? object_first_instruction(object) : NULL;
        if (first)
            return (Entry){object, first, NULL};
    }
    return (Entry){0};
}

static bool check_is_code(Job *job, const Entry *entry)
{
    size_t section = entry->symbol->st_shndx;
    bool code = object_is_code_section(entry->object, section);
    if (code && entry->symbol->st_value < elf_edit_section(entry->object->edit, section)->sh_size)
        return true;
    const char *file = entry->object->name;
    FileLine place = entry->label && entry->object->assembled_here
                         ? input_definition(job, file, entry->label)
                         : (FileLine){file, 0};
    return job_report(job, SEVERITY_ERROR, place, "put .text on a line before the instructions",
                      code ? "%s has no instructions after it in %s"
                           : "%s is in %s, which holds data and cannot be run",
                      entry->label ? entry->label : "the program",
                      elf_edit_section_name(entry->object->edit, section));
}

static const char *requested_label(const BuildRequest *request)
{
    for (char *const *flag = request->linker_flags; !request->entry && flag && *flag; flag++) {
        if (g_str_has_prefix(*flag, "--entry="))
            return *flag + strlen("--entry=");
        if (flag[1] && (strcmp(*flag, "-e") == 0 || strcmp(*flag, "--entry") == 0))
            return flag[1];
    }
    return request->entry;
}

bool entry_mark(Job *job, const GPtrArray *objects, const char *script, bool *called)
{
    const char *requested = requested_label(job->request);
    g_auto(GStrv) scripted = script ? match_groups("\\bENTRY\\s*\\(\\s*([\\w.$]+)", script) : NULL;
    Entry entry = {0};
    if (requested || scripted)
        entry = find_named(objects, requested ? requested : scripted[1]);
    if (!entry.symbol && requested)
        return job_report(job, SEVERITY_ERROR, (FileLine){0}, "check its spelling and its capitals",
                          "the entry %s is not a label in these files", requested);

    if (!entry.symbol)
        entry = find_usual(objects, job->request->entry_optional);
    if (!entry.symbol)
        return job_report(
            job, SEVERITY_ERROR, (FileLine){job->request->files[0], 0},
            "write a main, name the file that has one, or choose a routine with --entry",
            "there is no main, and no assembly instruction to start at");
    if (!check_is_code(job, &entry))
        return false;

    g_autofree char *label = g_ascii_strdown(entry.label ? entry.label : "", -1);
    *called = g_str_has_suffix(label, "main") || (requested && !g_str_has_suffix(label, "start"));
    Elf32_Sym marker = *entry.symbol;
    marker.st_info = ELF32_ST_INFO(STB_GLOBAL, STT_FUNC);
    marker.st_value |= object_contents_at(entry.object, entry.symbol) == CONTENTS_THUMB;
    object_add_marker(entry.object, MARKER_ENTRY, marker);
    return true;
}

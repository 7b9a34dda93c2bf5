#include "cli/toolchain/link.h"

#include "cli/toolchain/entry.h"
#include "cli/toolchain/input.h"
#include "cli/toolchain/markers.h"
#include "cli/toolchain/names.h"
#include "cli/toolchain/object.h"
#include "cli/toolchain/script.h"
#include "cli/toolchain/stamp.h"
#include "cli/toolchain/tool.h"

#include <stdlib.h>
#include <unistd.h>

typedef struct Link {
    Job *job;
    const LinkInputs *inputs;
    const Names *names;
    const char *script; /* the user's, or NULL */
    bool called;        /* the start-up code calls the entry */
} Link;

static char *runtime_file(const Job *job, const char *name)
{
    return g_build_filename(job->runtime, job->soft_float ? "softfp" : "hard", name, NULL);
}

static void add_runtime_file(GStrvBuilder *command, const Job *job, const char *name)
{
    g_autofree char *path = runtime_file(job, name);
    g_strv_builder_add(command, path);
}

static const char *script_in_flags(char *const *flags)
{
    const char *script = NULL;
    for (; !script && flags && *flags; flags++)
        script = script_in_flag(&flags);
    return script;
}

static void add_script(GStrvBuilder *command, Job *job, const char *name)
{
    g_autofree char *copy = script_stage(job, name);
    g_strv_builder_add_many(command, "-T", copy, NULL);
}

/* The libraries are always offered, and armlet needs the symbols and lines. */
static void add_users_flags(GStrvBuilder *command, Job *job)
{
    static const char *const needless[] = {"-lm",      "-lc",         "-lgcc",         "-lstdc++",
                                           "-lrdimon", "-lnosys",     "-nostartfiles", "-s",
                                           "-S",       "--strip-all", "--strip-debug", NULL};
    for (char *const *flag = job->request->linker_flags; flag && *flag; flag++) {
        const char *script = script_in_flag(&flag);
        if (script)
            add_script(command, job, script);
        else if (!g_strv_contains(needless, *flag) && !strstr(*flag, "-specs="))
            g_strv_builder_add(command, *flag);
    }
}

static bool needs_runtime(const Link *link)
{
    return link->called || link->names->needs_library;
}

static bool any_hand_written(const GPtrArray *objects)
{
    for (unsigned i = 0; i < objects->len; i++)
        if (((const Object *)objects->pdata[i])->hand_written)
            return true;
    return false;
}

static GStrvBuilder *linker_command(const Link *link, const char *program)
{
    Job *job = link->job;
    const LinkInputs *inputs = link->inputs;
    GStrvBuilder *command = g_strv_builder_new();
    /* The erratum's fix would put instructions of the linker's among the user's. */
    g_strv_builder_add_many(command, TOOL_LINKER, "-o", program, "--use-blx", "--no-fix-cortex-a8",
                            "--no-warn-mismatch", "-z", "max-page-size=4096", NULL);
    g_autofree char *own_script = g_build_filename(job->runtime, "armlet.ld", NULL);
    if (inputs->script)
        add_script(command, job, inputs->script);
    else if (!link->script)
        g_strv_builder_add_many(command, "-T", own_script, NULL);

    for (unsigned i = 0; i < inputs->objects->len; i++)
        g_strv_builder_add(command, ((const Object *)inputs->objects->pdata[i])->path);
    if (needs_runtime(link))
        add_runtime_file(command, job,
                         any_hand_written(inputs->objects) ? "core-checked.o" : "core.o");
    for (unsigned i = 0; i < inputs->libraries->len; i++)
        tool_add_file(command, inputs->libraries->pdata[i]);
    add_users_flags(command, job);
    if (link->names->needs_cpp_library)
        add_runtime_file(command, job, "cpp.a");
    if (needs_runtime(link))
        add_runtime_file(command, job, "library.a");
    g_strv_builder_add_many(command, "-e", link->called ? "__armlet_start" : MARKER_ENTRY, NULL);
    return command;
}

static void report_undefined(const Link *link, const char *output)
{
    g_autoptr(GRegex) form =
        pattern_new("^(?:" TOOL_LINKER ": )?(?:(.+):(\\d+): |.*)undefined reference to `(.*)'$", 0);
    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autofree char *here = g_strconcat(link->job->directory, "/", NULL);
    g_autoptr(GMatchInfo) match = NULL;
    for (g_regex_match(form, output, 0, &match);
         g_match_info_matches(match) && g_hash_table_size(seen) < 20;
         g_match_info_next(match, NULL)) {
        g_auto(GStrv) groups = g_match_info_fetch_all(match);
        const char *file = groups[1] + (g_str_has_prefix(groups[1], here) ? strlen(here) : 0);
        FileLine place = {*file ? file : NULL, strtoul(groups[2], NULL, 10)};
        if (g_hash_table_add(seen, g_strdup(groups[3])))
            names_report_undefined(link->job, link->names, link->inputs->objects, groups[3], place);
    }
}

/* Anything else is given in the linker's own words, with the user's names for things. */
static void report_output(const Link *link, GString *output, Severity severity)
{
    for (unsigned i = 0; i < link->inputs->objects->len; i++) {
        const Object *object = link->inputs->objects->pdata[i];
        g_string_replace(output, object->path, object->name, 0);
    }
    GHashTableIter each;
    g_hash_table_iter_init(&each, link->job->copies);
    for (void *copy, *name; g_hash_table_iter_next(&each, &copy, &name);)
        g_string_replace(output, copy, name, 0);
    g_string_replace(output, MARKER_OWN, "", 0);
    g_string_replace(output, TOOL_LINKER ": ", "", 0);
    g_string_replace(output, TOOL_LINKER ":", "", 0);
    g_autoptr(GRegex) noise = pattern_new(
        "^.*(in function `|with RWX permissions|executable stack|NOTE: This behaviour).*\\n", 0);
    g_autofree char *words =
        g_strchomp(g_regex_replace_literal(noise, output->str, -1, 0, "", 0, NULL));
    const char *hint =
        strstr(words, "truncated to fit") ? "that label is out of this instruction's reach; load "
                                            "its address with ldr REGISTER, =LABEL"
        : link->script ? "check the linker script, and the flags that were passed to the linker"
                       : "check the flags that were passed to the linker";
    if (*words || severity == SEVERITY_ERROR)
        job_report(link->job, severity, (FileLine){0}, severity == SEVERITY_ERROR ? hint : NULL,
                   "the linker says: %s", words);
}

static bool run_linker(const Link *link, const char *program)
{
    g_autoptr(GString) output = g_string_new(NULL);
    ToolResult result = tool_run(link->job, linker_command(link, program), output);
    if (result == TOOL_FAILED)
        report_undefined(link, output->str);
    if (result == TOOL_FAILED && link->job->outcome == BUILD_DONE)
        report_output(link, output, SEVERITY_ERROR);
    if (result == TOOL_SUCCEEDED && output->len)
        report_output(link, output, SEVERITY_WARNING);
    return result == TOOL_SUCCEEDED;
}

static bool check_cpp_library(Job *job)
{
    g_autofree char *path = runtime_file(job, "cpp.a");
    return access(path, R_OK) == 0 ||
           job_report(job, SEVERITY_BROKEN, (FileLine){0},
                      "install libstdc++-arm-none-eabi-newlib, and then make armlet again",
                      "this armlet was made without the C++ library");
}

bool link_program(Job *job, const LinkInputs *inputs, const char *program)
{
    const GPtrArray *objects = inputs->objects;
    g_autoptr(Names) names = names_gather(job, objects);
    if (!names || (names->needs_cpp_library && !check_cpp_library(job)))
        return false;
    Link link = {job, inputs, names, inputs->script, false};
    if (!link.script)
        link.script = script_in_flags(job->request->linker_flags);
    const InputFile *script = input_find(job, link.script);
    if (!entry_mark(job, objects, script ? script->text : NULL, &link.called))
        return false;

    names_type_routines(names, objects);
    names_use_linux_layouts(names, objects);
    g_autofree char *library = runtime_file(job, "library.a");
    if (needs_runtime(&link))
        names_keep_apart(names, objects, library);
    for (unsigned i = 0; i < objects->len; i++)
        if (!object_finish(job, objects->pdata[i], i))
            return false;
    return run_linker(&link, program) && stamp_program(job, objects, names, program);
}

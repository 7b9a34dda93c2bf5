#include "cli/toolchain/confine.h"

#include "cli/toolchain/guard.h"
#include "cli/toolchain/tool.h"

#include <stdlib.h>
#include <unistd.h>

static const char refusal_hint[] =
    "a submission may pull in only its own files, the assignment's, and the toolchain's headers";

static void add_folder(GString *folders, const char *parent, const char *name)
{
    g_autofree char *path = g_build_filename(parent, name, NULL);
    g_autofree char *real = realpath(path, NULL);
    if (real && !strchr(real, '\n'))
        g_string_append_printf(folders, "%s/\n", real);
}

static void add_toolchain(GString *folders, const char *parent, const char *tool)
{
    /* Beside the folder that holds the tool, in Debian's layout and in Arm's. */
    static const char *const toolchain[] = {"../lib/gcc/arm-none-eabi", "../lib/arm-none-eabi",
                                            "../include/newlib", "../arm-none-eabi"};
    g_autofree char *path = g_build_filename(parent, tool, NULL);
    g_autofree char *real = access(path, X_OK) == 0 ? realpath(path, NULL) : NULL;
    if (!real || strchr(real, '\n'))
        return;
    g_string_append_printf(folders, "%s\n", real); /* a script is read as well as run */
    g_autofree char *bin = g_path_get_dirname(real);
    for (size_t i = 0; i < G_N_ELEMENTS(toolchain); i++)
        add_folder(folders, bin, toolchain[i]);
}

static char *readable_folders(const Job *job, const char *tool)
{
    GString *folders = g_string_new(NULL);
    add_folder(folders, job->directory, NULL);
    add_folder(folders, scratch_path(job->scratch), NULL);
    add_folder(folders, job->runtime, NULL);

    /* The first in PATH may only be a wrapper for a later one. */
    g_auto(GStrv) places = g_strsplit(g_getenv("PATH") ? g_getenv("PATH") : "/usr/bin", ":", -1);
    for (char **place = places; *place; place++)
        add_toolchain(folders, *place, tool);
    return g_string_free(folders, FALSE);
}

bool confine_allows(const Job *job, const char *path)
{
    if (!job->request->confined)
        return true;
    g_autofree char *real = realpath(path, NULL);
    g_autofree char *own = g_strconcat(job->directory, "/", NULL);
    if (!real || g_str_has_prefix(real, own))
        return real != NULL;
    g_autofree char *folders = readable_folders(job, TOOL_COMPILER);
    return guard_folders_hold(folders, real);
}

/* The scratch folder's name is random, so a source cannot print it. */
static char *tag_of(const Job *job)
{
    return g_strconcat(strrchr(scratch_path(job->scratch), '/'), " guard: ", NULL);
}

char **confine_environment(const Job *job, const char *tool)
{
    g_autofree char *folders = readable_folders(job, tool);
    g_autofree char *tag = tag_of(job);
    const char *const settings[][2] = {
        {"PATH", g_getenv("PATH")},
        {"LD_LIBRARY_PATH", job->runtime}, /* LD_PRELOAD would split a path at its spaces */
        {"LD_PRELOAD", GUARD_LIBRARY},
        {"SOURCE_DATE_EPOCH", "0"}, /* fixes __DATE__ and __TIME__ */
        {GUARD_FOLDERS, folders},
        {GUARD_TAG, tag},
    };
    char **environment = NULL;
    for (size_t i = 0; i < G_N_ELEMENTS(settings); i++)
        if (settings[i][1])
            environment = g_environ_setenv(environment, settings[i][0], settings[i][1], TRUE);
    return environment;
}

/* The place in the tool's own complaint, which follows the guard's. */
static bool report_refusal(Job *job, const char *path, const char *complaint)
{
    g_auto(GStrv) groups =
        match_groups("^([^:\\n]+):(\\d+):(?:\\d+:)? (?:fatal )?error", complaint);
    FileLine place = groups ? (FileLine){groups[1], strtoul(groups[2], NULL, 10)} : (FileLine){0};
    return job_report(job, SEVERITY_ERROR, place, refusal_hint,
                      "refused to read %s, which is outside the submission", path);
}

bool confine_check_output(Job *job, const char *tool, GString *output)
{
    g_autofree char *tag = tag_of(job);
    g_autofree char *loaded = g_strconcat(tag, "\n", NULL);
    if (g_string_replace(output, loaded, "", 0) == 0)
        return job_report(job, SEVERITY_BROKEN, (FileLine){0},
                          "install armlet again, and use a dynamically linked toolchain",
                          "cannot confine %s: it did not load %s/%s", tool, job->runtime,
                          GUARD_LIBRARY);
    const char *refusal = strstr(output->str, tag);
    if (!refusal)
        return true;
    refusal += strlen(tag);
    g_autofree char *path = g_strndup(refusal, strcspn(refusal, "\n"));
    return report_refusal(job, path, strchrnul(refusal, '\n'));
}

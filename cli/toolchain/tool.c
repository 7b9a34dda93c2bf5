#include "cli/toolchain/tool.h"

#include "cli/toolchain/confine.h"
#include "cli/toolchain/guard.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

enum { MOST_OUTPUT = 1 << 20 };

static char **environment_for(const Job *job, const char *tool)
{
    char **environment = job->request->confined ? confine_environment(job, tool) : g_get_environ();
    environment = g_environ_unsetenv(environment, "PWD"); /* gcc and as would name folders apart */
    environment = g_environ_setenv(environment, "LC_ALL", "C", TRUE);
    return g_environ_setenv(environment, "TMPDIR", scratch_path(job->scratch), TRUE);
}

static void collect(int descriptor, GString *output)
{
    char buffer[4096];
    for (ssize_t size; (size = TEMP_FAILURE_RETRY(read(descriptor, buffer, sizeof buffer))) > 0;)
        if (output->len < MOST_OUTPUT)
            g_string_append_len(output, buffer, size);
}

static void report_not_started(Job *job, const char *tool, const GError *error)
{
    if (g_error_matches(error, G_FILE_ERROR, G_FILE_ERROR_NOENT))
        job_report(job, SEVERITY_BROKEN, (FileLine){0},
                   "on Debian or Ubuntu: sudo apt install gcc-arm-none-eabi "
                   "binutils-arm-none-eabi libnewlib-arm-none-eabi",
                   "building needs %s, which is not installed or not in PATH", tool);
    else
        job_report(job, SEVERITY_BROKEN, (FileLine){0}, NULL, "%s", error->message);
}

/* ENOSPC or EDQUOT if the tool failed for want of room, and otherwise 0. A source can print any
 * words that it likes, so the disk is asked too. */
static int lack_of_room(const Job *job, const char *output)
{
    if (!strstr(output, strerror(ENOSPC)) && !strstr(output, strerror(EDQUOT)))
        return 0;
    g_autofree char *path = g_build_filename(scratch_path(job->scratch), "room-XXXXXX", NULL);
    int probe = mkostemp(path, O_CLOEXEC);
    int cause = probe < 0 ? errno : posix_fallocate(probe, 0, GUARD_FILE_MIB << 20);
    if (probe >= 0) {
        unlink(path);
        close(probe);
    }
    return cause == ENOSPC || cause == EDQUOT ? cause : 0;
}

typedef struct Cap {
    int resource;
    rlim_t most;
    int signal_number; /* that passing it raises, or -1 */
    const char *complaint, *ulimit;
} Cap;

/* The cap that a tool ran into, or NULL. */
static const Cap *cap_met(int signal_number, const char *output)
{
    static const Cap caps[] = {
        {RLIMIT_CPU, GUARD_CPU_SECONDS, SIGXCPU, "time limit exceeded", "-t"},
        {RLIMIT_FSIZE, GUARD_FILE_MIB << 20, SIGXFSZ, "size limit exceeded", "-f"},
        {RLIMIT_AS, GUARD_MEMORY_MIB << 20, -1,
         "out of memory|memory exhausted|cannot allocate|failed to map segment", "-v"},
    };
    for (const Cap *cap = caps; cap < caps + G_N_ELEMENTS(caps); cap++)
        if (signal_number == cap->signal_number || matches(cap->complaint, output))
            return cap;
    return NULL;
}

static bool own_limit_is_lower(const Cap *cap)
{
    struct rlimit limit;
    return getrlimit(cap->resource, &limit) == 0 && limit.rlim_cur < cap->most;
}

static ToolResult judge_failure(Job *job, const char *tool, int status, const char *output)
{
    int signal_number = WIFSIGNALED(status) ? WTERMSIG(status) : 0;
    bool crashed = signal_number == SIGSEGV || signal_number == SIGABRT;
    const Cap *cap = cap_met(signal_number, output);
    int shortage = lack_of_room(job, output);
    if (cap && own_limit_is_lower(cap))
        job_report(job, SEVERITY_BROKEN, (FileLine){0}, "raise that limit, and try again",
                   "%s ran into this machine's ulimit %s", tool, cap->ulimit);
    else if (cap && job->request->confined)
        job_report(job, SEVERITY_ERROR, (FileLine){0},
                   "look for a huge .space or .rept, or a macro that never ends",
                   "the build passed its limits: %d s of processor time, %d MiB of memory, and "
                   "%d MiB in a file",
                   GUARD_CPU_SECONDS, GUARD_MEMORY_MIB, GUARD_FILE_MIB);
    else if (shortage)
        job_report_unwritable(job, shortage);
    else if (signal_number)
        job_report(job, crashed ? SEVERITY_ERROR : SEVERITY_BROKEN, (FileLine){0},
                   crashed ? "look for a damaged object file, or a macro that never ends"
                           : "check this machine's memory and limits, and try again",
                   "%s was killed by signal %d (%s)", tool, signal_number,
                   g_strsignal(signal_number));
    else
        return TOOL_FAILED;
    return TOOL_STOPPED;
}

ToolResult tool_run(Job *job, GStrvBuilder *command, GString *output)
{
    g_auto(GStrv) argv = g_strv_builder_end(command);
    g_strv_builder_unref(command);
    g_auto(GStrv) envp = environment_for(job, argv[0]);
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0) {
        job_report(job, SEVERITY_BROKEN, (FileLine){0}, NULL, "cannot run %s: %s", argv[0],
                   g_strerror(errno));
        return TOOL_STOPPED;
    }
    g_autoptr(GError) error = NULL;
    ChildOptions options = {argv, envp, job->directory, .output = ends[1]};
    pid_t child = child_start(&options, &error);
    close(ends[1]);
    collect(ends[0], output);
    close(ends[0]);
    if (child < 0) {
        report_not_started(job, argv[0], error);
        return TOOL_STOPPED;
    }
    int status = child_wait(child);
    if (job->request->confined && !confine_check_output(job, argv[0], output))
        return TOOL_STOPPED;
    return status == 0 ? TOOL_SUCCEEDED : judge_failure(job, argv[0], status, output->str);
}

void tool_add_flags(GStrvBuilder *command, char *const *flags)
{
    for (; flags && *flags; flags++)
        g_strv_builder_add(command, *flags);
}

void tool_add_file(GStrvBuilder *command, const char *name)
{
    g_autofree char *safe = g_strconcat(strchr("-@=$", name[0]) ? "./" : "", name, NULL);
    g_strv_builder_add(command, safe);
}

const char *tool_flag_value(char *const *flags, const char *prefix)
{
    const char *value = NULL;
    for (; flags && *flags; flags++)
        if (g_str_has_prefix(*flags, prefix))
            value = *flags + strlen(prefix);
    return value;
}

#include "cli/toolchain/job.h"

#include "cli/toolchain/stage.h"

#include <errno.h>
#include <stdio.h>

enum { MOST_MESSAGES = 10, LONGEST_QUOTE = 200 };

static void append_clipped(GString *out, const char *text, size_t most)
{
    size_t length = strnlen(text, most + 1);
    g_string_append_len(out, text, MIN(length, most));
    g_string_append(out, length > most ? "...\n" : "\n");
}

/* Whether a message is to be shown. After one mistake in a macro, thousands may follow. */
static bool count(Job *job, Severity severity)
{
    if (severity == SEVERITY_NOTE)
        return true;
    if (severity == SEVERITY_WARNING)
        return ++job->warnings <= MOST_MESSAGES;
    job->outcome = MAX(job->outcome, severity == SEVERITY_ERROR ? BUILD_REJECTED : BUILD_BROKEN);
    if (++job->errors == MOST_MESSAGES + 1)
        g_string_append(job->messages, "armlet: more errors follow these; mend these first\n");
    return job->errors <= MOST_MESSAGES;
}

bool job_report(Job *job, Severity severity, FileLine place, const char *hint, const char *format,
                ...)
{
    static const char *const labels[] = {"note", "warning", "error", "error"};
    if (!count(job, severity))
        return false;

    /* The assembler forgets the line marker when it cannot open an included file. */
    const char *original = place.file ? g_hash_table_lookup(job->copies, place.file) : NULL;
    if (original)
        place = (FileLine){original, MAX(place.line, STAGE_ADDED_LINES) - STAGE_ADDED_LINES};

    GString *out = job->messages;
    if (!place.file)
        g_string_append(out, "armlet: ");
    else if (!place.line)
        g_string_append_printf(out, "%s: %s: ", place.file, labels[severity]);
    else
        g_string_append_printf(out, "%s:%u: %s: ", place.file, place.line, labels[severity]);

    va_list arguments;
    va_start(arguments, format);
    g_autofree char *problem = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    append_clipped(out, problem, 5 * (size_t)LONGEST_QUOTE);

    const InputFile *source =
        place.line && severity != SEVERITY_NOTE ? input_find(job, place.file) : NULL;
    g_autofree char *line = source ? input_line(source, source->text, place.line) : NULL;
    if (line) {
        g_string_append_printf(out, "%5u | ", place.line);
        append_clipped(out, line, LONGEST_QUOTE);
    }
    if (hint)
        g_string_append_printf(out, "hint: %s\n", hint);
    return false;
}

char *job_path(const Job *job, const char *name)
{
    return g_path_is_absolute(name) ? g_strdup(name) : g_build_filename(job->directory, name, NULL);
}

char *job_temporary(Job *job, const char *suffix)
{
    return g_strdup_printf("%s/%u%s", scratch_path(job->scratch), ++job->files_made, suffix);
}

bool job_report_unwritable(Job *job, int cause)
{
    return job_report(job, SEVERITY_BROKEN, (FileLine){0},
                      "make room there, or set TMPDIR to another folder", "cannot write in %s: %s",
                      g_get_tmp_dir(), g_strerror(cause));
}

bool job_write(Job *job, const char *path, const void *bytes, size_t size)
{
    FILE *file = fopen(path, "wbe");
    bool written = file && fwrite(bytes, 1, size, file) == size;
    return (file && fclose(file) == 0 && written) || job_report_unwritable(job, errno);
}

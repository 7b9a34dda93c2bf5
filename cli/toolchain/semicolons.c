#include "cli/toolchain/semicolons.h"

#include "cli/toolchain/complaints.h"
#include "cli/toolchain/input.h"

enum { MOST_SEARCHES = 100 };

/* A statement, a `;`, and something that no one would write as a comment. Much else assembles by
 * chance, such as `; r0 = total` and `; Step 2:`, and a whole line after `;` is code put aside. */
static const char two_statements[] =
    "^[^;]*[^;\\s]\\h*;\\h*(?:[\\w.$]+:\\h*)?(?:\\.[a-z]+\\h+\\S|nop\\h*(?:;|$)|(?:svc|swi)\\h+#?"
    "\\d|"
    "[a-z][\\w.]*\\h+\\{?(?:[rsdq]\\d+|sp|lr|pc|fp|ip)\\b\\h*(?:[-,}!;]|$)|"
    "b[a-z]{0,3}\\h+([\\w.$]+)\\h*(?:;|$))";

static bool branches_to_nothing(Job *job, const InputFile *source, const GMatchInfo *match)
{
    g_autofree char *target = g_match_info_fetch(match, 1);
    g_autofree char *statement = g_match_info_fetch(match, 0);
    return target && *target && !g_ascii_isdigit(*target) && !matches(";\\h*bl\\h", statement) &&
           !input_definition(job, source->name, target).line;
}

/* The first line that assembled with two statements on it, or 0. */
static unsigned separator_line(Job *job, const InputFile *source, const GPtrArray *complaints)
{
    g_autoptr(GHashTable) failed = g_hash_table_new(NULL, NULL);
    for (unsigned i = 0; i < complaints->len; i++) {
        const Complaint *complaint = complaints->pdata[i];
        if (complaint->error && g_strcmp0(complaint->file, source->name) == 0)
            g_hash_table_add(failed, GUINT_TO_POINTER(complaint->line));
    }
    g_autoptr(GRegex) form = pattern_new(two_statements, G_REGEX_CASELESS);
    unsigned searches = 0; /* each reads the whole file */
    for (unsigned line = 1; line <= source->starts->len; line++) {
        g_autofree char *code = input_line(source, source->code, line);
        g_autoptr(GMatchInfo) match = NULL;
        if (!g_hash_table_contains(failed, GUINT_TO_POINTER(line)) &&
            g_regex_match(form, code, 0, &match) && ++searches <= MOST_SEARCHES &&
            !branches_to_nothing(job, source, match))
            return line;
    }
    return 0;
}

bool semicolons_settle(Job *job, const GPtrArray *complaints, FileLine *comment)
{
    for (unsigned i = 0; i < complaints->len; i++) {
        const Complaint *complaint = complaints->pdata[i];
        InputFile *source = complaint->error ? input_find(job, complaint->file) : NULL;
        if (!source || source->semicolon_comments)
            continue;
        g_autofree char *code = input_line(source, source->code, complaint->line);
        if (!code || !strchr(code, ';'))
            continue;

        unsigned separator = separator_line(job, source, complaints);
        if (separator)
            return job_report(job, SEVERITY_ERROR, (FileLine){source->name, separator},
                              "start comments with '@', or give each statement its own line",
                              "';' separates two statements here, but %s:%u assembles only if it "
                              "starts a comment (%s)",
                              source->name, complaint->line, complaint->text);
        input_use_semicolon_comments(source);
        if (!comment->file)
            *comment = (FileLine){source->name, complaint->line};
    }
    return true;
}

#include "cli/toolchain/assemble.h"

#include "cli/toolchain/compile.h"
#include "cli/toolchain/complaints.h"
#include "cli/toolchain/hints.h"
#include "cli/toolchain/semicolons.h"
#include "cli/toolchain/stage.h"
#include "cli/toolchain/tool.h"

typedef struct Assembly {
    Job *job;
    const InputFile *source;
    const char *text, *object;
} Assembly;

typedef struct Attempt {
    ToolResult result;
    GPtrArray *complaints;
} Attempt;

static void attempt_clear(Attempt *attempt)
{
    g_clear_pointer(&attempt->complaints, g_ptr_array_unref);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Attempt, attempt_clear)

static GStrvBuilder *assembler_command(const Assembly *assembly, const char *copy)
{
    GStrvBuilder *command = g_strv_builder_new();
    /* A file's own .cpu, .arch or .fpu replaces this wide target. */
    g_strv_builder_add_many(command, TOOL_ASSEMBLER, "-mfpu=neon-vfpv4", "-mimplicit-it=always",
                            "-mno-warn-deprecated", "--gdwarf-5", NULL);
    char *const *flags = assembly->job->request->assembler_flags;
    if (!tool_flag_value(flags, "-mcpu="))
        g_strv_builder_add(command, "-march=armv7ve");
    tool_add_flags(command, flags);

    g_autofree char *folder = g_path_get_dirname(assembly->source->name);
    g_strv_builder_add(command, "-I");
    tool_add_file(command, folder);
    g_strv_builder_add_many(command, copy, "-o", assembly->object, NULL);
    return command;
}

static Attempt attempt(const Assembly *assembly, const char *prelude)
{
    Job *job = assembly->job;
    g_autofree char *copy = stage_source(job, assembly->source, assembly->text, prelude);
    g_autoptr(GString) output = g_string_new(NULL);
    ToolResult result =
        copy ? tool_run(job, assembler_command(assembly, copy), output) : TOOL_STOPPED;
    return (Attempt){result, complaints_parse(output->str, result == TOOL_FAILED)};
}

static const Complaint *complained_of(const Attempt *tried, const char *pattern)
{
    g_autoptr(GRegex) regex = tried->complaints->len ? pattern_new(pattern, 0) : NULL;
    for (unsigned i = 0; i < tried->complaints->len; i++) {
        const Complaint *complaint = tried->complaints->pdata[i];
        if (g_regex_match(regex, complaint->text, 0, NULL))
            return complaint;
    }
    return NULL;
}

/* If the file fails as it is, whichever has fewer errors: that, or unified syntax. */
static void try_unified_syntax(const Assembly *assembly, Attempt *best)
{
    if (best->result != TOOL_FAILED)
        return;
    bool thumb =
        complained_of(best, "Thumb-only|support ARM opcodes|`(cbn?z|tb[bh]|orn)\\b.*in ARM mode");
    if (!thumb && input_search(assembly->source, "(?i)^\\h*\\.syntax\\b"))
        return;
    Attempt other = attempt(assembly, thumb ? ".syntax unified; .thumb" : ".syntax unified");
    if (other.result != TOOL_FAILED || other.complaints->len < best->complaints->len) {
        attempt_clear(best);
        *best = other;
    } else {
        attempt_clear(&other);
    }
}

bool assemble_report_misaligned(Job *job, const char *name)
{
    /* The first instruction that follows small data with only labels and declarations between. */
    static const char pattern[] =
        "(?i)\\.(asci[iz]|string|byte|hword|short|space|skip)\\b.*\\n"
        "(?:\\s|[\\w.$]+:|;|\\.(?:globa?l|type|extern|text|word|int|long|equ|func)\\b.*)*+\\K[a-z]";
    const InputFile *source = input_find(job, name);
    return job_report(job, SEVERITY_ERROR,
                      (FileLine){name, source ? input_search(source, pattern) : 0},
                      "put .balign 4 after the strings or bytes above, or move them to .data",
                      "instructions begin at an address that is not a multiple of 4");
}

static void report_complaint(const Assembly *assembly, const Complaint *complaint)
{
    Job *job = assembly->job;
    FileLine place = {complaint->file ? complaint->file : assembly->source->name, complaint->line};
    if (strstr(complaint->text, "unaligned opcodes")) {
        assemble_report_misaligned(job, assembly->source->name);
        return;
    }
    const InputFile *source = input_find(job, place.file);
    g_autofree char *code = source ? input_line(source, source->code, place.line) : NULL;
    Advice advice = advice_for_assembler(complaint->text, code ? code : "");
    g_auto(GStrv) undefined = match_groups("^undefined symbol (\\S+) used", complaint->text);
    const char *cause = undefined ? hint_for_undefined(source, undefined[1]) : NULL;
    advice.hint = cause ? cause : advice.hint;
    job_report(job, complaint->error ? SEVERITY_ERROR : SEVERITY_WARNING, place,
               complaint->error ? advice.hint : NULL, "%s",
               advice.problem ? advice.problem : complaint->text);
}

static void report_attempt(const Assembly *assembly, const Attempt *tried)
{
    const Complaint *last = NULL;
    for (unsigned i = 0; i < tried->complaints->len; i++) {
        const Complaint *complaint = tried->complaints->pdata[i];
        bool repeats = last && last->error && last->line == complaint->line &&
                       g_strcmp0(last->file, complaint->file) == 0;
        if (!repeats && assembly->job->errors + assembly->job->warnings < 100)
            report_complaint(assembly, complaint);
        /* What the missing file defines is missing too, and would only be more errors. */
        if (g_str_has_prefix(complaint->text, "can't open"))
            return;
        last = complaint;
    }
}

/* The assembler only warns of it, and takes the rest of the file as the string. */
static bool report_open_string(Job *job, const Attempt *tried)
{
    const Complaint *first = complained_of(tried, "unterminated string");
    if (!first || !complained_of(tried, "end of file in string"))
        return false;
    job_report(job, SEVERITY_ERROR, (FileLine){first->file, first->line},
               "end it with a straight double quote, \"; curly quotes do not count",
               "this string is never closed");
    return true;
}

static bool report_other_language(Job *job, const InputFile *source)
{
    unsigned line = 0;
    Advice advice = advice_for_language(source, &line);
    if (line)
        job_report(job, SEVERITY_ERROR, (FileLine){source->name, line}, advice.hint, "%s",
                   advice.problem);
    return line != 0;
}

/* A .S file is often only a .s file in capitals, whose `# if...` comments are not for cpp. */
static bool needs_preprocessor(const Job *job, const InputFile *source)
{
    return g_str_has_suffix(source->name, ".S") &&
           (tool_flag_value(job->request->compiler_flags, "-D") ||
            matches("(?-i)^\\h*#\\h*(include\\h*[\"<]|endif\\b)|^\\h*#(define|error)\\h|"
                    "^\\h*#\\h+define\\h+[A-Z_]",
                    source->text));
}

bool assemble(Job *job, const char *name, const char *object)
{
    const InputFile *source = input_load(job, name);
    if (!source)
        return false;
    g_autofree char *expanded = NULL;
    if (needs_preprocessor(job, source)) {
        expanded = preprocess(job, source);
        if (!expanded)
            return false;
    }
    Assembly assembly = {job, source, expanded ? expanded : source->text, object};
    g_auto(Attempt) best = attempt(&assembly, "");
    if (best.result == TOOL_FAILED && report_other_language(job, source))
        return false;

    /* This comes first, or a line of two statements would lose one for want of a .syntax. */
    try_unified_syntax(&assembly, &best);
    FileLine comment = {0};
    if (best.result == TOOL_FAILED && !semicolons_settle(job, best.complaints, &comment))
        return false;
    if (comment.file) {
        attempt_clear(&best);
        best = attempt(&assembly, "");
        try_unified_syntax(&assembly, &best);
    }
    if (report_open_string(job, &best))
        return false;

    if (best.result != TOOL_STOPPED)
        report_attempt(&assembly, &best);
    if (best.result == TOOL_FAILED)
        job->outcome = MAX(job->outcome, BUILD_REJECTED);
    if (best.result == TOOL_SUCCEEDED && comment.file)
        job_report(job, SEVERITY_NOTE, comment, NULL,
                   "reading ';' as the start of a comment; GNU as itself needs '@' or '//'");
    return best.result == TOOL_SUCCEEDED;
}

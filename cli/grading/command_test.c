/* `armlet test`: one submission against a suite. */
#include "cli/commands.h"
#include "cli/grading/files.h"
#include "cli/grading/overrides.h"
#include "cli/grading/record.h"
#include "cli/grading/report.h"
#include "cli/options.h"

#include <unistd.h>

static const struct Format {
    const char *name;
    void (*write)(Text *out, const json_t *report);
} formats[] = {
    {"text", report_as_text},
    {"json", report_as_json},
    {"tap", report_as_tap},
    {"junit", report_as_junit},
    {"gradescope", report_as_gradescope},
};

typedef struct Request {
    const struct Format *format;
    gboolean show_hidden, record, overwrite;
} Request;

static gboolean choose_format(G_GNUC_UNUSED const char *option, const char *name, void *request,
                              GError **error)
{
    for (size_t i = 0; i < G_N_ELEMENTS(formats); i++)
        if (strcmp(name, formats[i].name) == 0) {
            ((Request *)request)->format = &formats[i];
            return true;
        }
    g_set_error(error, G_OPTION_ERROR, G_OPTION_ERROR_BAD_VALUE,
                "--format: '%s' is not one of text, json, tap, junit and gradescope", name);
    return false;
}

static bool test_submission(const Request *request, const Options *options, Text *out, bool *passed,
                            GError **error)
{
    char **operands = options->files;
    g_autoptr(TestSuite) suite =
        suite_open(operands[0], request->record ? SUITE_TO_RECORD : SUITE_TO_JUDGE, options, error);
    g_autoptr(Grader) grader = suite ? grader_create(suite, error) : NULL;
    g_autoptr(Submission) submission = grader ? grader_open(grader, operands + 1, error) : NULL;
    if (!submission)
        return false;
    if (request->record)
        return record_outputs(grader, submission, request->overwrite, out, passed, error);

    Disclosure disclosure = request->show_hidden ? DISCLOSE_ALL : DISCLOSE_VISIBLE;
    if (!grader_run(grader, submission, disclosure, error))
        return false;
    g_autoptr(json_t) report = report_create(submission);
    request->format->write(out, report);
    *passed = member_number(report, "passed") == suite->cases->len;
    return true;
}

int command_test(int argc, char **argv)
{
    Request request = {.format = formats};
    const GOptionEntry entries[] = {
        {"format", 0, G_OPTION_FLAG_FILENAME, G_OPTION_ARG_CALLBACK, choose_format,
         "text, json, tap, junit or gradescope", "FORMAT"},
        {"show-hidden", 0, 0, G_OPTION_ARG_NONE, &request.show_hidden,
         "Explain hidden cases too: for staff only", NULL},
        {"record", 0, 0, G_OPTION_ARG_NONE, &request.record,
         "Write missing expected outputs from a model solution", NULL},
        {"overwrite", 0, 0, G_OPTION_ARG_NONE, &request.overwrite,
         "With --record, replace those that exist", NULL},
        G_OPTION_ENTRY_NULL,
    };
    const Syntax syntax = {
        .operands = "CASES FILE...",
        .summary = "Builds a program once, and runs it on every case in the folder CASES.\n"
                   "FILE... is its source files, or one folder, or one ELF.",
        .epilogue =
            "A case is NAME.out, with NAME.in and NAME.args if it needs them. suite.ini and\n"
            "NAME.ini set points, limits, checks and more: see grading.md in the manual.\n"
            "The status is 0 if all cases pass, 1 if not, and 125 if the suite is wrong.",
        .least_files = 2,
        .groups = OVERRIDE_OPTIONS,
        .entries = entries,
        .context = &request,
    };
    int status;
    g_autoptr(Options) options = options_parse(&syntax, argc, argv, &status);
    if (!options)
        return status;
    if (request.overwrite && !request.record)
        return terminal_error("--overwrite goes with --record");
    if (request.record && request.format != formats)
        return terminal_error("--record writes no report, so it takes no --format");

    g_autoptr(GString) text = g_string_new(NULL);
    g_autoptr(GError) error = NULL;
    Text out = {text, terminal_has_colour(STDOUT_FILENO)};
    bool passed;
    if (!test_submission(&request, options, &out, &passed, &error) ||
        !output_whole(span_of_string(text), &error))
        return terminal_error("%s", error->message);
    return passed ? 0 : 1;
}

#include "cli/grading/grader.h"

#include "cli/grading/files.h"
#include "cli/grading/harness.h"
#include "cli/grading/private_copy.h"
#include "cli/settings.h"

Grader *grader_create(const TestSuite *suite, GError **error)
{
    Scratch *scratch = scratch_create(error);
    if (!scratch)
        return NULL;
    Grader *grader = g_new(Grader, 1);
    *grader = (Grader){
        .suite = suite,
        .scratch = scratch,
        .build_folder = g_build_filename(scratch_path(scratch), "submission", NULL),
        .place = {g_build_filename(scratch_path(scratch), "case", NULL), g_string_new(NULL),
                  g_string_new(NULL)},
    };
    return grader;
}

void grader_free(Grader *grader)
{
    scratch_remove(grader->scratch);
    g_free(grader->build_folder);
    g_free(grader->place.folder);
    g_string_free(grader->place.output, true);
    g_string_free(grader->place.errors, true);
    g_free(grader);
}

static void add_note(Build *build, const char *note)
{
    g_autofree char *messages = build->messages;
    build->messages = g_strconcat(messages, note, NULL);
}

static bool build_copy(Grader *grader, Submission *submission, GError **error)
{
    g_autofree char *choice = NULL;
    g_auto(GStrv) files = private_copy_make(grader->suite, submission->operands,
                                            grader->build_folder, &choice, error);
    if (!files)
        return false;
    Build *build = submission->build = harness_build(grader->suite, files, grader->build_folder);
    if (build_lacks_included_file(build))
        add_note(build, "note: a test sees only the files that are handed in: name each file that "
                        "the program includes, or the folder that holds them all\n");
    else if (choice && build->outcome == BUILD_REJECTED)
        add_note(build, choice);
    return harness_check_build(build, error);
}

static Image *open_program(Grader *grader, Submission *submission, GError **error)
{
    const TestSuite *suite = grader->suite;
    const char *first = submission->operands[0];
    bool is_folder;
    /* An ELF must not find the last submission's sources there either. */
    if (!folder_empty(grader->build_folder, error) ||
        !private_copy_inspect(first, &is_folder, error))
        return NULL;
    bool prebuilt = !is_folder && !submission->operands[1] && !build_accepts(first);
    if (prebuilt && suite->harness->len) {
        g_set_error(error, GRADING_ERROR, 0,
                    "%s: this suite links its harness with source files (.s, .S, .asm or .c)",
                    first);
        return NULL;
    }
    if (!prebuilt && !build_copy(grader, submission, error))
        return NULL;

    /* Debug information can name any file as its source, an expected output included. */
    g_autofree char *base = g_path_get_basename(first);
    ImageOptions options = {.name = base,
                            .entry = prebuilt ? suite->entry : NULL,
                            .sysroot = suite->sysroot,
                            .source_directory = grader->build_folder};
    g_autoptr(GError) problem = NULL;
    Image *image = image_open(prebuilt ? first : submission->build->program, &options, &problem);
    if (!image)
        g_set_error_literal(error, GRADING_ERROR, 0, problem->message);
    /* A submission need not have every routine that the suite excuses. */
    for (char **waiver = suite->waivers; image && waiver && *waiver; waiver++)
        parse_waiver(*waiver, image, NULL);
    return image;
}

Submission *grader_open(Grader *grader, char *const *operands, GError **error)
{
    g_autoptr(Submission) submission = g_new(Submission, 1);
    *submission = (Submission){.suite = grader->suite,
                               .operands = operands,
                               .outcomes = g_array_new(false, true, sizeof(Outcome))};
    g_array_set_clear_func(submission->outcomes, (GDestroyNotify)outcome_clear);

    g_autoptr(GError) problem = NULL;
    submission->image = open_program(grader, submission, &problem);
    if (problem && problem->domain != GRADING_ERROR) {
        g_propagate_error(error, g_steal_pointer(&problem));
        return NULL;
    }
    submission->messages = problem ? g_strconcat(problem->message, "\n", NULL)
                                   : g_strdup(submission->build ? submission->build->messages : "");
    return g_steal_pointer(&submission);
}

bool grader_run(Grader *grader, Submission *submission, Disclosure disclosure, GError **error)
{
    const GPtrArray *cases = grader->suite->cases;
    g_array_set_size(submission->outcomes, cases->len);
    for (unsigned i = 0; i < cases->len; i++) {
        const TestCase *test = cases->pdata[i];
        Outcome *outcome = &g_array_index(submission->outcomes, Outcome, i);
        bool explained = disclosure >= (test->hidden ? DISCLOSE_ALL : DISCLOSE_VISIBLE);
        if (!submission->image)
            outcome->verdict = VERDICT_NOT_BUILT;
        else if (!case_run(test, submission->image, &grader->place,
                           explained ? RUN_FOR_DETAILS : RUN_FOR_VERDICT, outcome, error))
            return false;
    }
    return true;
}

void submission_free(Submission *submission)
{
    g_array_unref(submission->outcomes);
    g_clear_pointer(&submission->image, image_close);
    g_clear_pointer(&submission->build, build_free);
    g_free(submission->messages);
    g_free(submission);
}

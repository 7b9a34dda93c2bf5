#include "cli/grading/replay.h"

#include "cli/final_registers.h"
#include "cli/grading/case_start.h"
#include "cli/grading/files.h"
#include "cli/grading/grader.h"
#include "cli/grading/overrides.h"
#include "cli/grading/suite_listing.h"
#include "cli/terminal.h"

#include <stdio.h>

struct Replay {
    const Options *options;
    TestSuite *suite;
    const TestCase *test;
    Grader *grader;
    Submission *submission;
    char *input_path;
};

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Replay, replay_close)

static const TestCase *find_case(const TestSuite *suite, const char *case_file, GError **error)
{
    g_autofree char *base = g_path_get_basename(case_file);
    g_autofree char *name = case_name_of(base);
    const TestCase *test = suite_find_case(suite, name ? name : base);
    if (!test)
        g_set_error(error, GRADING_ERROR, 0,
                    "--case: %s has no case %s; name one of a case's files", suite->directory,
                    name ? name : base);
    return test;
}

static bool prepare(Replay *replay, const char *case_file, GError **error)
{
    g_autofree char *directory = g_path_get_dirname(case_file);
    if (!(replay->suite = suite_open(directory, SUITE_TO_JUDGE, replay->options, error)) ||
        !(replay->test = find_case(replay->suite, case_file, error)))
        return false;
    /* Compiled again beside the submission, the harness has its source where GDB looks. */
    if (replay->suite->precompiled.objects)
        g_hash_table_remove_all(replay->suite->precompiled.objects);
    if (!(replay->grader = grader_create(replay->suite, error)) ||
        !(replay->submission = grader_open(replay->grader, replay->options->files, error)))
        return false;
    const char *folder = scratch_path(replay->grader->scratch);
    replay->input_path = g_build_filename(folder, "input", NULL);
    return file_place(folder, "input", span_of_bytes(replay->test->input), error);
}

Replay *replay_open(const char *case_file, const Options *options)
{
    if (options->entry || options->raw || *options->compiler_flags || *options->assembler_flags ||
        *options->linker_flags || options->sysroot) {
        terminal_error("--case builds and loads the program as its suite says; leave out the "
                       "options for that, or put them in suite.ini");
        return NULL;
    }
    g_autoptr(Replay) replay = g_new0(Replay, 1);
    g_autoptr(GError) error = NULL;
    replay->options = options;
    if (!prepare(replay, case_file, &error)) {
        terminal_error("%s", error->message);
        return NULL;
    }
    g_autofree char *messages = terminal_safe(replay->submission->messages);
    fputs(messages, stderr);
    return replay->submission->image ? g_steal_pointer(&replay) : NULL;
}

void replay_close(Replay *replay)
{
    g_clear_pointer(&replay->submission, submission_free);
    g_clear_pointer(&replay->grader, grader_free);
    g_clear_pointer(&replay->suite, suite_unload);
    g_free(replay->input_path);
    g_free(replay);
}

Image *replay_take_image(Replay *replay)
{
    return g_steal_pointer(&replay->submission->image);
}

const char *replay_input(const Replay *replay)
{
    return replay->input_path;
}

bool replay_enters_program(const Replay *replay)
{
    return case_handles_state(replay->test);
}

bool replay_calls_routine(const Replay *replay)
{
    return replay->test->routine != NULL;
}

void replay_configure(const Replay *replay, SessionConfig *config)
{
    options_apply(replay->options, config);
    case_configure(replay->test, replay->grader->place.folder, config);
    if (replay->options->argv[1])
        config->launch.argv = replay->options->argv;
}

Session *replay_start(const Replay *replay, Image *image, const SessionConfig *config,
                      GError **error)
{
    if (!case_fill_folder(replay->test, config->host.directory, error))
        return NULL;
    g_autoptr(Session) session = session_start(image, config, error);
    if (session && replay_enters_program(replay) && run_to_user_entry(session) &&
        !case_enter(replay->test, session, error))
        return NULL;
    return g_steal_pointer(&session);
}

char *replay_explain(const Replay *replay, const Stop *stop)
{
    if (!case_call_returned(replay->test, stop))
        return NULL;
    g_autofree char *words = g_strdup_printf(
        "note: %s has returned to the case, which looks at registers and memory now\n",
        replay->test->routine);
    return terminal_safe(words);
}

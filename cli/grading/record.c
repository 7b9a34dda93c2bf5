#include "cli/grading/record.h"

#include "cli/grading/case_start.h"
#include "cli/grading/files.h"

typedef struct Recorder {
    const TestCase *test;
    bool overwrite;
    Text *out;
    bool *complete;
    GError **error;
} Recorder;

static bool record_file(const Recorder *recorder, const SuiteFile *file, Span written)
{
    Difference difference;
    bool agrees =
        file->contents && compare_text(&recorder->test->comparison, span_of_bytes(file->contents),
                                       written, &difference);
    if (agrees) {
        text_add(recorder->out, "same   %s\n", file->path);
        return true;
    }
    if (file->contents && !recorder->overwrite) {
        text_add(recorder->out, "kept   %s, though the model differs; --overwrite replaces it\n",
                 file->path);
        return true;
    }
    g_autofree char *folder = g_path_get_dirname(file->path);
    g_mkdir_with_parents(folder, 0777); /* if that fails, so does the write */
    if (!file_publish(file->path, written, recorder->error))
        return false;
    text_add(recorder->out, "wrote  %s\n", file->path);
    return true;
}

static bool record_case(const Recorder *recorder, const Workplace *place)
{
    const TestCase *test = recorder->test;
    bool silent = !test->output.contents && !place->output->len;
    if (silent && !case_expects_more(test) && case_handles_state(test)) {
        /* An empty NAME.out would let any answer pass. */
        *recorder->complete = false;
        text_add_styled(recorder->out, STYLE_RED, "FAIL");
        text_add(recorder->out,
                 "   %s was not recorded: it prints nothing; write its answer under [expect]\n",
                 test->name);
        return true;
    }
    bool about_output = !silent || !case_expects_more(test);
    if ((about_output && !record_file(recorder, &test->output, span_of_string(place->output))) ||
        (test->errors.contents &&
         !record_file(recorder, &test->errors, span_of_string(place->errors))))
        return false;
    for (unsigned i = 0; i < test->expected_files->len; i++) {
        const SuiteFile *file = test->expected_files->pdata[i];
        g_autoptr(GBytes) written = workplace_file(place, file->name);
        if (!record_file(recorder, file, span_of_bytes(written)))
            return false;
    }
    return true;
}

bool record_outputs(Grader *grader, Submission *model, bool overwrite, Text *out, bool *complete,
                    GError **error)
{
    const GPtrArray *cases = grader->suite->cases;
    text_add(out, "%s", model->messages);
    *complete = model->image != NULL;
    g_array_set_size(model->outcomes, cases->len);
    for (unsigned i = 0; model->image && i < cases->len; i++) {
        Recorder recorder = {cases->pdata[i], overwrite, out, complete, error};
        Outcome *outcome = &g_array_index(model->outcomes, Outcome, i);
        if (!case_run(recorder.test, model->image, &grader->place, RUN_TO_RECORD, outcome, error))
            return false;
        if (outcome->verdict == VERDICT_PASSED) {
            if (!record_case(&recorder, &grader->place))
                return false;
            continue;
        }
        *complete = false;
        text_add_styled(out, STYLE_RED, "FAIL");
        text_add(out, "   %s was not recorded: %s\n%s", recorder.test->name,
                 verdict_words(outcome->verdict), outcome->details);
        for (unsigned w = 0; w < outcome->warnings->len; w++)
            text_add(out, "%s", (char *)outcome->warnings->pdata[w]);
    }
    return true;
}

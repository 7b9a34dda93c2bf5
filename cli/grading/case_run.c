#include "cli/grading/case_run.h"

#include "cli/explain/explain.h"
#include "cli/final_registers.h"
#include "cli/grading/case_start.h"
#include "cli/grading/excerpt.h"
#include "cli/grading/value_match.h"
#include "loader/listing.h"

#include <unistd.h>

enum { SHOWN_WARNINGS = 10, STATIC_DATA_ALLOWANCE = 16 << 20 };

static const struct {
    const char *kind, *words;
} verdicts[] = {
#define X(id, kind, words) {kind, words},
    ALL_VERDICTS(X)
#undef X
};

const char *verdict_kind(Verdict verdict)
{
    return verdicts[verdict].kind;
}

const char *verdict_words(Verdict verdict)
{
    return verdicts[verdict].words;
}

void outcome_clear(Outcome *outcome)
{
    g_clear_pointer(&outcome->details, g_free);
    g_clear_pointer(&outcome->warnings, g_ptr_array_unref);
}

typedef struct Run {
    const TestCase *test;
    Workplace *place;
    Session *session;
    Span unread;
    Outcome *outcome;
    GString *findings; /* NULL if only the verdict is wanted */
    bool warning_fails[CHECK_COUNT];
} Run;

/* Returns where to explain the failure, or NULL. */
static GString *fail(Run *run, Verdict verdict)
{
    if (run->outcome->verdict == VERDICT_PASSED || verdict < run->outcome->verdict)
        run->outcome->verdict = verdict;
    return run->findings;
}

G_GNUC_PRINTF(3, 4) static void fail_because(Run *run, Verdict verdict, const char *format, ...)
{
    if (!fail(run, verdict))
        return;
    va_list arguments;
    va_start(arguments, format);
    g_string_append_vprintf(run->findings, format, arguments);
    va_end(arguments);
    g_string_append_c(run->findings, '\n');
}

static ssize_t read_input(void *context, void *buffer, size_t size)
{
    Span *unread = &((Run *)context)->unread;
    size = MIN(size, unread->size);
    memcpy(buffer, unread->data, size);
    *unread = (Span){unread->data + size, unread->size - size};
    return (ssize_t)size;
}

static ssize_t keep_output(void *context, int stream, const void *buffer, size_t size)
{
    Workplace *place = ((Run *)context)->place;
    g_string_append_len(stream == STDERR_FILENO ? place->errors : place->output, buffer,
                        (gssize)size);
    return (ssize_t)size;
}

static void keep_warning(void *context, G_GNUC_UNUSED const Machine *m, const Stop *warning)
{
    Run *run = context;
    Check check = stop_check(warning);
    bool first_failure = check < CHECK_COUNT && run->warning_fails[check];
    if (first_failure) {
        run->warning_fails[check] = false;
        fail_because(run, VERDICT_WARNING, "a [%s] warning fails this case", check_name(check));
    }
    GPtrArray *warnings = run->outcome->warnings;
    if (warnings && (first_failure || warnings->len < SHOWN_WARNINGS))
        g_ptr_array_add(warnings, explain_stop(run->session, warning, EXPLAIN_WARNING));
}

static void judge_values(Run *run)
{
    const TestCase *test = run->test;
    for (unsigned i = 0; i < test->expected_values->len; i++) {
        const Value *value = test->expected_values->pdata[i];
        g_autoptr(GError) error = NULL;
        g_autoptr(GBytes) expected = case_resolve_value(test, run->session, value, &error);
        g_autoptr(GBytes) actual =
            expected ? case_read_value(test, run->session, value, &error) : NULL;
        if (!actual)
            fail_because(run,
                         value->home == HOME_POINTER ? VERDICT_WRONG_VALUE : VERDICT_MISSING_LABEL,
                         "%s", error->message);
        else if (!value_matches(value, &test->comparison, span_of_bytes(expected),
                                span_of_bytes(actual), run->findings))
            fail(run, VERDICT_WRONG_VALUE);
    }
}

static void run_program_for_values(Run *run)
{
    bool left = run_until_leaving(run->session);
    if (left || stop_is_exit(&run->session->machine->stop))
        judge_values(run);
    if (left)
        session_run(run->session);
}

/* Any C library but armlet's keeps what was printed in a buffer until then. */
static void return_from_main(Session *session, const Cpu *at_main)
{
    Machine *m = session->machine;
    m->cpu = *at_main;
    m->cpu.r[0] = 0;
    machine_start(m, at_main->r[REG_LR], at_main->r[REG_SP]);
    session_run(session);
}

/* `at_main` is NULL unless such a library called the program's entry. */
static void run_routine(Run *run, const Cpu *at_main)
{
    const Stop *stop = session_run(run->session);
    if (case_call_returned(run->test, stop)) {
        judge_values(run);
        if (at_main)
            return_from_main(run->session, at_main);
    } else if (stop_is_exit(stop))
        fail_because(run, VERDICT_NO_RETURN,
                     "the program ended inside %s, which should return to its caller",
                     run->test->routine);
}

static bool run_from_entry(Run *run)
{
    Session *session = run->session;
    Cpu at_entry = session->machine->cpu;
    bool under_other_library = call_stack_depth(&session->machine->calls) &&
                               image_runtime(session->image) != RUNTIME_ARMLET;
    g_autoptr(GError) error = NULL;
    if (!case_enter(run->test, session, &error))
        fail_because(run, VERDICT_MISSING_LABEL, "%s", error->message);
    else if (run->test->routine)
        run_routine(run, under_other_library ? &at_entry : NULL);
    else
        run_program_for_values(run);
    return !error;
}

/* False if the program never had its chance, for a reason that has been given. */
static bool run_program(Run *run)
{
    if (!case_handles_state(run->test))
        session_run(run->session);
    else if (run_to_user_entry(run->session))
        return run_from_entry(run);
    else if (stop_is_exit(&run->session->machine->stop))
        fail_because(run, VERDICT_WRONG_VALUE, "the program ended before its entry point");
    return true;
}

static void judge_text(Run *run, const SuiteFile *file, Span actual, Verdict verdict)
{
    Span expected = span_of_bytes(file->contents);
    Difference difference;
    if (file->contents && !compare_text(&run->test->comparison, expected, actual, &difference) &&
        fail(run, verdict))
        excerpt_difference(run->findings, file->name, expected, actual, difference);
}

GBytes *workplace_file(const Workplace *place, const char *name)
{
    g_autofree char *path = g_build_filename(place->folder, name, NULL);
    char *data;
    size_t size;
    return g_file_get_contents(path, &data, &size, NULL) ? g_bytes_new_take(data, size) : NULL;
}

static void judge_writing(Run *run, RunPurpose purpose)
{
    const TestCase *test = run->test;
    if (purpose != RUN_TO_RECORD) {
        judge_text(run, &test->output, span_of_string(run->place->output), VERDICT_WRONG_OUTPUT);
        judge_text(run, &test->errors, span_of_string(run->place->errors), VERDICT_WRONG_ERRORS);
    }
    for (unsigned i = 0; i < test->expected_files->len; i++) {
        const SuiteFile *file = test->expected_files->pdata[i];
        g_autoptr(GBytes) written = workplace_file(run->place, file->name);
        if (!written)
            fail_because(run, VERDICT_WRONG_FILE, "the program did not write %s", file->name);
        else if (purpose != RUN_TO_RECORD)
            judge_text(run, file, span_of_bytes(written), VERDICT_WRONG_FILE);
    }
}

static Verdict verdict_of_stop(const Stop *stop)
{
    return stop->reason == STOP_INSTRUCTION_LIMIT ? VERDICT_INSTRUCTION_LIMIT
           : stop->reason == STOP_ENDLESS_LOOP    ? VERDICT_ENDLESS_LOOP
           : stop->reason == STOP_HOST_LIMIT      ? VERDICT_HOST_LIMIT
                                                  : VERDICT_FAULT;
}

static void add_explanation(Run *run)
{
    g_autofree char *explanation = explain_stop(run->session, &run->session->machine->stop, 0);
    g_string_append(run->findings, explanation);
}

static void judge_ending(Run *run, RunPurpose purpose)
{
    const Stop *stop = &run->session->machine->stop;
    if (stop_is_exit(stop) || case_call_returned(run->test, stop)) {
        judge_writing(run, purpose);
        if (run->test->status >= 0 && stop_exit_status(stop) != run->test->status)
            fail_because(run, VERDICT_WRONG_STATUS, "exit status: expected %d, got %d",
                         run->test->status, stop_exit_status(stop));
        if (run->findings && stop_is_exit(stop)) /* a halt may be why the output is short */
            add_explanation(run);
    } else if (fail(run, verdict_of_stop(stop))) {
        excerpt_tail(run->findings, "output until then", span_of_string(run->place->output));
        add_explanation(run);
    }
    if (run->outcome->verdict != VERDICT_PASSED && host_heap_was_full(run->session->host))
        fail_because(run, VERDICT_MEMORY_LIMIT,
                     "the program asked for more than its heap of %u KiB had left",
                     run->test->heap_size >> 10);
    if (run->findings && !run->test->errors.contents)
        excerpt_tail(run->findings, "stderr", span_of_string(run->place->errors));
}

/* Otherwise a huge .bss would be a way round the heap's limit. */
static bool static_data_fits(Run *run, const Image *image)
{
    size_t count;
    uint64_t size = 0, limit = MAX(run->test->heap_size, STATIC_DATA_ALLOWANCE);
    for (const Segment *segment = image_segments(image, &count); count--; segment++)
        size += segment->size;
    if (size > limit)
        fail_because(run, VERDICT_MEMORY_LIMIT,
                     "the program's code and data take %" G_GUINT64_FORMAT
                     " MiB, and the limit is %" G_GUINT64_FORMAT " MiB",
                     size >> 20, limit >> 20);
    return size <= limit;
}

static bool launch_and_judge(Run *run, Image *image, RunPurpose purpose, GError **error)
{
    SessionConfig config = session_default_config();
    case_configure(run->test, run->place->folder, &config);
    config.host.console = (Console){read_input, keep_output, run, false};

    g_autoptr(GError) refusal = NULL;
    g_autoptr(Session) session = session_start(image, &config, &refusal);
    if (g_error_matches(refusal, G_FILE_ERROR, G_FILE_ERROR_NOMEM))
        return grading_fail(error, "case %s: %s", run->test->name, refusal->message);
    if (!session) {
        fail_because(run, VERDICT_FAULT, "%s", refusal->message);
        return true;
    }
    run->session = session;
    Machine *m = session->machine;
    m->hooks.warn = keep_warning;
    m->hooks.warn_context = run;

    bool ran = run_program(run);
    if (m->stop.reason == STOP_HOST_ERROR)
        return grading_fail(error, "case %s: %s", run->test->name, m->stop.text);
    if (ran)
        judge_ending(run, purpose);
    if (run->findings)
        run->outcome->instructions = m->progress.instructions + m->progress.charged;
    return true;
}

static void describe_values(GString *out, const char *heading, const GPtrArray *values)
{
    for (unsigned i = 0; i < values->len; i++) {
        const Value *value = values->pdata[i];
        g_string_append_printf(out, "%s %s = %.100s%s\n", heading, value->name, value->text,
                               strlen(value->text) > 100 ? "..." : "");
    }
}

static char *describe_failure(const TestCase *test, const GString *findings)
{
    GString *out = g_string_new(NULL);
    for (char **argument = test->argv + 1; *argument; argument++) {
        g_string_append(out, argument == test->argv + 1 ? "arguments: " : " ");
        excerpt_quote(out, (Span){*argument, strlen(*argument)});
        g_string_append(out, argument[1] ? "" : "\n");
    }
    excerpt_head(out, "input", span_of_bytes(test->input));
    for (unsigned i = 0; i < test->given_files->len; i++) {
        const SuiteFile *file = test->given_files->pdata[i];
        excerpt_head(out, file->name, span_of_bytes(file->contents));
    }
    describe_values(out, "data:", test->data);
    describe_values(out, "set:", test->set);
    if (test->stack_arguments)
        g_string_append_printf(out, "on the stack: %.100s\n", test->stack_arguments->text);
    if (test->routine)
        g_string_append_printf(out, "call: %s\n", test->routine);
    return g_string_free(g_string_append(out, findings->str), false);
}

bool case_run(const TestCase *test, Image *image, Workplace *place, RunPurpose purpose,
              Outcome *outcome, GError **error)
{
    g_autoptr(GString) findings = purpose == RUN_FOR_VERDICT ? NULL : g_string_new(NULL);
    *outcome = (Outcome){.warnings = findings ? g_ptr_array_new_with_free_func(g_free) : NULL};
    Run run = {test, place, NULL, span_of_bytes(test->input), outcome, findings, {false}};
    memcpy(run.warning_fails, test->warning_fails, sizeof run.warning_fails);
    g_string_truncate(place->output, 0);
    g_string_truncate(place->errors, 0);

    if (!case_fill_folder(test, place->folder, error) ||
        (static_data_fits(&run, image) && !launch_and_judge(&run, image, purpose, error)))
        return false;
    if (findings && outcome->verdict != VERDICT_PASSED)
        outcome->details = describe_failure(test, findings);
    return true;
}

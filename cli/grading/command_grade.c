/* `armlet grade`: a class against a suite. Workers build and run; this process does all the
 * writing, so that stopping a worker never leaves half a report. */
#include "cli/commands.h"
#include "cli/grading/feedback.h"
#include "cli/grading/files.h"
#include "cli/grading/gradebook.h"
#include "cli/grading/overrides.h"
#include "cli/grading/pool.h"
#include "cli/grading/report.h"
#include "cli/interrupt.h"
#include "cli/options.h"

#include <sched.h>
#include <stdio.h>
#include <unistd.h>

/* The members of Marks, and the student's report. */
#define RESULT_TYPE "(ayayay)"

enum { MOST_JOBS = 256, LONGEST_PROBLEM = 200 };

typedef struct Class {
    GradebookFormat format;
    char *feedback_folder;
    int jobs;

    const TestSuite *suite;
    char **submissions, **feedback_names;
    Grader *grader; /* each worker makes its own */
    Gradebook *book;
    Marks **waiting; /* those that came ahead of their turn */
    unsigned next_row, finished;
    char *last_problem;
    bool show_progress;
} Class;

/* Warnings may come before it. */
static char *first_error(const char *messages)
{
    const char *start = strstr(messages, "error: ");
    while (start && start > messages && start[-1] != '\n')
        start--;
    if (!start)
        start = messages;
    return g_strndup(start, MIN(strcspn(start, "\n"), LONGEST_PROBLEM));
}

static GVariant *result_of(const Class *class, const Submission *submission)
{
    const GArray *outcomes = submission->outcomes;
    g_autofree uint8_t *verdicts = g_malloc(outcomes->len);
    for (unsigned i = 0; i < outcomes->len; i++)
        verdicts[i] = g_array_index(outcomes, Outcome, i).verdict;
    g_autofree char *problem = first_error(submission->image ? "" : submission->messages);
    g_autoptr(GString) text = g_string_new(NULL);
    g_autoptr(json_t) report = class->feedback_folder ? report_create(submission) : NULL;
    if (report)
        report_as_text(&(Text){text, false}, report);
    return g_variant_new("(@ay^ay^ay)",
                         g_variant_new_fixed_array(G_VARIANT_TYPE_BYTE, verdicts, outcomes->len, 1),
                         problem, text->str);
}

static GVariant *try_to_grade(Class *class, unsigned job, GError **error)
{
    if (!class->grader && !(class->grader = grader_create(class->suite, error)))
        return NULL;
    char *operands[] = {class->submissions[job], NULL};
    g_autoptr(Submission) submission = grader_open(class->grader, operands, error);
    Disclosure disclosure = class->feedback_folder ? DISCLOSE_VISIBLE : DISCLOSE_NONE;
    return submission && grader_run(class->grader, submission, disclosure, error)
               ? result_of(class, submission)
               : NULL;
}

static GVariant *grade_one(void *context, unsigned job)
{
    Class *class = context;
    g_autoptr(GError) error = NULL;
    GVariant *result = try_to_grade(class, job, &error);
    if (!error)
        return result;
    /* Whatever went wrong, the next submission starts with new folders. */
    g_clear_pointer(&class->grader, grader_free);
    return g_variant_new("(ay^ay^ay)", NULL, error->message, "");
}

static void erase_progress(const Class *class)
{
    if (class->show_progress)
        fprintf(stderr, "\r%40s\r", "");
}

static void draw_progress(const Class *class)
{
    if (class->show_progress)
        fprintf(stderr, "\rgraded %u of %u", class->finished, class->book->submission_count);
}

/* Rows come in the order of the command line. At the very end, gaps are passed over. */
static bool write_rows(Class *class, bool at_end, GError **error)
{
    for (; class->submissions[class->next_row]; class->next_row++) {
        g_autoptr(Marks) marks = g_steal_pointer(&class->waiting[class->next_row]);
        if (!marks && !at_end)
            break;
        if (!marks)
            continue;
        g_autoptr(GString) row = g_string_new(NULL);
        gradebook_add(class->book, class->submissions[class->next_row], marks, row);
        if (!output_whole(span_of_string(row), error))
            return false;
    }
    return true;
}

/* A missing tool would otherwise be reported for every student. */
static void report_problem(Class *class, unsigned job, const char *problem)
{
    if (g_strcmp0(problem, class->last_problem) == 0)
        return;
    g_free(class->last_problem);
    class->last_problem = g_strdup(problem);
    g_autofree char *name = report_name(class->submissions[job]);
    terminal_error("%s was not graded: %s", name, problem);
}

static bool finish_one(void *context, unsigned job, GVariant *result, const char *death,
                       GError **error)
{
    Class *class = context;
    g_autoptr(Marks) marks = g_new0(Marks, 1);
    g_autoptr(GVariant) verdicts = NULL;
    const char *report = "";
    if (result)
        g_variant_get(result, "(@ay^ay^&ay)", &verdicts, &marks->problem, &report);
    else
        marks->problem = g_strdup_printf("the process that was grading it died (%s)", death);

    erase_progress(class);
    if (verdicts && g_variant_n_children(verdicts)) {
        marks->verdicts = g_memdup2(g_variant_get_data(verdicts), class->suite->cases->len);
    } else {
        report_problem(class, job, marks->problem);
        report = "This submission has not been graded.\n";
    }
    if (class->feedback_folder) {
        g_autofree char *path =
            g_build_filename(class->feedback_folder, class->feedback_names[job], NULL);
        if (!file_publish(path, (Span){report, strlen(report)}, error))
            return false;
    }
    class->waiting[job] = g_steal_pointer(&marks);
    class->finished++;
    bool written = write_rows(class, false, error);
    draw_progress(class);
    return written;
}

/* Whatever stopped the run, the rows that were finished are written and the report is closed. */
static bool grade_class(Class *class, GString *opening, GError **error)
{
    unsigned count = class->book->submission_count;
    PoolWork work = {count,      MIN((unsigned)class->jobs, count),
                     grade_one,  G_VARIANT_TYPE(RESULT_TYPE),
                     finish_one, class};
    if (!output_whole(span_of_string(opening), error))
        return false;
    draw_progress(class);
    bool ran = pool_run(&work, error);
    erase_progress(class);

    g_autoptr(GString) ending = g_string_new(NULL);
    if (!write_rows(class, true, ran ? error : NULL))
        return false;
    gradebook_end(class->book, ending);
    return output_whole(span_of_string(ending), ran ? error : NULL) && ran;
}

static int conclude(const Class *class)
{
    const Gradebook *book = class->book;
    if (class->format != GRADEBOOK_TEXT && class->show_progress) {
        g_autoptr(GString) summary = g_string_new(NULL);
        gradebook_summary(book, summary);
        fputs(summary->str, stderr);
    }
    if (book->rows < book->submission_count) {
        terminal_error("interrupted; %u of %u submissions have their rows", book->rows,
                       book->submission_count);
        return 128 + interrupt_signal();
    }
    if (book->graded < book->rows)
        return terminal_error("%u of %u submissions were not graded, and have no score; put the "
                              "cause right and grade them again",
                              book->rows - book->graded, book->rows);
    if (book->rows == 1 && book->total_score == 0 &&
        g_file_test(*class->submissions, G_FILE_TEST_IS_DIR))
        terminal_error("note: a folder is one submission; to grade each thing in it, add /*");
    return 0;
}

static int run_class(Class *class, const Options *options)
{
    char **operands = options->files;
    g_autoptr(GError) error = NULL;
    g_autoptr(TestSuite) suite = suite_open(operands[0], SUITE_TO_JUDGE, options, &error);
    if (suite && class->feedback_folder && g_mkdir_with_parents(class->feedback_folder, 0777) != 0)
        file_failure(&error, "make", class->feedback_folder);
    if (error)
        return terminal_error("%s", error->message);

    g_autoptr(GString) opening = g_string_new(NULL);
    g_autoptr(Gradebook) book = gradebook_open(suite, class->format, operands + 1, opening);
    g_auto(GStrv) names = class->feedback_folder ? feedback_names(operands + 1) : NULL;
    class->suite = suite;
    class->submissions = operands + 1;
    class->feedback_names = names;
    class->book = book;
    class->waiting = g_new0(Marks *, book->submission_count);
    /* JSON's rows do not end their lines, so the counter would overwrite them. */
    class->show_progress =
        isatty(STDERR_FILENO) && !(class->format == GRADEBOOK_JSON && isatty(STDOUT_FILENO));

    interrupt_catch();
    int status = grade_class(class, opening, &error) ? conclude(class)
                                                     : terminal_error("%s", error->message);
    for (unsigned i = 0; i < book->submission_count; i++)
        g_clear_pointer(&class->waiting[i], marks_free);
    g_free(class->waiting);
    g_free(class->last_problem);
    return status;
}

static gboolean choose_format(G_GNUC_UNUSED const char *option, const char *name, void *class,
                              GError **error)
{
    static const char *const names[] = {"text", "csv", "json"};
    for (GradebookFormat format = 0; format < G_N_ELEMENTS(names); format++)
        if (strcmp(name, names[format]) == 0) {
            ((Class *)class)->format = format;
            return true;
        }
    g_set_error(error, G_OPTION_ERROR, G_OPTION_ERROR_BAD_VALUE,
                "--format: '%s' is not one of text, csv and json", name);
    return false;
}

/* g_get_num_processors would count the cores that this process may not use. */
static int usable_cores(void)
{
    cpu_set_t cores;
    return sched_getaffinity(0, sizeof cores, &cores) == 0 ? MIN(CPU_COUNT(&cores), MOST_JOBS) : 1;
}

int command_grade(int argc, char **argv)
{
    Class class = {.jobs = usable_cores()};
    const GOptionEntry entries[] = {
        {"format", 0, G_OPTION_FLAG_FILENAME, G_OPTION_ARG_CALLBACK, choose_format,
         "text, csv or json", "FORMAT"},
        {"feedback", 0, 0, G_OPTION_ARG_FILENAME, &class.feedback_folder,
         "Write each student's report in DIR", "DIR"},
        {"jobs", 'j', 0, G_OPTION_ARG_INT, &class.jobs, "Grade N at a time (one for each core)",
         "N"},
        G_OPTION_ENTRY_NULL,
    };
    const Syntax syntax = {
        .operands = "CASES SUBMISSION...",
        .summary = "Runs every submission on every case in the folder CASES.\n"
                   "A submission is a source file, a student's folder or an ELF.",
        .epilogue = "'armlet test' takes the same cases, and grading.md in the manual has their "
                    "format.\nThe status is 0 if every submission was graded, whatever it scored.",
        .least_files = 2,
        .groups = OVERRIDE_OPTIONS,
        .entries = entries,
        .context = &class,
    };
    int status;
    g_autoptr(Options) options = options_parse(&syntax, argc, argv, &status);
    if (options && (class.jobs < 1 || class.jobs > MOST_JOBS))
        status = terminal_error("--jobs must be from 1 to %d", MOST_JOBS);
    else if (options)
        status = run_class(&class, options);
    g_free(class.feedback_folder);
    return status;
}

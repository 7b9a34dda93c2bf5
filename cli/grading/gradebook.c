#include "cli/grading/gradebook.h"

#include "cli/grading/report.h"

enum { WIDEST_NAME = 60 };

typedef struct Row {
    const char *submission;
    const uint8_t *verdicts;
    unsigned passed;
    double score;
    const char *status, *problem;
} Row;

void marks_free(Marks *marks)
{
    g_free(marks->verdicts);
    g_free(marks->problem);
    g_free(marks);
}

static const TestCase *case_at(const Gradebook *book, unsigned index)
{
    return book->suite->cases->pdata[index];
}

static int widen(int width, const char *name)
{
    g_autofree char *safe = report_name(name);
    return MAX(width, (int)MIN(g_utf8_strlen(safe, -1), WIDEST_NAME));
}

static void append_column(GString *out, const char *name, int width)
{
    g_autofree char *safe = report_name(name);
    g_string_append_printf(out, "%s%*s", safe, (int)MAX(width - g_utf8_strlen(safe, -1), 0), "");
}

/* RFC 4180, with an apostrophe before what a spreadsheet would take for a formula. Some split at
 * semicolons whatever the quotes say, so a formula after one is disarmed too. */
static void append_csv_text(GString *out, const char *name)
{
    g_autofree char *safe = report_name(name);
    const char *quote = strpbrk(safe, "\",;") ? "\"" : "";
    g_string_append(out, quote);
    for (const char *at = safe; *at; at++) {
        const char *first = at == safe || at[-1] == ';' ? at + strspn(at, " \"") : "";
        if (*first && strchr("=+-@", *first))
            g_string_append_c(out, '\'');
        if (*at == '"')
            g_string_append_c(out, '"');
        g_string_append_c(out, *at);
    }
    g_string_append(out, quote);
}

static void append_json_member(GString *out, const char *key, json_t *value)
{
    g_string_append_printf(out, "\"%s\": ", key);
    append_json(out, value, 0);
    json_decref(value);
}

Gradebook *gradebook_open(const TestSuite *suite, GradebookFormat format, char *const *submissions,
                          GString *out)
{
    Gradebook *book = g_new(Gradebook, 1);
    *book = (Gradebook){suite, format, .name_width = widen(0, "submission"),
                        .passes = g_new0(unsigned, suite->cases->len)};
    for (; *submissions; submissions++, book->submission_count++)
        book->name_width = widen(book->name_width, *submissions);

    if (format == GRADEBOOK_TEXT) {
        g_string_append_printf(out, "%-*s  %9s  %13s  failures\n", book->name_width, "submission",
                               "passed", "score");
    } else if (format == GRADEBOOK_CSV) {
        g_string_append(out, "submission,passed,total,score,max_score,status");
        for (unsigned i = 0; i < suite->cases->len; i++) {
            /* The prefix keeps a case named "total" from hiding the real one. */
            g_autofree char *heading = g_strconcat("case:", case_at(book, i)->name, NULL);
            append_csv_text(g_string_append_c(out, ','), heading);
        }
        g_string_append_c(out, '\n');
    } else {
        append_json_member(g_string_append(out, "{\n  "), "suite", json_of_name(suite->name));
        g_string_append(out, ",\n  \"submissions\": [");
    }
    return book;
}

static void append_failures(const Gradebook *book, const Row *row, GString *out)
{
    const char *separator = "  ";
    for (Verdict verdict = VERDICT_NOT_BUILT; verdict < VERDICT_COUNT; verdict++) {
        unsigned count = 0;
        for (unsigned i = 0; i < book->suite->cases->len; i++)
            count += row->verdicts[i] == verdict;
        if (!count)
            continue;
        g_string_append_printf(out, "%s%s", separator, verdict_words(verdict));
        if (verdict == VERDICT_NOT_BUILT)
            append_column(g_string_append(out, ": "), row->problem, 0);
        else
            g_string_append_printf(out, " (%u)", count);
        separator = ", ";
    }
}

static void row_as_text(const Gradebook *book, const Row *row, GString *out)
{
    append_column(out, row->submission, book->name_width);
    if (row->verdicts) {
        g_autofree char *passed = g_strdup_printf("%u/%u", row->passed, book->suite->cases->len);
        g_autofree char *score =
            g_strdup_printf(POINTS "/" POINTS, row->score, book->suite->points);
        g_string_append_printf(out, "  %9s  %13s", passed, score);
        append_failures(book, row, out);
    } else {
        g_string_append_printf(out, "  %9s  %13s  not graded", "-", "-");
    }
    g_string_append_c(out, '\n');
}

static void row_as_csv(const Gradebook *book, const Row *row, GString *out)
{
    unsigned total = book->suite->cases->len;
    append_csv_text(out, row->submission);
    if (row->verdicts)
        g_string_append_printf(out, ",%u,%u," POINTS, row->passed, total, row->score);
    else
        g_string_append_printf(out, ",,%u,", total);
    g_string_append_printf(out, "," POINTS ",%s", book->suite->points, row->status);
    for (unsigned i = 0; i < total; i++) {
        g_string_append_c(out, ',');
        if (row->verdicts)
            g_string_append_printf(
                out, POINTS, row->verdicts[i] == VERDICT_PASSED ? case_at(book, i)->points : 0);
    }
    g_string_append_c(out, '\n');
}

static void row_as_json(const Gradebook *book, const Row *row, GString *out)
{
    json_t *cases = json_array();
    for (unsigned i = 0; row->verdicts && i < book->suite->cases->len; i++)
        json_array_append_new(cases,
                              json_pack("{so sb ss}", "name", json_of_name(case_at(book, i)->name),
                                        "passed", row->verdicts[i] == VERDICT_PASSED, "result",
                                        verdict_kind(row->verdicts[i])));
    g_autoptr(json_t) entry =
        json_pack("{so so si so so ss so so}", "submission", json_of_name(row->submission),
                  "passed", row->verdicts ? json_integer(row->passed) : json_null(), "total",
                  (int)book->suite->cases->len, "score",
                  row->verdicts ? json_of_points(row->score) : json_null(), "max_score",
                  json_of_points(book->suite->points), "status", row->status, "problem",
                  json_of_name(row->problem), "cases", cases);
    append_json(g_string_append(out, book->rows ? ",\n    " : "\n    "), entry, 0);
}

void gradebook_add(Gradebook *book, const char *submission, const Marks *marks, GString *out)
{
    const uint8_t *verdicts = marks->verdicts;
    Row row = {submission, verdicts, .problem = marks->problem,
               .status = !verdicts                          ? "not-graded"
                         : verdicts[0] == VERDICT_NOT_BUILT ? "not-built"
                                                            : "graded"};
    for (unsigned i = 0; verdicts && i < book->suite->cases->len; i++) {
        bool passed = verdicts[i] == VERDICT_PASSED;
        row.passed += passed;
        row.score += passed ? case_at(book, i)->points : 0;
        book->passes[i] += passed;
    }
    static void (*const writers[])(const Gradebook *, const Row *,
                                   GString *) = {row_as_text, row_as_csv, row_as_json};
    writers[book->format](book, &row, out);
    book->rows++;
    book->graded += verdicts != NULL;
    book->total_score += row.score;
}

static double pass_rate(const Gradebook *book, unsigned index)
{
    return (double)book->passes[index] / MAX(book->graded, 1);
}

void gradebook_summary(const Gradebook *book, GString *out)
{
    int width = widen(0, "case");
    for (unsigned i = 0; i < book->suite->cases->len; i++)
        width = widen(width, case_at(book, i)->name);
    g_string_append_printf(out, "%-*s  %11s  pass rate\n", width, "case", "passed");
    for (unsigned i = 0; i < book->suite->cases->len; i++) {
        g_autofree char *passed = g_strdup_printf("%u/%u", book->passes[i], book->graded);
        append_column(out, case_at(book, i)->name, width);
        g_string_append_printf(out, "  %11s  %8.0f%%%s\n", passed, 100 * pass_rate(book, i),
                               case_at(book, i)->hidden ? "  hidden" : "");
    }
    g_string_append_printf(out, "\n%u of %u submission%s graded; mean score %.2f/" POINTS "\n",
                           book->graded, book->submission_count, plural(book->submission_count),
                           book->total_score / MAX(book->graded, 1), book->suite->points);
}

void gradebook_end(const Gradebook *book, GString *out)
{
    if (book->format == GRADEBOOK_TEXT && book->graded)
        gradebook_summary(book, g_string_append_c(out, '\n'));
    if (book->format != GRADEBOOK_JSON)
        return;
    g_string_append(out, "\n  ],\n  \"cases\": [");
    for (unsigned i = 0; i < book->suite->cases->len; i++) {
        const TestCase *test = case_at(book, i);
        g_autoptr(json_t) entry =
            json_pack("{so sb so si sf}", "name", json_of_name(test->name), "hidden", test->hidden,
                      "max_score", json_of_points(test->points), "passed", (int)book->passes[i],
                      "pass_rate", pass_rate(book, i));
        append_json(g_string_append(out, i ? ",\n    " : "\n    "), entry, 0);
    }
    append_json_member(g_string_append(out, "\n  ],\n  "), "complete",
                       json_boolean(book->graded == book->submission_count));
    g_string_append(out, "\n}\n");
}

void gradebook_free(Gradebook *book)
{
    g_free(book->passes);
    g_free(book);
}

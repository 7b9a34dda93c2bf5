#include "cli/grading/report.h"

#include <math.h>

enum { MESSAGE_LIMIT = 16 << 10 };

/* U+FFFE and U+FFFF are valid UTF-8, but XML does not allow them. */
static GString *safe_text(const char *text)
{
    GString *safe = g_string_new(NULL);
    terminal_append_safe(safe, text, -1);
    g_string_replace(safe, "\xef\xbf\xbe", "\\ufffe", 0);
    g_string_replace(safe, "\xef\xbf\xbf", "\\uffff", 0);
    return safe;
}

char *report_name(const char *name)
{
    GString *safe = safe_text(name);
    g_string_replace(safe, "\n", "\\n", 0);
    g_string_replace(safe, "\t", "\\t", 0);
    return g_string_free(safe, false);
}

json_t *json_of_name(const char *name)
{
    g_autofree char *safe = report_name(name);
    return json_string(safe);
}

static json_t *json_of_text(const char *text)
{
    g_autofree char *clipped = g_strndup(text, MESSAGE_LIMIT);
    g_autoptr(GString) safe = safe_text(clipped);
    if (strlen(text) > MESSAGE_LIMIT)
        g_string_append(safe, "\n(and more)\n");
    return json_string(safe->str);
}

json_t *json_of_points(double points)
{
    return points == floor(points) ? json_integer((json_int_t)points) : json_real(points);
}

static int append_piece(const char *piece, size_t size, void *out)
{
    g_string_append_len(out, piece, (gssize)size);
    return 0;
}

void append_json(GString *out, const json_t *value, unsigned indent)
{
    json_dump_callback(value, append_piece, out,
                       JSON_INDENT(indent) | JSON_ENCODE_ANY | JSON_REAL_PRECISION(12));
}

const char *member_text(const json_t *object, const char *key)
{
    const char *text = json_string_value(json_object_get(object, key));
    return text ? text : "";
}

double member_number(const json_t *object, const char *key)
{
    return json_number_value(json_object_get(object, key));
}

/* A name that cannot be shown as it is reaches the shell through printf. */
static void append_shell_word(GString *command, const char *word)
{
    static const char plain[] = G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_./+-,:=@%";
    g_autofree char *shown = report_name(word);
    g_autofree char *quoted = g_shell_quote(word);
    g_string_append_c(command, ' ');
    if (strcmp(shown, word) == 0) {
        g_string_append(command, *word && !word[strspn(word, plain)] ? word : quoted);
        return;
    }
    g_string_append(command, "\"$(printf '");
    for (const char *at = word; *at; at++)
        g_string_append_printf(command, strchr(plain, *at) && *at != '%' ? "%c" : "\\%03o",
                               (guchar)*at);
    g_string_append(command, "')\"");
}

static void append_shell_path(GString *command, const char *path)
{
    g_autofree char *word = g_strconcat(*path == '-' ? "./" : "", path, NULL);
    append_shell_word(command, word);
}

static json_t *debug_command(const Submission *submission, const TestCase *test)
{
    g_autoptr(GString) command = g_string_new("armlet debug --case");
    append_shell_path(command, test->path);
    for (char **option = submission->suite->overrides; *option; option++)
        append_shell_word(command, *option);
    for (char *const *operand = submission->operands; *operand; operand++)
        append_shell_path(command, *operand);
    return json_string(command->str);
}

static json_t *describe_case(const Submission *submission, const TestCase *test,
                             const Outcome *outcome)
{
    bool passed = outcome->verdict == VERDICT_PASSED;
    json_t *entry = json_pack(
        "{so sb sb ss ss so so}", "name", json_of_name(test->name), "hidden", test->hidden,
        "passed", passed, "result", verdict_kind(outcome->verdict), "summary",
        verdict_words(outcome->verdict), "score", json_of_points(passed ? test->points : 0),
        "max_score", json_of_points(test->points));
    if (!outcome->warnings)
        return entry;

    json_t *warnings = json_array();
    for (unsigned i = 0; i < outcome->warnings->len; i++)
        json_array_append_new(warnings, json_of_text(outcome->warnings->pdata[i]));
    if (test->description)
        json_object_set_new(entry, "description", json_of_name(test->description));
    json_object_set_new(entry, "instructions", json_integer((json_int_t)outcome->instructions));
    json_object_set_new(entry, "warnings", warnings);
    if (outcome->details) {
        json_object_set_new(entry, "details", json_of_text(outcome->details));
        json_object_set_new(entry, "reproduce", debug_command(submission, test));
    }
    return entry;
}

json_t *report_create(const Submission *submission)
{
    const TestSuite *suite = submission->suite;
    json_t *cases = json_array();
    int passed = 0;
    double score = 0;
    for (unsigned i = 0; i < submission->outcomes->len; i++) {
        const TestCase *test = suite->cases->pdata[i];
        const Outcome *outcome = &g_array_index(submission->outcomes, Outcome, i);
        json_array_append_new(cases, describe_case(submission, test, outcome));
        passed += outcome->verdict == VERDICT_PASSED;
        score += outcome->verdict == VERDICT_PASSED ? test->points : 0;
    }
    g_autofree char *operands = g_strjoinv(" ", (char **)submission->operands);
    return json_pack("{so so si si so so sb so ss so}", "suite", json_of_name(suite->name),
                     "submission", json_of_name(operands), "passed", passed, "total",
                     (int)suite->cases->len, "score", json_of_points(score), "max_score",
                     json_of_points(suite->points), "built", submission->image != NULL,
                     "build_messages", json_of_text(submission->messages), "gradescope_hidden",
                     suite->hidden_visibility, "cases", cases);
}

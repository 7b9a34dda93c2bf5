#include "cli/grading/report.h"

static bool member_is(const json_t *object, const char *key)
{
    return json_is_true(json_object_get(object, key));
}

/* A case's details, warnings and debug command. A warning whose first line is in `seen`, if that
 * is given, is not repeated for a case that passed. */
static char *case_story(const json_t *entry, GHashTable *seen)
{
    GString *story = g_string_new(member_text(entry, "details"));
    size_t index;
    const json_t *warning;
    json_array_foreach (json_object_get(entry, "warnings"), index, warning) {
        const char *text = json_string_value(warning);
        bool is_new = !seen || g_hash_table_add(seen, g_strndup(text, strcspn(text, "\n")));
        if (is_new || !member_is(entry, "passed"))
            g_string_append(story, text);
    }
    if (*member_text(entry, "reproduce"))
        g_string_append_printf(story, "to reproduce:\n  %s\n", member_text(entry, "reproduce"));
    return g_string_free(story, false);
}

/* For formats whose readers see one case at a time. */
static char *whole_story(const json_t *report, const json_t *entry)
{
    enum { REPEATED_CHARACTERS = 2000 };
    if (member_is(report, "built"))
        return case_story(entry, NULL);
    const char *messages = member_text(report, "build_messages");
    return g_utf8_substring(messages, 0, MIN(g_utf8_strlen(messages, -1), REPEATED_CHARACTERS));
}

static void append_indented(GString *out, const char *indent, const char *lines)
{
    while (*lines) {
        int length = (int)strcspn(lines, "\n");
        g_string_append_printf(out, "%s%.*s\n", indent, length, lines);
        lines += length + (lines[length] != '\0');
    }
}

static void case_as_text(Text *out, const json_t *entry, GHashTable *seen)
{
    bool passed = member_is(entry, "passed");
    text_add_styled(out, passed ? STYLE_GREEN : STYLE_RED, passed ? "pass" : "FAIL");
    text_add(out, "  %s", member_text(entry, "name"));
    if (*member_text(entry, "description"))
        text_add(out, " (%s)", member_text(entry, "description"));
    if (member_is(entry, "hidden"))
        text_add(out, " [hidden]");
    if (!passed)
        text_add_styled(out, STYLE_BOLD, ": %s", member_text(entry, "summary"));
    text_add(out, "\n");

    g_autofree char *story = case_story(entry, seen);
    append_indented(out->string, "      ", story);
    if (*story)
        text_add(out, "\n");
}

void report_as_text(Text *out, const json_t *report)
{
    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    if (*member_text(report, "build_messages"))
        text_add(out, "%s\n", member_text(report, "build_messages"));
    size_t index;
    const json_t *entry;
    json_array_foreach (json_object_get(report, "cases"), index, entry)
        case_as_text(out, entry, seen);

    double passed = member_number(report, "passed"), total = member_number(report, "total");
    if (!g_str_has_suffix(out->string->str, "\n\n"))
        text_add(out, "\n");
    text_add_styled(out, passed == total ? STYLE_GREEN : STYLE_RED,
                    "%.0f of %.0f case%s passed; score " POINTS "/" POINTS, passed, total,
                    plural((guint64)total), member_number(report, "score"),
                    member_number(report, "max_score"));
    text_add(out, "\n");
}

void report_as_json(Text *out, const json_t *report)
{
    append_json(out->string, report, 2);
    text_add(out, "\n");
}

/* TAP 13. The story goes in comments, which no reader takes for results. */
void report_as_tap(Text *out, const json_t *report)
{
    text_add(out, "TAP version 13\n1..%.0f\n", member_number(report, "total"));
    append_indented(out->string, "# ", member_text(report, "build_messages"));
    size_t index;
    const json_t *entry;
    json_array_foreach (json_object_get(report, "cases"), index, entry) {
        /* Not every reader honours "\#", and to those "# TODO" in a name would excuse a failure. */
        g_autoptr(GString) name = g_string_new(member_text(entry, "name"));
        g_string_replace(name, "#", "\\x23", 0);
        bool passed = member_is(entry, "passed");
        text_add(out, "%sok %zu - %s\n", passed ? "" : "not ", index + 1, name->str);
        if (!passed)
            text_add(out, "# %s\n", member_text(entry, "summary"));
        g_autofree char *story = case_story(entry, NULL);
        append_indented(out->string, "# ", story);
    }
}

G_GNUC_PRINTF(2, 3) static void add_markup(Text *out, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *markup = g_markup_vprintf_escaped(format, arguments);
    va_end(arguments);
    g_string_append(out->string, markup);
}

void report_as_junit(Text *out, const json_t *report)
{
    const char *suite = member_text(report, "suite");
    double total = member_number(report, "total");
    add_markup(out,
               "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites>\n"
               "  <testsuite name=\"%s\" tests=\"%.0f\" failures=\"%.0f\" errors=\"0\">\n",
               suite, total, total - member_number(report, "passed"));
    size_t index;
    const json_t *entry;
    json_array_foreach (json_object_get(report, "cases"), index, entry) {
        g_autofree char *story = whole_story(report, entry);
        add_markup(out, "    <testcase classname=\"%s\" name=\"%s\">", suite,
                   member_text(entry, "name"));
        if (!member_is(entry, "passed"))
            add_markup(out, "<failure type=\"%s\" message=\"%s\">%s</failure>",
                       member_text(entry, "result"), member_text(entry, "summary"), story);
        else if (*story)
            add_markup(out, "<system-err>%s</system-err>", story);
        add_markup(out, "</testcase>\n");
    }
    add_markup(out, "    <system-err>%s</system-err>\n  </testsuite>\n</testsuites>\n",
               member_text(report, "build_messages"));
}

static json_t *case_for_gradescope(const json_t *report, const json_t *entry)
{
    g_autofree char *story = whole_story(report, entry);
    const char *description = member_text(entry, "description");
    g_autofree char *output = g_strconcat(description, *description ? "\n" : "",
                                          member_text(entry, "summary"), "\n", story, NULL);
    return json_pack(
        "{sO sO sO ss ss ss}", "name", json_object_get(entry, "name"), "score",
        json_object_get(entry, "score"), "max_score", json_object_get(entry, "max_score"), "status",
        member_is(entry, "passed") ? "passed" : "failed", "visibility",
        member_is(entry, "hidden") ? member_text(report, "gradescope_hidden") : "visible", "output",
        output);
}

/* results.json. The formats are given as "text", so that nothing is taken for HTML. */
void report_as_gradescope(Text *out, const json_t *report)
{
    json_t *tests = json_array();
    size_t index;
    const json_t *entry;
    json_array_foreach (json_object_get(report, "cases"), index, entry)
        json_array_append_new(tests, case_for_gradescope(report, entry));
    g_autoptr(json_t) results =
        json_pack("{sO sO ss ss ss so}", "score", json_object_get(report, "score"), "output",
                  json_object_get(report, "build_messages"), "output_format", "text",
                  "test_output_format", "text", "test_name_format", "text", "tests", tests);
    report_as_json(out, results);
}

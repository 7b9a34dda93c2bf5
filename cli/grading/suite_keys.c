#include "cli/grading/suite_keys.h"

#include "cli/grading/suite_files.h"
#include "cli/settings.h"
#include "cli/toolchain/build.h"

#include <stddef.h>

/* An entry on its way into a suite. */
typedef struct Setting {
    const char *key, *text;
    void *field;
    TestSuite *suite;
    TestCase *test;
    SuitePurpose purpose;
    GError **error;
} Setting;

/* The index of the setting's text among some words, or -1 after refusing it. */
static int choose(const Setting *s, const char *const *words)
{
    for (int i = 0; words[i]; i++)
        if (g_ascii_strcasecmp(s->text, words[i]) == 0)
            return i;
    g_autofree char *list = g_strjoinv(", ", (char **)words);
    g_set_error(s->error, GRADING_ERROR, 0, "'%s' is not one of %s", s->text, list);
    return -1;
}

bool parse_words(const char *text, char ***words, GError **error)
{
    g_autoptr(GError) problem = NULL;
    g_clear_pointer(words, g_strfreev);
    /* GLib would take the word #5 for a comment, and drop the rest of its line. */
    g_autofree char *masked = g_strdelimit(g_strdup(text), "#", '\1');
    if (g_shell_parse_argv(masked, NULL, words, &problem)) {
        for (char **word = *words; *word; word++)
            g_strdelimit(*word, "\1", '#');
        return true;
    }
    if (problem->code != G_SHELL_ERROR_EMPTY_STRING)
        return grading_fail(error, "a quote is never closed; quote words as a shell would");
    *words = g_new0(char *, 1);
    return true;
}

static bool set_text(const Setting *s)
{
    char **text = s->field;
    g_free(*text);
    *text = *s->text ? g_strdup(s->text) : NULL;
    return true;
}

/* No submission could have a label that is misspelt like "f" or f(), so all would fail. */
static bool set_label(const Setting *s)
{
    return s->text[strspn(s->text, LABEL_CHARACTERS)]
               ? grading_fail(s->error, "'%s' is not a label; write just its name", s->text)
               : set_text(s);
}

static bool set_words(const Setting *s)
{
    return parse_words(s->text, s->field, s->error);
}

static bool set_switch(const Setting *s)
{
    int choice = choose(s, (const char *[]){"no", "yes", "false", "true", "off", "on", NULL});
    *(bool *)s->field = choice & 1;
    return choice >= 0;
}

static bool set_amount(const Setting *s)
{
    return parse_amount(s->text, s->field, s->error);
}

static bool set_count(const Setting *s)
{
    return parse_count(s->text, s->field, s->error) &&
           (*(uint64_t *)s->field || grading_fail(s->error, "a limit must be above 0"));
}

static bool set_size(const Setting *s)
{
    return parse_size(s->text, s->field, s->error) &&
           (*(uint32_t *)s->field >= MEM_PAGE_SIZE ||
            grading_fail(s->error, "it must be at least 4K"));
}

static bool set_byte_limit(const Setting *s)
{
    uint32_t size;
    if (!parse_size(s->text, &size, s->error))
        return false;
    *(uint64_t *)s->field = size;
    return (size && size <= SUITE_FILE_LIMIT) ||
           grading_fail(s->error, "this limit must be from 1 to 64M");
}

static bool set_file_count(const Setting *s)
{
    uint64_t count;
    if (!parse_count(s->text, &count, s->error))
        return false;
    *(unsigned *)s->field = (unsigned)count;
    return (count && count <= 10000) ||
           grading_fail(s->error, "this limit must be from 1 to 10000");
}

static bool set_format(const Setting *s)
{
    return strcmp(s->text, "1") == 0 ||
           grading_fail(s->error, "this armlet reads format %d, not '%s'; a newer one may",
                        SUITE_FORMAT, s->text);
}

static bool set_status(const Setting *s)
{
    guint64 status = 0;
    bool any = g_ascii_strcasecmp(s->text, "any") == 0;
    if (!any && !g_ascii_string_to_unsigned(s->text, 10, 0, 255, &status, NULL))
        return grading_fail(s->error, "'%s' is neither 'any' nor an exit status from 0 to 255",
                            s->text);
    s->test->status = any ? -1 : (int)status;
    return true;
}

static bool set_compare(const Setting *s)
{
    int choice = choose(s, (const char *[]){"lines", "tokens", "exact", NULL});
    s->test->comparison.mode = (CompareMode)MAX(choice, 0);
    return choice >= 0;
}

static bool set_tolerance(const Setting *s)
{
    Comparison *how = &s->test->comparison;
    how->tolerant = g_ascii_strcasecmp(s->text, "none") != 0;
    return !how->tolerant || parse_amount(s->text, &how->tolerance, s->error);
}

static bool set_input_mode(const Setting *s)
{
    int choice = choose(s, (const char *[]){"text", "exact", NULL});
    s->test->input_mode = choice ? INPUT_EXACT : INPUT_TEXT;
    return choice >= 0;
}

static bool set_visibility(const Setting *s)
{
    static const char *const words[] = {"after_published", "after_due_date", "hidden", "visible",
                                        NULL};
    int choice = choose(s, words);
    s->suite->hidden_visibility = words[MAX(choice, 0)];
    return choice >= 0;
}

static bool set_environment(const Setting *s)
{
    if (!set_words(s))
        return false;
    for (char **word = s->test->environment; *word; word++)
        if (**word == '=' || !strchr(*word, '='))
            return grading_fail(s->error, "'%s' is not NAME=VALUE", *word);
    return true;
}

static bool set_waivers(const Setting *s)
{
    bool fine = set_words(s);
    for (char **word = s->suite->waivers; fine && *word; word++)
        fine = parse_waiver(*word, NULL, s->error);
    return fine;
}

static bool set_extra_memory(const Setting *s)
{
    g_auto(GStrv) words = NULL;
    bool fine = parse_words(s->text, &words, s->error);
    g_array_set_size(s->test->extra_memory, 0);
    for (char **word = words; fine && *word; word++) {
        ExtraMemory memory = {0};
        fine = parse_extra_memory(*word, &memory, s->error);
        g_array_append_val(s->test->extra_memory, memory);
    }
    return fine;
}

static bool set_stack_arguments(const Setting *s)
{
    g_clear_pointer(&s->test->stack_arguments, value_free);
    return !*s->text || (s->test->stack_arguments = value_parse("stack", s->text, s->error));
}

/* The suite's file at `source`, to be known as `name`. It replaces any other of that name. */
static bool add_file(const Setting *s, GPtrArray *files, const char *name, const char *source,
                     bool may_be_missing)
{
    g_autofree char *wrapped = g_strconcat("/", name, "/", NULL);
    if (strstr(wrapped, "//") || strstr(wrapped, "/./") || strstr(wrapped, "/../"))
        return grading_fail(s->error, "'%s' is not a plain name such as data.txt or in/data.txt",
                            name);
    for (unsigned i = files->len; i--;)
        if (strcmp(((SuiteFile *)files->pdata[i])->name, name) == 0)
            g_ptr_array_remove_index(files, i);

    SuiteFile *file = g_new0(SuiteFile, 1);
    g_ptr_array_add(files, file);
    file->name = g_strdup(name);
    file->path = g_path_is_absolute(source) ? g_strdup(source)
                                            : g_build_filename(s->suite->directory, source, NULL);
    if (may_be_missing && !g_file_test(file->path, G_FILE_TEST_EXISTS))
        return true;
    file->contents = suite_read(s->suite, file->path, s->error);
    return file->contents != NULL;
}

static bool add_build_files(const Setting *s)
{
    GPtrArray *files = *(GPtrArray **)s->field;
    g_auto(GStrv) words = NULL;
    bool fine = parse_words(s->text, &words, s->error);
    for (char **word = words; fine && *word; word++) {
        g_autofree char *name = g_path_get_basename(*word);
        unsigned before = files->len;
        fine = add_file(s, files, name, *word, false) &&
               (files->len > before || grading_fail(s->error, "two files are named %s", name));
        if (fine && files == s->suite->harness && !build_accepts(name))
            return grading_fail(s->error, "%s is not a source file; list it under headers", name);
    }
    return fine;
}

static bool add_given_file(const Setting *s)
{
    return add_file(s, s->test->given_files, s->key, *s->text ? s->text : s->key, false);
}

static bool add_expected_file(const Setting *s)
{
    return add_file(s, s->test->expected_files, s->key, *s->text ? s->text : s->key,
                    s->purpose == SUITE_TO_RECORD);
}

/* `fail` lets the program go on as it would by default, so that its report shows all it did. */
static bool set_check(const Setting *s)
{
    int choice = choose(s, (const char *[]){"off", "warn", "stop", "fail", NULL});
    if (choice < 0)
        return false;
    Level named[CHECK_COUNT] = {LEVEL_OFF};
    g_autofree char *naming = g_strconcat(s->key, "=stop", NULL);
    if (!parse_check_levels(naming, named, s->error))
        return false;

    MachineConfig defaults = machine_default_config();
    for (Check check = 0; check < CHECK_COUNT; check++) {
        if (named[check] == LEVEL_OFF)
            continue;
        Level levels[] = {LEVEL_OFF, LEVEL_WARN, LEVEL_STOP, defaults.levels[check]};
        s->test->levels[check] = levels[choice];
        s->test->warning_fails[check] = choice == 3;
    }
    return true;
}

static gboolean same_home(const void *first, const void *second)
{
    const Value *a = first, *b = second;
    return a->home == b->home && a->offset == b->offset &&
           (a->home == HOME_LABEL ? strcmp(a->label, b->label) == 0 : a->reg == b->reg);
}

/* A case's own value takes the place of the suite's. */
static const Value *add_value(const Setting *s, GPtrArray *values)
{
    Value *value = value_parse(s->key, s->text, s->error);
    if (!value)
        return NULL;
    unsigned index;
    if (g_ptr_array_find_with_equal_func(values, value, same_home, &index))
        g_ptr_array_remove_index(values, index);
    g_ptr_array_add(values, value);
    return value;
}

static bool add_data(const Setting *s)
{
    const Value *value = add_value(s, s->test->data);
    return value && ((value->home == HOME_LABEL && strcmp(value->label, s->key) == 0) ||
                     grading_fail(s->error, "[data] takes new labels; registers go under [set]"));
}

static bool add_initial_value(const Setting *s)
{
    const Value *value = add_value(s, s->test->set);
    return value &&
           (value->home != HOME_POINTER ||
            grading_fail(s->error, "name the data under [data], and give the register that name"));
}

static bool add_expected_value(const Setting *s)
{
    return add_value(s, s->test->expected_values) != NULL;
}

#define IN_SUITE(field) offsetof(TestSuite, field)
#define IN_CASE(field) offsetof(TestCase, field)

/* A section with no key here takes keys of the user's choosing. */
static const struct Key {
    const char *section, *name;
    bool (*set)(const Setting *setting);
    size_t offset;
} keys[] = {
    {"suite", "format", set_format, 0},
    {"suite", "name", set_text, IN_SUITE(name)},
    {"suite", "harness", add_build_files, IN_SUITE(harness)},
    {"suite", "headers", add_build_files, IN_SUITE(headers)},
    {"suite", "sources", set_words, IN_SUITE(sources)},
    {"suite", "entry", set_label, IN_SUITE(entry)},
    {"suite", "cflags", set_words, IN_SUITE(compiler_flags)},
    {"suite", "asflags", set_words, IN_SUITE(assembler_flags)},
    {"suite", "ldflags", set_words, IN_SUITE(linker_flags)},
    {"suite", "sysroot", set_text, IN_SUITE(sysroot)},
    {"suite", "waive", set_waivers, IN_SUITE(waivers)},
    {"suite", "gradescope-hidden", set_visibility, 0},
    {"case", "description", set_text, IN_CASE(description)},
    {"case", "points", set_amount, IN_CASE(points)},
    {"case", "hidden", set_switch, IN_CASE(hidden)},
    {"case", "status", set_status, 0},
    {"case", "compare", set_compare, 0},
    {"case", "tolerance", set_tolerance, 0},
    {"case", "ignore-case", set_switch, IN_CASE(comparison.ignore_case)},
    {"case", "input", set_input_mode, 0},
    {"case", "env", set_environment, IN_CASE(environment)},
    {"case", "call", set_label, IN_CASE(routine)},
    {"case", "stack-arguments", set_stack_arguments, 0},
    {"case", "max-instructions", set_count, IN_CASE(instruction_limit)},
    {"case", "max-output", set_byte_limit, IN_CASE(limits.output_bytes)},
    {"case", "max-file-bytes", set_byte_limit, IN_CASE(limits.file_bytes)},
    {"case", "max-files", set_file_count, IN_CASE(limits.files_created)},
    {"case", "stack-size", set_size, IN_CASE(stack_size)},
    {"case", "heap-size", set_size, IN_CASE(heap_size)},
    {"case", "map", set_extra_memory, 0},
    {"checks", NULL, set_check, 0},
    {"files", NULL, add_given_file, 0},
    {"expect-files", NULL, add_expected_file, 0},
    {"data", NULL, add_data, 0},
    {"set", NULL, add_initial_value, 0},
    {"expect", NULL, add_expected_value, 0},
};

/* The keys of [suite] and [case] may also stand above the first section. */
static bool key_is_in(const struct Key *key, const char *section)
{
    return *section ? strcmp(key->section, section) == 0 : key->name != NULL;
}

static const struct Key *key_find(const char *section, const char *name)
{
    for (const struct Key *key = keys; key < keys + G_N_ELEMENTS(keys); key++)
        if (key_is_in(key, section) && (!key->name || g_ascii_strcasecmp(key->name, name) == 0))
            return key;
    return NULL;
}

static bool refuse_unknown(const Setting *s, const IniEntry *entry)
{
    const struct Key *elsewhere = key_find("", entry->key);
    g_autoptr(GString) known = g_string_new(NULL), sections = g_string_new(NULL);
    for (const struct Key *key = keys; key < keys + G_N_ELEMENTS(keys); key++) {
        if (key_is_in(key, entry->section))
            g_string_append_printf(known, " %s", key->name);
        if (key == keys || strcmp(key->section, key[-1].section) != 0)
            g_string_append_printf(sections, " [%s]", key->section);
    }
    if (!known->len)
        return grading_fail(s->error, "unknown section [%s]\nThe sections are:%s", entry->section,
                            sections->str);
    if (elsewhere)
        return grading_fail(s->error, "this key belongs under [%s]", elsewhere->section);
    return grading_fail(s->error, "unknown key\nThe keys here are:%s", known->str);
}

bool key_is_for_suite(const IniEntry *entry)
{
    const struct Key *key = key_find(entry->section, entry->key);
    return !key || strcmp(key->section, "suite") == 0;
}

bool key_apply(const IniEntry *entry, TestSuite *suite, TestCase *test, SuitePurpose purpose,
               GError **error)
{
    const struct Key *key = key_find(entry->section, entry->key);
    Setting s = {entry->key, entry->value, NULL, suite, test, purpose, error};
    bool fine;
    if (!key) {
        fine = refuse_unknown(&s, entry);
    } else if (key_is_for_suite(entry) && (test || entry->pattern)) {
        fine = grading_fail(error,
                            "this key is for the whole suite: put it in suite.ini, under [suite]");
    } else {
        s.field = (test ? (char *)test : (char *)suite) + key->offset;
        fine = key->set(&s);
    }
    if (!fine)
        g_prefix_error(error, "%s: %s: ", entry->place, entry->key);
    return fine;
}

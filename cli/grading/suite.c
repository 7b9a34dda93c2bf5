#include "cli/grading/suite.h"

#include "cli/grading/suite_files.h"
#include "cli/grading/suite_keys.h"
#include "cli/grading/suite_listing.h"

#include <fnmatch.h>

enum {
    INI_LIMIT = 1 << 20,
    DEFAULT_INSTRUCTIONS = 100000000,
    DEFAULT_HEAP = 32 << 20, /* the machine pays twice this, in each job */
    DEFAULT_OUTPUT = 1 << 20,
    DEFAULT_FILE_BYTES = 16 << 20,
    DEFAULT_FILES = 100,
};

typedef struct Loader {
    TestSuite *suite;
    SuitePurpose purpose;
    Listing listing;
    GPtrArray *shared_entries; /* those of suite.ini */
    GHashTable *named_paths;   /* what the INI files use as data, in canonical form */
    GError **error;
} Loader;

/* The text of an INI or .args file. */
static GBytes *read_text(Loader *loader, const char *path)
{
    g_autoptr(GBytes) contents = suite_read(loader->suite, path, loader->error);
    if (!contents || !suite_check_text(path, contents, loader->error))
        return NULL;
    Span text = span_of_bytes(contents);
    if (text.size <= INI_LIMIT && !memchr(text.data, 0, text.size))
        return g_steal_pointer(&contents);
    g_set_error(loader->error, GRADING_ERROR, 0, "%s: %s", path,
                text.size > INI_LIMIT ? "the file is over the limit of 1 MiB"
                                      : "the file holds a zero byte; save it as UTF-8 text");
    return NULL;
}

static GPtrArray *read_ini(Loader *loader, const char *path)
{
    g_autoptr(GBytes) contents = read_text(loader, path);
    return contents ? ini_file_parse(path, span_of_bytes(contents), loader->error) : NULL;
}

/* The text as a Unix editor would have saved it. */
static GString *plain_text(GBytes *contents)
{
    Span text = span_without_bom(span_of_bytes(contents));
    GString *plain = g_string_sized_new(text.size);
    for (size_t i = 0; i < text.size; i++)
        if (span_line_end(text, i) != 2)
            g_string_append_c(plain, text.data[i]);
    return plain;
}

static TestCase *case_new(const Loader *loader, const Candidate *candidate)
{
    SessionConfig defaults = session_default_config();
    TestCase *test = g_new(TestCase, 1);
    *test = (TestCase){
        .name = g_strdup(candidate->name),
        .points = 1,
        .given_files = suite_file_array_new(),
        .data = g_ptr_array_new_with_free_func((GDestroyNotify)value_free),
        .set = g_ptr_array_new_with_free_func((GDestroyNotify)value_free),
        .instruction_limit = DEFAULT_INSTRUCTIONS,
        .stack_size = defaults.launch.stack_size,
        .heap_size = DEFAULT_HEAP,
        .limits.files_created = DEFAULT_FILES,
        .extra_memory = g_array_new(false, false, sizeof(ExtraMemory)),
        .output = {g_strdup("stdout"), g_strdup(candidate->paths[PART_OUT]), NULL},
        .errors = {g_strdup("stderr"), g_strdup(candidate->paths[PART_ERR]), NULL},
        .status = -1,
        .expected_files = suite_file_array_new(),
        .expected_values = g_ptr_array_new_with_free_func((GDestroyNotify)value_free),
    };
    memcpy(test->levels, defaults.machine.levels, sizeof test->levels);
    for (Part part = 0; !test->path && part < PART_COUNT; part++)
        test->path = g_strdup(candidate->paths[part]);
    if (!test->output.path)
        test->output.path = g_strconcat(loader->suite->directory, "/", test->name, ".out", NULL);
    return test;
}

static void case_free(void *data)
{
    TestCase *test = data;
    g_free(test->name);
    g_free(test->description);
    g_free(test->path);
    g_bytes_unref(test->input);
    g_strfreev(test->argv);
    g_strfreev(test->environment);
    g_ptr_array_unref(test->given_files);
    g_free(test->routine);
    g_ptr_array_unref(test->data);
    g_ptr_array_unref(test->set);
    g_clear_pointer(&test->stack_arguments, value_free);
    g_array_unref(test->extra_memory);
    suite_file_clear(&test->output);
    suite_file_clear(&test->errors);
    g_ptr_array_unref(test->expected_files);
    g_ptr_array_unref(test->expected_values);
    g_free(test);
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC(TestCase, case_free)

static bool entry_covers(const IniEntry *entry, const char *name)
{
    return !entry->pattern || fnmatch(entry->pattern, name, 0) == 0;
}

/* Later settings win: the suite's for every case, then those for a pattern, then the case's. */
static bool apply_settings(Loader *loader, const Candidate *candidate, TestCase *test)
{
    for (int patterned = 0; patterned < 2; patterned++)
        for (unsigned i = 0; i < loader->shared_entries->len; i++) {
            const IniEntry *entry = loader->shared_entries->pdata[i];
            if ((entry->pattern != NULL) == patterned && !key_is_for_suite(entry) &&
                entry_covers(entry, test->name) &&
                !key_apply(entry, loader->suite, test, loader->purpose, loader->error))
                return false;
        }
    if (!candidate->paths[PART_INI])
        return true;

    g_autoptr(GPtrArray) entries = read_ini(loader, candidate->paths[PART_INI]);
    for (unsigned i = 0; entries && i < entries->len; i++) {
        const IniEntry *entry = entries->pdata[i];
        if (entry->pattern)
            return grading_fail(loader->error,
                                "%s: only suite.ini may name cases in a section; write [%s]",
                                entry->place, entry->section);
        if (!key_apply(entry, loader->suite, test, loader->purpose, loader->error))
            return false;
    }
    return entries != NULL;
}

/* argv[0] is the same for every submission, since it may be printed and it moves the stack. */
static bool read_arguments(Loader *loader, const char *path, TestCase *test)
{
    g_autoptr(GBytes) contents = path ? read_text(loader, path) : NULL;
    if (path && !contents)
        return false;
    g_autoptr(GString) text = g_string_prepend(plain_text(contents), "program ");
    if (parse_words(text->str, &test->argv, loader->error))
        return true;
    g_prefix_error(loader->error, "%s: ", path);
    return false;
}

static bool read_input(Loader *loader, const char *path, TestCase *test)
{
    if (!path)
        return true;
    test->input = suite_read(loader->suite, path, loader->error);
    if (!test->input)
        return false;
    if (test->input_mode == INPUT_EXACT ||
        (test->input_mode == INPUT_AS_COMPARED && test->comparison.mode == COMPARE_EXACT))
        return true;
    if (!suite_check_text(path, test->input, loader->error))
        return false;
    Span bytes = span_of_bytes(test->input);
    if (test->input_mode == INPUT_TEXT || !memchr(bytes.data, 0, bytes.size)) {
        g_autoptr(GBytes) original = test->input;
        test->input = g_string_free_to_bytes(plain_text(original));
    }
    return true;
}

static bool read_expected(Loader *loader, const char *path, const TestCase *test, SuiteFile *file)
{
    if (!path)
        return true;
    file->contents = suite_read(loader->suite, path, loader->error);
    return file->contents && (test->comparison.mode == COMPARE_EXACT ||
                              suite_check_text(path, file->contents, loader->error));
}

/* A default limit leaves room for twice what the case expects. */
static void settle_limit(const Loader *loader, uint64_t *limit, uint64_t usual, uint64_t expected)
{
    if (!*limit)
        *limit = loader->purpose == SUITE_TO_RECORD ? SUITE_FILE_LIMIT : MAX(usual, 2 * expected);
}

static void note_named_files(Loader *loader, const GPtrArray *files)
{
    for (unsigned i = 0; i < files->len; i++) {
        const SuiteFile *file = files->pdata[i];
        g_hash_table_add(loader->named_paths, g_canonicalize_filename(file->path, "/"));
    }
}

static bool load_case(Loader *loader, const Candidate *candidate)
{
    g_autoptr(TestCase) test = case_new(loader, candidate);
    char *const *paths = candidate->paths;
    if (!apply_settings(loader, candidate, test) ||
        !read_arguments(loader, paths[PART_ARGS], test) ||
        !read_input(loader, paths[PART_IN], test) ||
        !read_expected(loader, paths[PART_OUT], test, &test->output) ||
        !read_expected(loader, paths[PART_ERR], test, &test->errors))
        return false;

    uint64_t file_bytes = 0;
    for (unsigned i = 0; i < test->expected_files->len; i++)
        file_bytes += span_of_bytes(((SuiteFile *)test->expected_files->pdata[i])->contents).size;
    settle_limit(loader, &test->limits.file_bytes, DEFAULT_FILE_BYTES, file_bytes);
    settle_limit(loader, &test->limits.output_bytes, DEFAULT_OUTPUT,
                 span_of_bytes(test->output.contents).size +
                     span_of_bytes(test->errors.contents).size);

    note_named_files(loader, test->given_files);
    note_named_files(loader, test->expected_files);
    g_ptr_array_add(loader->suite->cases, g_steal_pointer(&test));
    return true;
}

const TestCase *suite_find_case(const TestSuite *suite, const char *name)
{
    for (unsigned i = 0; i < suite->cases->len; i++)
        if (strcmp(((TestCase *)suite->cases->pdata[i])->name, name) == 0)
            return suite->cases->pdata[i];
    return NULL;
}

bool case_expects_more(const TestCase *test)
{
    return test->errors.contents || test->status >= 0 || test->expected_files->len ||
           test->expected_values->len;
}

static bool is_data(const Loader *loader, const char *path)
{
    g_autofree char *canonical = g_canonicalize_filename(path, "/");
    return g_hash_table_contains(loader->named_paths, canonical);
}

/* A file such as numbers.in is no case if an INI file hands it to one. */
static bool is_only_data(const Loader *loader, const Candidate *candidate)
{
    for (Part part = 0; part < PART_COUNT; part++)
        if (candidate->paths[part] && !is_data(loader, candidate->paths[part]))
            return false;
    return true;
}

/* Passing over suite.ini.txt would leave hidden cases in the open. */
static bool check_names(const Loader *loader)
{
    for (unsigned i = 0; i < loader->listing.misnamed->len; i++) {
        const char *path = loader->listing.misnamed->pdata[i];
        if (!is_data(loader, path))
            return grading_fail(loader->error,
                                "%s: no case uses this file; take .txt off its name, or move it",
                                path);
    }
    return true;
}

static bool check_case(const Loader *loader, const TestCase *test)
{
    const char *problem = NULL;
    if (loader->purpose == SUITE_TO_JUDGE && !test->output.contents && !case_expects_more(test))
        problem = "expects nothing; add its .out file, or make that with 'armlet test --record'";
    else if (test->routine && test->status >= 0)
        problem = "calls a routine, so it has no exit status; expect r0, and set status = any";
    else if (!test->routine && test->stack_arguments)
        problem = "has stack-arguments but no routine to call";
    if (problem)
        g_set_error(loader->error, GRADING_ERROR, 0, "%s: case %s %s", test->path, test->name,
                    problem);
    return !problem;
}

/* A mistyped pattern would leave hidden cases in the open. */
static bool check_pattern(const Loader *loader, const IniEntry *entry)
{
    for (unsigned i = 0; i < loader->suite->cases->len; i++)
        if (entry_covers(entry, ((TestCase *)loader->suite->cases->pdata[i])->name))
            return true;
    return grading_fail(
        loader->error,
        "%s: no case's name matches '%s'; correct this section's pattern, or remove it",
        entry->place, entry->pattern);
}

static bool load_cases(Loader *loader)
{
    TestSuite *suite = loader->suite;
    for (unsigned i = 0; i < loader->listing.candidates->len; i++)
        if (!load_case(loader, loader->listing.candidates->pdata[i]))
            return false;
    for (unsigned i = loader->listing.candidates->len; i--;)
        if (is_only_data(loader, loader->listing.candidates->pdata[i]))
            g_ptr_array_remove_index(suite->cases, i);
    if (!check_names(loader))
        return false;
    if (!suite->cases->len)
        return grading_fail(
            loader->error,
            "%s has no cases\nA case is NAME.out, with NAME.in and NAME.args if it needs "
            "them, directly in that folder.",
            suite->directory);

    for (unsigned i = 0; i < suite->cases->len; i++) {
        const TestCase *test = suite->cases->pdata[i];
        if (!check_case(loader, test))
            return false;
        suite->points += test->points;
    }
    for (unsigned i = 0; i < loader->shared_entries->len; i++)
        if (!check_pattern(loader, loader->shared_entries->pdata[i]))
            return false;
    return true;
}

/* The format comes first, since a newer one may explain keys that are unknown here. */
static bool load_suite_keys(Loader *loader)
{
    loader->shared_entries =
        loader->listing.suite_ini ? read_ini(loader, loader->listing.suite_ini) : g_ptr_array_new();
    for (int is_format = 1; loader->shared_entries && is_format >= 0; is_format--)
        for (unsigned i = 0; i < loader->shared_entries->len; i++) {
            const IniEntry *entry = loader->shared_entries->pdata[i];
            if ((g_ascii_strcasecmp(entry->key, "format") == 0) == is_format &&
                key_is_for_suite(entry) &&
                !key_apply(entry, loader->suite, NULL, loader->purpose, loader->error))
                return false;
        }
    return loader->shared_entries != NULL;
}

TestSuite *suite_load(const char *directory, SuitePurpose purpose, GError **error)
{
    g_autoptr(TestSuite) suite = g_new(TestSuite, 1);
    *suite = (TestSuite){
        .directory = g_strdup(directory),
        .cases = g_ptr_array_new_with_free_func(case_free),
        .harness = suite_file_array_new(),
        .headers = suite_file_array_new(),
        .hidden_visibility = "after_published",
        .files =
            g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_bytes_unref),
    };
    g_autoptr(GHashTable) named = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    Loader loader = {suite, purpose, .named_paths = named, .error = error};

    bool loaded = listing_read(&loader.listing, directory, error) && load_suite_keys(&loader) &&
                  load_cases(&loader);
    listing_clear(&loader.listing);
    g_clear_pointer(&loader.shared_entries, g_ptr_array_unref);
    if (!suite->name)
        suite->name = g_path_get_basename(directory);
    return loaded ? g_steal_pointer(&suite) : NULL;
}

void suite_unload(TestSuite *suite)
{
    g_free(suite->directory);
    g_free(suite->name);
    g_ptr_array_unref(suite->cases);
    g_ptr_array_unref(suite->harness);
    g_ptr_array_unref(suite->headers);
    g_clear_pointer(&suite->precompiled.objects, g_hash_table_unref);
    g_strfreev(suite->sources);
    g_free(suite->entry);
    g_free(suite->sysroot);
    g_strfreev(suite->compiler_flags);
    g_strfreev(suite->assembler_flags);
    g_strfreev(suite->linker_flags);
    g_strfreev(suite->waivers);
    g_strfreev(suite->overrides);
    g_hash_table_unref(suite->files);
    g_free(suite);
}

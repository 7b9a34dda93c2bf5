#include "cli/grading/private_copy.h"

#include "cli/grading/files.h"
#include "cli/grading/suite_files.h"
#include "cli/grading/suite_listing.h"
#include "cli/toolchain/build.h"

#include <errno.h>
#include <fnmatch.h>

enum { BYTE_LIMIT = 64 << 20, ENTRY_LIMIT = 2000, DEPTH_LIMIT = 16, LISTED_FILES = 8 };

typedef struct Copy {
    const TestSuite *suite;
    struct stat suite_folder;
    const char *target;
    GPtrArray *files;   /* all that has been copied */
    GPtrArray *sources; /* those of them that may be built */
    GHashTable *included;
    uint64_t bytes;
    unsigned entries;
    GError **error;
} Copy;

static bool refuse(GError **error, const char *path, const char *problem)
{
    return grading_fail(error, "%s: %s", path, problem);
}

static bool inspect(const char *path, struct stat *file, GError **error)
{
    g_autofree char *bare = g_strdup(path); /* a final slash would follow a link */
    for (size_t end = strlen(bare); end > 1 && bare[end - 1] == '/';)
        bare[--end] = '\0';
    if (lstat(bare, file) != 0)
        return errno == ENOENT || errno == ENOTDIR ? refuse(error, path, g_strerror(errno))
                                                   : file_failure(error, "read", path);
    if (S_ISLNK(file->st_mode))
        return refuse(error, path, "this is a symbolic link; hand in the file itself");
    return S_ISREG(file->st_mode) || S_ISDIR(file->st_mode) ||
           refuse(error, path, "this is neither a file nor a folder");
}

bool private_copy_inspect(const char *path, bool *is_folder, GError **error)
{
    struct stat file;
    if (!inspect(path, &file, error))
        return false;
    *is_folder = S_ISDIR(file.st_mode);
    return true;
}

static bool has_file(const GPtrArray *files, const char *name)
{
    for (unsigned i = 0; i < files->len; i++)
        if (strcmp(((SuiteFile *)files->pdata[i])->name, name) == 0)
            return true;
    return false;
}

/* A file that another includes is not to be built a second time. */
static void note_includes(Copy *copy, Span text)
{
    static const char word[] = "include";
    const char *end = text.data + text.size;
    for (const char *at = text.data; (at = memmem(at, (size_t)(end - at), word, strlen(word)));) {
        const char *lead = at;
        while (lead > text.data && strchr(" \t.#", lead[-1]))
            lead--;
        bool starts_line = lead < at && (lead == text.data || lead[-1] == '\n');
        at += strlen(word);
        at += strspn(at, " \t");
        if (starts_line && *at == '"') {
            g_autofree char *path = g_strndup(at + 1, strcspn(at + 1, "\"\n"));
            g_hash_table_add(copy->included, g_path_get_basename(path));
        }
    }
}

/* A student's folder often holds a copy of the cases that were handed out. */
static bool belongs_to_suite(const Copy *copy, const char *name, const struct stat *file)
{
    g_autofree char *base = g_path_get_basename(name);
    g_autofree char *case_name = case_name_of(base);
    return has_file(copy->suite->harness, base) || has_file(copy->suite->headers, base) ||
           (case_name && suite_find_case(copy->suite, case_name)) ||
           suite_owns(copy->suite, file) ||
           (file->st_dev == copy->suite_folder.st_dev && file->st_ino == copy->suite_folder.st_ino);
}

static bool copy_file(Copy *copy, const char *path, const char *name, const struct stat *file)
{
    copy->bytes += (uint64_t)file->st_size;
    if (copy->bytes > BYTE_LIMIT)
        return refuse(copy->error, path, "the submission is over the limit of 64 MiB");

    g_autofree char *data = NULL;
    size_t size;
    if (!g_file_get_contents(path, &data, &size, copy->error))
        return false;
    g_ptr_array_add(copy->files, g_strdup(name));
    if (build_accepts(name)) {
        g_ptr_array_add(copy->sources, g_strdup(name));
        note_includes(copy, (Span){data, size});
    }
    return file_place(copy->target, name, (Span){data, size}, copy->error);
}

static int compare_names(const void *a, const void *b)
{
    return strcmp(*(char *const *)a, *(char *const *)b);
}

static bool copy_folder(Copy *copy, const char *path, const char *prefix, unsigned depth)
{
    g_autoptr(GDir) folder = g_dir_open(path, 0, copy->error);
    if (!folder)
        return false;
    if (depth > DEPTH_LIMIT)
        return refuse(copy->error, path, "the submission's folders go over 16 deep");

    for (const char *entry; (entry = g_dir_read_name(folder));) {
        g_autofree char *source = g_build_filename(path, entry, NULL);
        g_autofree char *name = g_build_filename(prefix, entry, NULL);
        struct stat file;
        if (++copy->entries > ENTRY_LIMIT)
            return refuse(copy->error, path, "the submission has over 2000 files");
        if (entry[0] == '.' || strcmp(entry, "__MACOSX") == 0 || !inspect(source, &file, NULL) ||
            belongs_to_suite(copy, name, &file))
            continue;
        if (!(S_ISDIR(file.st_mode) ? copy_folder(copy, source, name, depth + 1)
                                    : copy_file(copy, source, name, &file)))
            return false;
    }
    return true;
}

static unsigned depth_of(const char *name)
{
    unsigned depth = 0;
    for (; *name; name++)
        depth += *name == '/';
    return depth;
}

/* An object file in a folder is most likely left over from the source beside it. */
static bool is_wanted(const Copy *copy, const char *name)
{
    g_autofree char *base = g_path_get_basename(name);
    if (!copy->suite->sources)
        return !g_str_has_suffix(name, ".o") && !g_hash_table_contains(copy->included, base);
    for (char **pattern = copy->suite->sources; *pattern; pattern++)
        if (fnmatch(*pattern, strchr(*pattern, '/') ? name : base, FNM_PATHNAME | FNM_CASEFOLD) ==
            0)
            return true;
    return false;
}

/* Of the sources that the suite wants, keeps those nearest the top: deeper ones are old copies and
 * samples, unless an archive has wrapped the whole submission in a folder. */
static void choose_sources(Copy *copy)
{
    unsigned top = UINT_MAX;
    bool by_path = false;
    for (char **pattern = copy->suite->sources; pattern && *pattern; pattern++)
        by_path |= strchr(*pattern, '/') != NULL;
    for (unsigned i = copy->sources->len; i--;) {
        if (is_wanted(copy, copy->sources->pdata[i]))
            top = MIN(top, depth_of(copy->sources->pdata[i]));
        else
            g_ptr_array_remove_index_fast(copy->sources, i);
    }
    for (unsigned i = copy->sources->len; !by_path && i--;)
        if (depth_of(copy->sources->pdata[i]) > top)
            g_ptr_array_remove_index_fast(copy->sources, i);
    g_ptr_array_sort(copy->sources, compare_names);
    g_ptr_array_sort(copy->files, compare_names);
}

/* The files keep their places relative to each other. */
static bool copy_named_files(Copy *copy, char *const *operands)
{
    g_auto(GStrv) names = paths_without_shared_folder(operands);
    for (size_t i = 0; operands[i]; i++) {
        struct stat file;
        if (!inspect(operands[i], &file, copy->error))
            return false;
        if (S_ISDIR(file.st_mode))
            return refuse(copy->error, operands[i], "give either one folder, or files");
        if (!belongs_to_suite(copy, operands[i], &file) &&
            !copy_file(copy, operands[i], names[i], &file))
            return false;
    }
    return true;
}

static char *list_of(const GPtrArray *names)
{
    GString *list = g_string_new(names->len ? NULL : "nothing");
    for (unsigned i = 0; i < MIN(names->len, LISTED_FILES); i++)
        g_string_append_printf(list, "%s%s", i ? ", " : "", (char *)names->pdata[i]);
    if (names->len > LISTED_FILES)
        g_string_append_printf(list, " and %u more", names->len - LISTED_FILES);
    return g_string_free(list, false);
}

static bool refuse_empty(const Copy *copy, const char *operand)
{
    g_autofree char *held = list_of(copy->files);
    g_autofree char *patterns = copy->suite->sources ? g_strjoinv(" ", copy->suite->sources)
                                                     : g_strdup(".s, .S, .asm or .c");
    return grading_fail(copy->error,
                        "%s: there is no source file (%s)\n"
                        "note: apart from symbolic links and the suite's own files, it holds %s\n"
                        "hint: unpack any archive, and check the file's name and its ending",
                        operand, patterns, held);
}

static char *describe_choice(const Copy *copy)
{
    g_autofree char *built = list_of(copy->sources);
    return g_strdup_printf("note: of the folder's sources, the program was made from %s; take out "
                           "any that are no part of it, or set sources in suite.ini\n",
                           built);
}

char **private_copy_make(const TestSuite *suite, char *const *operands, const char *target,
                         char **choice, GError **error)
{
    g_autoptr(GPtrArray) files = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GPtrArray) sources = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GHashTable) included = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    Copy copy = {
        suite,         .target = target, .files = files, .sources = sources, .included = included,
        .error = error};
    stat(suite->directory, &copy.suite_folder);

    bool is_folder = false;
    if ((!operands[1] && !private_copy_inspect(operands[0], &is_folder, error)) ||
        !(is_folder ? copy_folder(&copy, operands[0], "", 0) : copy_named_files(&copy, operands)))
        return NULL;
    bool several = sources->len > 1;
    if (is_folder)
        choose_sources(&copy);
    *choice = is_folder && several ? describe_choice(&copy) : NULL;
    if ((!sources->len && !refuse_empty(&copy, operands[0])) ||
        !files_place(suite->harness, target, error) || !files_place(suite->headers, target, error))
        return NULL;

    for (unsigned i = 0; i < suite->harness->len; i++)
        g_ptr_array_add(sources, g_strdup(((SuiteFile *)suite->harness->pdata[i])->name));
    g_ptr_array_add(sources, NULL);
    return (char **)g_ptr_array_free(g_steal_pointer(&sources), false);
}

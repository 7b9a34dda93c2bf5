#include "cli/grading/suite_files.h"

#include <errno.h>

static char *identity(const struct stat *file)
{
    return g_strdup_printf("%jx:%jx", (uintmax_t)file->st_dev, (uintmax_t)file->st_ino);
}

GBytes *suite_read(TestSuite *suite, const char *path, GError **error)
{
    struct stat file;
    const char *problem = stat(path, &file) != 0            ? g_strerror(errno)
                          : !S_ISREG(file.st_mode)          ? "it is not a plain file"
                          : file.st_size > SUITE_FILE_LIMIT ? "a suite's file may hold 64 MiB"
                                                            : NULL;
    if (problem) {
        g_set_error(error, GRADING_ERROR, 0, "cannot read %s: %s", path, problem);
        return NULL;
    }

    g_autofree char *key = identity(&file);
    GBytes *contents = g_hash_table_lookup(suite->files, key);
    if (!contents) {
        char *data;
        size_t size;
        if (!g_file_get_contents(path, &data, &size, error))
            return NULL;
        contents = g_bytes_new_take(data, size);
        g_hash_table_insert(suite->files, g_steal_pointer(&key), contents);
    }
    return g_bytes_ref(contents);
}

bool suite_owns(const TestSuite *suite, const struct stat *file)
{
    g_autofree char *key = identity(file);
    return g_hash_table_contains(suite->files, key);
}

bool suite_check_text(const char *path, GBytes *contents, GError **error)
{
    Span text = span_of_bytes(contents);
    if (text.size < 2 ||
        (memcmp(text.data, "\xff\xfe", 2) != 0 && memcmp(text.data, "\xfe\xff", 2) != 0))
        return true;
    return grading_fail(error,
                        "%s: the file is UTF-16; save it as UTF-8 (or, for binary data, set "
                        "compare = exact)",
                        path);
}

void suite_file_clear(SuiteFile *file)
{
    g_free(file->name);
    g_free(file->path);
    g_bytes_unref(file->contents);
}

static void suite_file_free(void *file)
{
    suite_file_clear(file);
    g_free(file);
}

GPtrArray *suite_file_array_new(void)
{
    return g_ptr_array_new_with_free_func(suite_file_free);
}

#include "cli/grading/suite_listing.h"

#include "cli/grading/ini_file.h"

#include <elf.h>

static const struct Ending {
    const char *text;
    Part part;
} endings[] = {{".in", PART_IN},   {".args", PART_ARGS}, {".ini", PART_INI},
               {".out", PART_OUT}, {".ans", PART_OUT},   {".err", PART_ERR}};

static const struct Ending *ending_of(const char *file)
{
    const char *dot = strrchr(file, '.');
    for (size_t i = 0; dot && i < G_N_ELEMENTS(endings); i++)
        if (g_ascii_strcasecmp(dot, endings[i].text) == 0)
            return &endings[i];
    return NULL;
}

char *case_name_of(const char *file)
{
    const struct Ending *ending = ending_of(file);
    return ending ? g_strndup(file, strlen(file) - strlen(ending->text)) : NULL;
}

static void candidate_free(void *data)
{
    Candidate *candidate = data;
    for (Part part = 0; part < PART_COUNT; part++)
        g_free(candidate->paths[part]);
    g_free(candidate->name);
    g_free(candidate->sort_key);
    g_free(candidate);
}

/* Orders 2 before 10, and the same in every locale. */
static char *natural_key(const char *name)
{
    GString *key = g_string_new(NULL);
    while (*name) {
        size_t digits = strspn(name, G_CSET_DIGITS), length = MAX(digits, 1);
        if (digits)
            g_string_append_printf(key, "%03zu", digits);
        g_string_append_len(key, name, (gssize)length);
        name += length;
    }
    return g_string_free(key, false);
}

static int compare_candidates(const void *a, const void *b)
{
    return strcmp((*(Candidate *const *)a)->sort_key, (*(Candidate *const *)b)->sort_key);
}

/* What file managers and compilers leave in a folder. */
static bool is_litter(const char *file, const char *path)
{
    if (file[0] == '.' || g_ascii_strcasecmp(file, "desktop.ini") == 0)
        return true;
    g_autoptr(GMappedFile) mapped =
        strcmp(file, "a.out") == 0 && g_file_test(path, G_FILE_TEST_IS_REGULAR)
            ? g_mapped_file_new(path, false, NULL)
            : NULL;
    return mapped && g_mapped_file_get_length(mapped) >= SELFMAG &&
           memcmp(g_mapped_file_get_contents(mapped), ELFMAG, SELFMAG) == 0;
}

static bool is_misnamed(const char *file)
{
    const char *dot = strrchr(file, '.');
    g_autofree char *stem = dot ? g_strndup(file, (size_t)(dot - file)) : NULL;
    return stem && g_ascii_strcasecmp(dot, ".txt") == 0 && ending_of(stem);
}

static char **slot_for(Listing *listing, GHashTable *by_name, const char *file)
{
    if (g_ascii_strcasecmp(file, "suite.ini") == 0)
        return &listing->suite_ini;
    g_autofree char *name = case_name_of(file);
    Candidate *candidate = g_hash_table_lookup(by_name, name);
    if (!candidate) {
        candidate = g_new0(Candidate, 1);
        candidate->sort_key = natural_key(name);
        candidate->name = g_steal_pointer(&name);
        g_hash_table_insert(by_name, candidate->name, candidate);
        g_ptr_array_add(listing->candidates, candidate);
    }
    return &candidate->paths[ending_of(file)->part];
}

bool listing_read(Listing *listing, const char *directory, GError **error)
{
    *listing = (Listing){g_ptr_array_new_with_free_func(candidate_free), NULL,
                         g_ptr_array_new_with_free_func(g_free)};
    g_autoptr(GHashTable) by_name = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GDir) folder = g_dir_open(directory, 0, error);
    if (!folder) {
        g_prefix_error(error, "the first operand must be the folder of cases: ");
        return false;
    }
    for (const char *file; (file = g_dir_read_name(folder));) {
        g_autofree char *path = g_build_filename(directory, file, NULL);
        if (is_litter(file, path))
            continue;
        if (is_misnamed(file))
            g_ptr_array_add(listing->misnamed, g_strdup(path));
        if (!ending_of(file))
            continue;
        char **slot = slot_for(listing, by_name, file);
        if (*slot)
            return grading_fail(error, "%s and %s do the same job; remove one", *slot, path);
        *slot = g_steal_pointer(&path);
    }
    g_ptr_array_sort(listing->candidates, compare_candidates);
    return true;
}

void listing_clear(Listing *listing)
{
    g_ptr_array_unref(listing->candidates);
    g_ptr_array_unref(listing->misnamed);
    g_free(listing->suite_ini);
}

#include "loader/clues.h"

#include <string.h>
#include <unistd.h>

bool is_library_folder(const char *path)
{
    return strstr(path, "/newlib/libc/") || strstr(path, "/newlib/libm/") ||
           strstr(path, "/libgloss/") || strstr(path, "/build/libstdc++/") ||
           g_str_has_suffix(path, "/libgcc");
}

static void add(Clues *clues, const char **list, size_t *count, const char *string)
{
    for (size_t i = 0; i < *count; i++)
        if (g_str_equal(list[i], string))
            return;
    if (*count == MAX_CLUES)
        clues->incomplete = true;
    else
        list[(*count)++] = string;
}

static void consider_absolute(Clues *clues, const char *path)
{
    if (path[0] != '/' || strstr(path, "/include") || is_library_folder(path) ||
        access(path, F_OK) != 0)
        return;
    if (g_file_test(path, G_FILE_TEST_IS_DIR))
        add(clues, clues->folders, &clues->folder_count, path);
    else
        add(clues, clues->files, &clues->file_count, path);
}

static bool is_on_disk(const Clues *clues, const char *name)
{
    for (size_t i = 0; i < clues->folder_count; i++) {
        g_autofree char *path = g_strconcat(clues->folders[i], "/", name, NULL);
        if (g_file_test(path, G_FILE_TEST_IS_REGULAR))
            return true;
    }
    return g_file_test(name, G_FILE_TEST_IS_REGULAR);
}

/* The libraries are built far from their sources. */
static void consider_relative(Clues *clues, const char *name)
{
    if (name[0] != '/' && !g_str_has_prefix(name, "../../../") && !g_str_has_prefix(name, "GNU ") &&
        !g_str_has_prefix(name, "_vptr.") && !g_str_has_suffix(name, ".h") &&
        !is_library_folder(name) && is_on_disk(clues, name))
        add(clues, clues->files, &clues->file_count, name);
}

/* No name in C has a dot or a slash, so looking for one passes over nearly all of a table. */
static void consider_strings(Clues *clues, const Elf_Data *table, char mark,
                             void (*consider)(Clues *clues, const char *string))
{
    if (!table)
        return;
    const char *rest = table->d_buf, *end = rest + table->d_size;
    for (const char *found; !clues->incomplete && (found = memchr(rest, mark, end - rest));) {
        const char *before = memrchr(rest, '\0', found - rest);
        consider(clues, before ? before + 1 : rest);
        rest = found + strlen(found) + 1;
    }
}

static const Elf_Data *string_table(Clues *clues, const ElfFile *file, const char *name)
{
    const Elf_Data *table = elf_file_section_data(file, name);
    if (!table || table->d_size == 0)
        return NULL;
    clues->incomplete |=
        table->d_type != ELF_T_BYTE || ((const char *)table->d_buf)[table->d_size - 1] != '\0';
    return table;
}

/* GCC writes a name as short as "a.c" in the unit itself, just after its header. */
static void consider_short_names(Clues *clues, const Elf_Data *units)
{
    enum { HEAD = 24 };
    uint32_t length;
    for (uint64_t at = 0; units && at + HEAD <= units->d_size; at += sizeof length + length) {
        const char *head = (const char *)units->d_buf + at;
        memcpy(&length, head, sizeof length);
        for (const char *name = head; name + sizeof "a.c" <= head + HEAD; name++)
            if (name[1] == '.' && g_ascii_isalpha(name[2]) && name[3] == '\0')
                consider_relative(clues, name);
    }
}

Clues clues_find(const ElfFile *file)
{
    Clues clues = {0};
    const Elf_Data *tables[] = {string_table(&clues, file, ".debug_line_str"),
                                string_table(&clues, file, ".debug_str")};
    if (!tables[0] && !tables[1])
        clues.incomplete = elf_file_section_data(file, ".debug_info");
    for (size_t i = 0; i < G_N_ELEMENTS(tables); i++)
        consider_strings(&clues, tables[i], '/', consider_absolute);
    for (size_t i = 0; i < G_N_ELEMENTS(tables); i++)
        consider_strings(&clues, tables[i], '.', consider_relative);
    if (!clues.incomplete && clues.folder_count + clues.file_count > 0)
        consider_short_names(&clues, elf_file_section_data(file, ".debug_info"));
    return clues;
}

/* A table of lines may hold a file's name apart from its folder. */
void clues_cross_off(Clues *clues, const char *unit_name)
{
    const char *slash = strrchr(unit_name, '/');
    for (size_t i = clues->file_count; i-- > 0;)
        if (g_str_equal(clues->files[i], unit_name) ||
            (slash && g_str_equal(clues->files[i], slash + 1)))
            clues->files[i] = clues->files[--clues->file_count];
}

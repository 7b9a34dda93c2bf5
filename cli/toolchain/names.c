#include "cli/toolchain/names.h"

#include "cli/toolchain/hints.h"
#include "cli/toolchain/markers.h"
#include "cli/toolchain/object.h"

#include <fcntl.h>
#include <unistd.h>

static bool is_global(const Elf32_Sym *symbol)
{
    return ELF32_ST_BIND(symbol->st_info) != STB_LOCAL;
}

static FileLine definition_in(Job *job, const Object *object, const char *name)
{
    if (object->assembled_here)
        return input_definition(job, object->name, name);
    const InputFile *source = input_find(job, object->name);
    g_autofree char *escaped = g_regex_escape_string(name, -1);
    g_autofree char *pattern =
        g_strdup_printf("^(?!extern)\\w[^(=\\n]*\\b%s\\b(?!\\h*\\([^{]*?\\)\\h*;)", escaped);
    return (FileLine){object->name, source ? input_search(source, pattern) : 0};
}

static bool report_twice(Job *job, const char *name, const Object *first, const Object *second)
{
    FileLine earlier = definition_in(job, first, name);
    g_autofree char *line = earlier.line ? g_strdup_printf(":%u", earlier.line) : g_strdup("");
    bool entry = strcmp(name, "main") == 0 || strcmp(name, "_start") == 0;
    FileLine place = definition_in(job, second, name);
    if (place.line && place.line == earlier.line && strcmp(place.file, earlier.file) == 0)
        return job_report(job, SEVERITY_ERROR, place,
                          "name each file once, and leave out those that an .include brings in",
                          "this file is in the program twice, so %s is defined twice", name);
    return job_report(job, SEVERITY_ERROR, place,
                      entry ? "the files that are named together make one program; run each "
                              "program by itself"
                            : "rename one, or keep it to its own file: no .global, or static in C",
                      "%s is defined twice, here and in %s%s", name, earlier.file, line);
}

static bool gather_from(Job *job, Names *names, GHashTable *strong, Object *object)
{
    for (unsigned i = 0; i < object->edit->symbols->len; i++) {
        const Elf32_Sym *symbol = elf_edit_symbol(object->edit, i);
        const char *name = elf_edit_name(object->edit, symbol);
        if (!is_global(symbol))
            continue;
        GHashTable *table = symbol->st_shndx == SHN_UNDEF ? names->used : names->defined;
        if (!g_hash_table_contains(table, name))
            g_hash_table_insert(table, g_strdup(name), object);
        if (symbol->st_shndx == SHN_COMMON)
            g_hash_table_insert(names->common, g_strdup(name), object);

        const Elf32_Shdr *section = elf_edit_section(object->edit, symbol->st_shndx);
        if (!section || (section->sh_flags & SHF_GROUP) ||
            ELF32_ST_BIND(symbol->st_info) != STB_GLOBAL)
            continue;
        const Object *earlier = g_hash_table_lookup(strong, name);
        if (earlier)
            return report_twice(job, name, earlier, object);
        g_hash_table_insert(strong, (char *)name, object);
    }
    return true;
}

Names *names_gather(Job *job, const GPtrArray *objects)
{
    Names *names = g_new0(Names, 1);
    names->defined = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    names->used = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    names->common = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GHashTable) strong = g_hash_table_new(g_str_hash, g_str_equal);
    for (unsigned i = 0; i < objects->len; i++) {
        if (!gather_from(job, names, strong, objects->pdata[i])) {
            names_free(names);
            return NULL;
        }
    }

    GHashTableIter each;
    g_hash_table_iter_init(&each, names->used);
    for (void *name; g_hash_table_iter_next(&each, &name, NULL);) {
        if (g_hash_table_contains(names->defined, name))
            continue;
        names->needs_library = true;
        names->needs_cpp_library |=
            g_str_has_prefix(name, "_Z") || g_str_has_prefix(name, "__gxx_") ||
            g_str_has_prefix(name, "__cxa_") || g_str_has_prefix(name, "__aeabi_atexit") ||
            g_str_has_prefix(name, "__dynamic_cast");
    }
    return names;
}

void names_free(Names *names)
{
    g_hash_table_unref(names->defined);
    g_hash_table_unref(names->used);
    g_hash_table_unref(names->common);
    g_free(names);
}

static bool has_thumb(const GPtrArray *objects)
{
    for (unsigned i = 0; i < objects->len; i++) {
        const Object *object = objects->pdata[i];
        for (unsigned m = 0; m < object->mapping->len; m++)
            if (object_contents_at(object, &g_array_index(object->mapping, Elf32_Sym, m)) ==
                CONTENTS_THUMB)
                return true;
    }
    return false;
}

void names_type_routines(const Names *names, const GPtrArray *objects)
{
    if (!has_thumb(objects))
        return;
    for (unsigned i = 0; i < objects->len; i++) {
        const Object *object = objects->pdata[i];
        for (unsigned s = 0; s < object->edit->symbols->len; s++) {
            Elf32_Sym *symbol = elf_edit_symbol(object->edit, s);
            Contents contents = object_contents_at(object, symbol);
            if (symbol->st_info != ELF32_ST_INFO(STB_GLOBAL, STT_NOTYPE) ||
                contents == CONTENTS_DATA ||
                !g_hash_table_contains(names->used, elf_edit_name(object->edit, symbol)))
                continue;
            symbol->st_info = ELF32_ST_INFO(STB_GLOBAL, STT_FUNC);
            symbol->st_value |= contents == CONTENTS_THUMB;
        }
    }
}

void names_use_linux_layouts(const Names *names, const GPtrArray *objects)
{
    static const char *const functions[] = {"time",      "gettimeofday", "clock_gettime", "clock",
                                            "nanosleep", "localtime",    "gmtime",        "ctime",
                                            "difftime",  "stat",         "fstat",         NULL};
    for (unsigned i = 0; i < objects->len; i++) {
        const Object *object = objects->pdata[i];
        for (unsigned s = 0; object->for_linux && s < object->edit->symbols->len; s++) {
            Elf32_Sym *symbol = elf_edit_symbol(object->edit, s);
            const char *name = elf_edit_name(object->edit, symbol);
            if (symbol->st_shndx != SHN_UNDEF || !g_strv_contains(functions, name) ||
                g_hash_table_contains(names->defined, name))
                continue;
            g_autofree char *narrow = g_strconcat("__", name, "32", NULL);
            symbol->st_name = elf_edit_add_name(object->edit, narrow);
        }
    }
}

static GHashTable *clashing_names(const Names *names, const char *library)
{
    GHashTable *clashes = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    int descriptor = open(library, O_RDONLY | O_CLOEXEC);
    Elf *archive = elf_begin(descriptor, ELF_C_READ, NULL);
    size_t count = 0;
    const Elf_Arsym *index = elf_getarsym(archive, &count);
    for (size_t i = 0; index && index[i].as_name; i++)
        if (g_hash_table_contains(names->defined, index[i].as_name))
            g_hash_table_add(clashes, g_strdup(index[i].as_name));
    elf_end(archive);
    close(descriptor);
    return clashes;
}

void names_keep_apart(const Names *names, const GPtrArray *objects, const char *library)
{
    g_autoptr(GHashTable) clashes = clashing_names(names, library);
    for (unsigned i = 0; g_hash_table_size(clashes) && i < objects->len; i++) {
        ElfEdit *edit = ((Object *)objects->pdata[i])->edit;
        for (unsigned s = 0; s < edit->symbols->len; s++) {
            Elf32_Sym *symbol = elf_edit_symbol(edit, s);
            if (!is_global(symbol) || !g_hash_table_contains(clashes, elf_edit_name(edit, symbol)))
                continue;
            g_autofree char *own = g_strconcat(MARKER_OWN, elf_edit_name(edit, symbol), NULL);
            if (symbol->st_shndx == SHN_COMMON) {
                g_hash_table_remove(names->common, elf_edit_name(edit, symbol));
                g_hash_table_insert(names->common, g_strdup(own), objects->pdata[i]);
            }
            symbol->st_name = elf_edit_add_name(edit, own);
        }
    }
}

/* A label that the user may have meant: the same but local, or the same but for its capitals. */
static char *hint_from_labels(const GPtrArray *objects, const char *name)
{
    for (unsigned i = 0; i < objects->len; i++) {
        const Object *object = objects->pdata[i];
        for (unsigned s = 0; s < object->edit->symbols->len; s++) {
            const Elf32_Sym *symbol = elf_edit_symbol(object->edit, s);
            const char *label = elf_edit_name(object->edit, symbol);
            if (!elf_edit_section(object->edit, symbol->st_shndx) ||
                g_ascii_strcasecmp(label, name) != 0)
                continue;
            if (strcmp(label, name) != 0)
                return g_strdup_printf("capitals matter: did you mean %s?", label);
            return object->hand_written
                       ? g_strdup_printf("%s keeps %s to itself; add .global %s there",
                                         object->name, name, name)
                       : g_strdup_printf("%s keeps %s to itself; remove its static", object->name,
                                         name);
        }
    }
    return NULL;
}

void names_report_undefined(Job *job, const Names *names, const GPtrArray *objects,
                            const char *name, FileLine place)
{
    /* For `ldr r0, =name` the linker gives the line of the literal pool. */
    const Object *user = g_hash_table_lookup(names->used, name);
    if (user && user->assembled_here)
        place = input_use(job, user->name, name);
    else if (user && !place.line)
        place.file = user->name;

    g_autofree char *hint = hint_from_labels(objects, name);
    if (!hint)
        hint = g_strdup(hint_for_undefined(input_find(job, place.file), name));
    g_autofree char *other_file = g_strdup_printf(
        "check its spelling; if it is in another file, name that file too, after %s",
        job->request->files[0]);
    job_report(job, SEVERITY_ERROR, place, hint ? hint : other_file,
               "%s is not defined in the files given, or in the C library", name);
}

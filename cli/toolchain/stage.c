#include "cli/toolchain/stage.h"

#include "cli/toolchain/confine.h"

enum { DEEPEST_INCLUDE = 32 };

typedef struct Stage {
    Job *job;
    GHashTable *copies; /* from each included file's name to its copy's path */
    unsigned depth;
} Stage;

static bool write_copy(Stage *stage, const InputFile *source, const char *text, const char *prelude,
                       const char *path);

static void append_quoted(GString *out, const char *text)
{
    g_autofree char *escaped = g_strescape(text, NULL);
    g_string_append_printf(out, "\"%s\"", escaped);
}

/* What follows the directive, if the line begins with it. */
static const char *after_directive(const char *code, const char *directive)
{
    code += strspn(code, " \t");
    size_t length = strlen(directive);
    if (g_ascii_strncasecmp(code, directive, length) != 0 || !strchr(" \t\n\"", code[length]))
        return NULL;
    return code + length + strspn(code + length, " \t");
}

/* In the working directory, as GNU as has it, or else beside the file that asks. */
static char *find_include(const Job *job, const InputFile *from, const char *name)
{
    g_autofree char *folder = g_path_get_dirname(from->name);
    g_autofree char *beside = g_build_filename(folder, name, NULL);
    const char *const candidates[] = {name, beside};
    for (size_t i = 0; i < G_N_ELEMENTS(candidates); i++) {
        g_autofree char *path = job_path(job, candidates[i]);
        if (g_file_test(path, G_FILE_TEST_EXISTS))
            return confine_allows(job, path) ? g_strdup(candidates[i]) : NULL;
    }
    return NULL;
}

/* Sets `copy`, unless the file is one for the assembler to look for, or to be refused. */
static bool stage_include(Stage *stage, const InputFile *from, const char *quoted,
                          const char **copy)
{
    g_autofree char *wanted = g_strndup(quoted + 1, strcspn(quoted + 1, "\"\n"));
    g_autofree char *name = find_include(stage->job, from, wanted);
    if (!name || stage->depth == DEEPEST_INCLUDE)
        return true;
    *copy = g_hash_table_lookup(stage->copies, name);
    if (*copy)
        return true;
    const InputFile *source = input_load(stage->job, name);
    if (!source)
        return false;
    char *path = job_temporary(stage->job, ".s");
    g_hash_table_insert(stage->copies, source->name, path);
    *copy = path;
    stage->depth++;
    bool written = write_copy(stage, source, source->text, "", path);
    stage->depth--;
    return written;
}

/* A listing's `.file "x.c"` would put the wrong name on its lines. `.func` serves only stabs, and
 * is an error when two come with no `.endfunc`. */
static bool is_dropped(const char *code)
{
    const char *file = after_directive(code, ".file");
    return (file && *file == '"') || after_directive(code, ".func") ||
           after_directive(code, ".endfunc");
}

static bool append_line(Stage *stage, const InputFile *source, GString *out, const char *text,
                        const char *code, size_t length)
{
    const char *quoted = after_directive(code, ".include"), *copy = NULL;
    if (quoted && *quoted == '"' && !stage_include(stage, source, text + (quoted - code), &copy))
        return false;
    if (!copy && !is_dropped(code)) {
        g_string_append_len(out, text, length);
        return true;
    }
    /* Only the statement is replaced: a comment beside it may span other lines. */
    size_t start = strspn(code, " \t"), end = strcspn(code, ";\n");
    while (g_ascii_isspace(code[end - 1]))
        end--;
    g_string_append_len(out, text, start);
    if (copy) {
        g_string_append(out, ".include ");
        append_quoted(out, copy);
    }
    g_string_append_len(out, text + end, length - end);
    return true;
}

static bool write_copy(Stage *stage, const InputFile *source, const char *text, const char *prelude,
                       const char *path)
{
    g_autofree char *code = input_mask(text, source->semicolon_comments);
    g_autofree char *lines = g_strdup(text);
    for (size_t i = 0; source->semicolon_comments && code[i]; i++)
        if (code[i] == ';')
            lines[i] = '@';

    g_autoptr(GString) out = g_string_new(NULL);
    /* A file of data alone gets no debug information, so its name is kept as a symbol too. */
    if (stage->depth == 0) {
        g_string_append(out, ".file ");
        append_quoted(out, source->name);
    }
    g_string_append_printf(out, "\n%s\n# 1 ", prelude);
    append_quoted(out, source->name);
    g_string_append_c(out, '\n');
    for (size_t at = 0, length; code[at]; at += length) {
        length = strcspn(code + at, "\n");
        length += code[at + length] != '\0';
        if (!append_line(stage, source, out, lines + at, code + at, length))
            return false;
    }
    g_hash_table_insert(stage->job->copies, g_strdup(path), source->name);
    return job_write(stage->job, path, out->str, out->len);
}

char *stage_source(Job *job, const InputFile *source, const char *text, const char *prelude)
{
    g_autoptr(GHashTable) copies = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, g_free);
    g_autofree char *path = job_temporary(job, ".s");
    Stage stage = {.job = job, .copies = copies};
    return write_copy(&stage, source, text, prelude, path) ? g_steal_pointer(&path) : NULL;
}

#include "cli/grading/ini_file.h"

#include <ini.h>
#include <string.h>

enum { SECTION_LIMIT = 48 }; /* inih cuts a longer name short without saying so */

typedef struct Reader {
    const char *path;
    Span text;
    size_t at;
    unsigned lines_read;
    GArray *first_lines; /* for each line given to inih, its number in the file */
    GPtrArray *entries;
    GHashTable *seen;
    GError *error;
} Reader;

/* After a space and outside double quotes, ";" and "# " start a comment. "#5" is a number. */
static size_t length_before_comment(Span line)
{
    bool quoted = false;
    for (size_t i = 0; i < line.size; i++) {
        char c = line.data[i];
        bool word_start = i == 0 || g_ascii_isspace(line.data[i - 1]);
        bool word_end = i + 1 == line.size || g_ascii_isspace(line.data[i + 1]);
        if (!quoted && word_start && (c == ';' || (c == '#' && (word_end || i == 0))))
            return i;
        if (c == '\\')
            i++;
        else if (c == '"')
            quoted = !quoted;
    }
    return line.size;
}

static Span next_line(Reader *reader)
{
    while (reader->at < reader->text.size && strchr(" \t", reader->text.data[reader->at]))
        reader->at++;
    Span line = {reader->text.data + reader->at, 0};
    while (reader->at < reader->text.size && !span_line_end(reader->text, reader->at)) {
        reader->at++;
        line.size++;
    }
    reader->at += span_line_end(reader->text, reader->at);
    reader->lines_read++;

    line.size = length_before_comment(line);
    while (line.size && g_ascii_isspace(line.data[line.size - 1]))
        line.size--;
    return line;
}

/* Hands inih one line, with its continuations joined on. Indentation is dropped, because inih
 * would take an indented key for more of the value above it. */
static char *read_line(char *buffer, int size, void *context)
{
    Reader *reader = context;
    if (reader->at == reader->text.size || reader->error)
        return NULL;
    unsigned number = reader->lines_read + 1;
    g_array_append_val(reader->first_lines, number);

    g_autoptr(GString) joined = g_string_new(NULL);
    for (bool continued = true; continued;) {
        Span line = next_line(reader);
        continued = line.size && line.data[line.size - 1] == '\\';
        g_string_append_len(joined, line.data, (gssize)(line.size - continued));
    }
    g_strlcpy(buffer, joined->str, (size_t)size);
    return buffer;
}

static void entry_free(void *data)
{
    IniEntry *entry = data;
    g_free(entry->section);
    g_free(entry->pattern);
    g_free(entry->key);
    g_free(entry->value);
    g_free(entry->place);
    g_free(entry);
}

static int add_entry(void *context, const char *section, const char *key, const char *value)
{
    Reader *reader = context;
    g_autofree char *header = g_strstrip(g_strdup(section));
    size_t name_length = strcspn(header, " \t");
    unsigned line = g_array_index(reader->first_lines, unsigned, reader->first_lines->len - 1);

    IniEntry *entry = g_new(IniEntry, 1);
    *entry = (IniEntry){
        .section = g_ascii_strdown(header, (gssize)name_length),
        .pattern = header[name_length] ? g_strchug(g_strdup(header + name_length)) : NULL,
        .key = g_strdup(key),
        .value = g_strdup(value),
        .place = g_strdup_printf("%s:%u", reader->path, line),
    };
    g_ptr_array_add(reader->entries, entry);

    if (strlen(section) > SECTION_LIMIT)
        g_set_error(&reader->error, GRADING_ERROR, 0,
                    "%s: this key's section has a name of over %d characters; shorten it",
                    entry->place, SECTION_LIMIT);
    else if (!g_hash_table_add(reader->seen, g_strconcat(header, "]", key, NULL)))
        g_set_error(&reader->error, GRADING_ERROR, 0, "%s: %s is given twice; remove one",
                    entry->place, key);
    return true;
}

GPtrArray *ini_file_parse(const char *path, Span text, GError **error)
{
    g_autoptr(GPtrArray) entries = g_ptr_array_new_with_free_func(entry_free);
    g_autoptr(GArray) first_lines = g_array_new(false, false, sizeof(unsigned));
    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    Reader reader = {.path = path,
                     .text = span_without_bom(text),
                     .first_lines = first_lines,
                     .entries = entries,
                     .seen = seen};

    /* Debian's inih takes its options at run time. The buffer holds any line of this file. */
    ini_use_stack = false;
    ini_max_line = ini_initial_alloc = (int)text.size + 3;
    ini_allow_inline_comments = false;
    ini_allow_multiline = false;

    int bad_line = ini_parse_stream(read_line, &reader, add_entry, &reader);
    if (reader.error) {
        g_propagate_error(error, reader.error);
        return NULL;
    }
    if (bad_line) {
        g_set_error(error, GRADING_ERROR, 0,
                    "%s:%u: this is neither a [section] nor a key = value line", path,
                    bad_line > 0 ? g_array_index(first_lines, unsigned, bad_line - 1) : 1);
        return NULL;
    }
    return g_steal_pointer(&entries);
}

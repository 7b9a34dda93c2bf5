#include "cli/toolchain/input.h"

#include "cli/toolchain/confine.h"

#include <errno.h>
#include <sys/stat.h>

/* All together, since one file can be included under any number of names. */
enum { MOST_BYTES = 64 << 20, MOST_FILES = 4096 };

static GString *read_bytes(Job *job, const char *name, const char **problem)
{
    g_autofree char *path = job_path(job, name);
    struct stat status;
    char *bytes = NULL;
    size_t size = 0;
    if (stat(path, &status) != 0)
        *problem = g_strerror(errno);
    else if (!S_ISREG(status.st_mode))
        *problem = S_ISDIR(status.st_mode) ? "it is a folder" : "it is not an ordinary file";
    else if (!confine_allows(job, path))
        *problem = "it is not one of the submission's own files";
    else if (job->bytes_read + status.st_size > MOST_BYTES || job->sources->len == MOST_FILES)
        *problem = "one build may read at most 4096 files, of 64 MiB in all";
    else if (!g_file_get_contents(path, &bytes, &size, NULL))
        *problem = g_strerror(errno);
    GString *contents = bytes ? g_string_new_len(bytes, size) : NULL;
    g_free(bytes);
    job->bytes_read += size;
    return contents;
}

static bool report_unreadable(Job *job, const char *name, const char *problem)
{
    return job_report(job, SEVERITY_ERROR, (FileLine){0}, NULL, "cannot read %s: %s", name,
                      problem);
}

GString *input_read_bytes(Job *job, const char *name)
{
    const char *problem = NULL;
    GString *bytes = read_bytes(job, name, &problem);
    if (!bytes)
        report_unreadable(job, name, problem);
    return bytes;
}

static const char *why_not_text(const GString *bytes)
{
    const char *start = bytes->str;
    if (g_str_has_prefix(start, "\xff\xfe") || g_str_has_prefix(start, "\xfe\xff") ||
        (bytes->len >= 4 && ((start[0] && !start[1] && start[2] && !start[3]) ||
                             (!start[0] && start[1] && !start[2] && start[3]))))
        return "it is saved as UTF-16, which the toolchain cannot read\n"
               "hint: save it again with the encoding UTF-8";
    if (g_str_has_prefix(start, "{\\rtf"))
        return "it is saved as rich text (RTF)\nhint: save it again as plain text";
    if (strlen(start) != bytes->len)
        return "it is not a text file\nhint: save the source as plain text, in UTF-8";
    return NULL;
}

static char *plain_text(const char *bytes)
{
    if (g_str_has_prefix(bytes, "\xef\xbb\xbf"))
        bytes += 3;
    /* A lone CR ends a line only in a file with no LF, so that line numbers are an editor's. */
    bool has_line_feeds = strchr(bytes, '\n');
    GString *text = g_string_sized_new(strlen(bytes) + 1);
    for (const char *at = bytes; *at; at++) {
        if (*at != '\r')
            g_string_append_c(text, *at);
        else if (at[1] != '\n')
            g_string_append_c(text, has_line_feeds ? ' ' : '\n');
    }
    if (text->len && text->str[text->len - 1] != '\n')
        g_string_append_c(text, '\n');
    return g_string_free(text, FALSE);
}

static InputFile *load(Job *job, const char *name, const char **problem)
{
    for (unsigned i = 0; i < job->sources->len; i++) {
        InputFile *known = job->sources->pdata[i];
        if (strcmp(known->name, name) == 0)
            return known;
    }
    g_autoptr(GString) bytes = read_bytes(job, name, problem);
    if (!bytes)
        return NULL;
    *problem = why_not_text(bytes);
    if (*problem)
        return NULL;

    InputFile *source = g_new0(InputFile, 1);
    source->name = g_strdup(name);
    source->text = plain_text(bytes->str);
    source->code = input_mask(source->text, false);
    source->starts = g_array_new(FALSE, FALSE, sizeof(size_t));
    for (const char *line = source->text; *line; line = strchr(line, '\n') + 1) {
        size_t start = line - source->text;
        g_array_append_val(source->starts, start);
    }
    g_ptr_array_add(job->sources, source);
    return source;
}

InputFile *input_load(Job *job, const char *name)
{
    const char *problem = NULL;
    InputFile *source = load(job, name, &problem);
    if (!source)
        report_unreadable(job, name, problem);
    return source;
}

InputFile *input_find(Job *job, const char *name)
{
    const char *problem = NULL;
    return name ? load(job, name, &problem) : NULL;
}

void input_free(InputFile *source)
{
    g_free(source->name);
    g_free(source->text);
    g_free(source->code);
    g_array_unref(source->starts);
    g_free(source);
}

static char *blank(char *from, const char *to)
{
    for (; from < to; from++)
        *from = *from == '\n' ? '\n' : ' ';
    return from;
}

/* Just past one character inside quotes, which may be an escape. */
static char *past_character(char *at)
{
    if (*at == '\\' && at[1] && at[1] != '\n')
        return at + 2;
    return *at && *at != '\n' ? at + 1 : at;
}

char *input_mask(const char *text, bool semicolon_comments)
{
    char *code = g_strdup(text);
    bool line_begun = false;
    for (char *at = code; *at;) {
        char first = *at++;
        if (first == '@' || (first == '/' && *at == '/') || (first == '#' && !line_begun)) {
            at = blank(at - 1, strchrnul(at, '\n'));
        } else if (first == '/' && *at == '*') {
            char *end = strstr(at + 1, "*/");
            at = blank(at - 1, end ? end + 2 : strchr(at, '\0'));
        } else if (first == ';' && semicolon_comments) {
            at = blank(at, strchrnul(at, '\n'));
        } else if (first == '"' || first == '\'') {
            char *end = first == '"' ? at : past_character(at);
            while (first == '"' && *end && *end != '"' && *end != '\n')
                end = past_character(end);
            at = blank(at, end) + (*end == first);
        }
        line_begun = first != '\n' && (line_begun || !g_ascii_isspace(first));
    }
    return code;
}

void input_use_semicolon_comments(InputFile *source)
{
    source->semicolon_comments = true;
    g_free(source->code);
    source->code = input_mask(source->text, true);
}

char *input_line(const InputFile *source, const char *text, unsigned number)
{
    if (number == 0 || number > source->starts->len)
        return NULL;
    const char *start = text + g_array_index(source->starts, size_t, number - 1);
    return g_strndup(start, strcspn(start, "\n"));
}

unsigned input_search(const InputFile *source, const char *pattern)
{
    g_autoptr(GRegex) regex = pattern_new(pattern, 0);
    g_autoptr(GMatchInfo) match = NULL;
    int start = 0;
    if (!regex || !g_regex_match(regex, source->code, 0, &match) ||
        !g_match_info_fetch_pos(match, 0, &start, NULL))
        return 0;
    unsigned line = 1;
    for (int i = 0; i < start; i++)
        line += source->code[i] == '\n';
    return line;
}

static FileLine search_all(Job *job, const char *file, const char *form, const char *label)
{
    g_autofree char *escaped = g_regex_escape_string(label, -1);
    g_autoptr(GString) pattern = g_string_new(form);
    g_string_replace(pattern, "LABEL", escaped, 0);

    const InputFile *first = input_find(job, file);
    FileLine place = {file, first ? input_search(first, pattern->str) : 0};
    for (unsigned i = 0; first && !place.line && i < job->sources->len; i++) {
        const InputFile *source = job->sources->pdata[i];
        unsigned line = input_search(source, pattern->str);
        if (line)
            place = (FileLine){source->name, line};
    }
    return place;
}

FileLine input_definition(Job *job, const char *file, const char *label)
{
    return search_all(job, file, "(?<![\\w.$])LABEL\\h*:", label);
}

FileLine input_use(Job *job, const char *file, const char *label)
{
    return search_all(
        job, file,
        "^(?!\\h*\\.(?i:globa?l|extern|type|size|weak)\\b).*(?<![\\w.$])LABEL(?![\\w.$])", label);
}

#include "loader/source.h"

#include "loader/declarations.h"
#include "loader/scan.h"

#include <dwarf.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

enum { MAX_SOURCE_BYTES = 64 << 20 };

/* Debug information is the program's own word, so it may name a device or someone else's file. */
static bool may_read(const Image *image, const char *path)
{
    struct stat status;
    if (stat(path, &status) != 0 || !S_ISREG(status.st_mode) || status.st_size == 0 ||
        status.st_size > MAX_SOURCE_BYTES)
        return false;
    if (!image->source_directory)
        return true;
    g_autofree char *file = realpath(path, NULL);
    g_autofree char *directory = realpath(image->source_directory, NULL);
    return file && directory && g_str_has_prefix(file, directory) && file[strlen(directory)] == '/';
}

static GPtrArray *read_lines(Image *image, const char *path)
{
    GPtrArray *lines = g_ptr_array_new_with_free_func(g_free);
    g_autofree char *text = NULL;
    size_t size;
    if (!may_read(image, path) || !g_file_get_contents(path, &text, &size, NULL))
        return lines;
    const char *end = text + size;
    const char *line_end = strchr(text, '\n') ? "\n" : "\r"; /* as `armlet build` counts lines */
    for (const char *at = text + (g_str_has_prefix(text, "\xef\xbb\xbf") ? 3 : 0); at < end;) {
        size_t length = strcspn(at, line_end), kept = length;
        while (kept && at[kept - 1] == '\r')
            kept--;
        g_ptr_array_add(lines, g_strndup(at, kept));
        at += length + 1;
    }
    return lines;
}

const GPtrArray *source_lines(Image *image, const char *path)
{
    if (!image->sources)
        image->sources = g_hash_table_new_full(g_str_hash, g_str_equal, g_free,
                                               (GDestroyNotify)g_ptr_array_unref);
    GPtrArray *lines = g_hash_table_lookup(image->sources, path);
    if (!lines) {
        lines = read_lines(image, path);
        g_hash_table_insert(image->sources, g_strdup(path), lines);
    }
    return lines;
}

/* libdw puts the unit's folder in front of a relative name. */
static const char *as_written(const SourceUnit *unit, const char *file)
{
    const char *name = unit_string(unit, DW_AT_name);
    const char *directory = unit_string(unit, DW_AT_comp_dir);
    if (!directory || g_strcmp0(name, file) == 0 || !g_str_has_prefix(file, directory))
        return file;
    const char *rest = file + strlen(directory);
    return *rest == '/' ? rest + 1 : file;
}

SourceLine source_line(Image *image, const SourceUnit *unit, const char *file, unsigned number)
{
    file = image_keep(image, as_written(unit, file));
    /* Finding the path takes system calls, and a trace asks for the same file again and again. */
    if (image->recent_line.file != file || image->recent_unit != unit) {
        g_autofree char *path = unit_path(unit, file);
        image->recent_line = (SourceLine){.file = file, .path = image_keep(image, path)};
        image->recent_unit = unit;
    }
    return (SourceLine){file, image->recent_line.path, number};
}

/* The assembler gives no line to an instruction that is written as a .word, so it is looked for
 * below the last true instruction, which is at `start`. */
static void find_encoded_line(Image *image, uint32_t start, uint32_t address, SourceLine *line)
{
    Insn insn;
    if (!decode_in_file(&image->file, start, code_is_thumb(image, start), 0, &insn) ||
        address - start < insn.size)
        return;
    if (!image->data_line)
        image->data_line = g_regex_new(
            "^\\s*(?:[\\w.$]+:\\s*)*(?:\\.(?:(hword|short|2byte)|word|long|int|4byte)\\s"
            "([^@;/]+)|[@;#/]|$)",
            G_REGEX_CASELESS | G_REGEX_RAW, 0, NULL);
    const GPtrArray *lines = source_lines(image, line->path);
    uint32_t end = start + insn.size;
    for (unsigned number = line->number + 1; end <= address && number <= lines->len; number++) {
        g_autoptr(GMatchInfo) match = NULL;
        if (!g_regex_match(image->data_line, lines->pdata[number - 1], 0, &match))
            return;
        g_auto(GStrv) groups = g_match_info_fetch_all(match);
        g_auto(GStrv) values = g_strsplit(groups[1] ? groups[2] : "", ",", -1);
        end += g_strv_length(values) * (groups[1] && *groups[1] ? 2 : 4);
        if (end > address)
            line->number = number;
    }
}

bool line_of_instruction(Image *image, uint32_t address, SourceLine *line)
{
    address &= ~1u;
    SourceUnit *unit = unit_at(image, address);
    Dwarf_Line *row = unit ? dwarf_getsrc_die(&unit->die, address - image->file.bias) : NULL;
    const char *file = row ? dwarf_linesrc(row, NULL, NULL) : NULL;
    int number;
    if (!file || dwarf_lineno(row, &number) != 0 || number <= 0)
        return false;
    *line = source_line(image, unit, file, number);
    Dwarf_Addr start;
    if (unit->assembly && dwarf_lineaddr(row, &start) == 0 && start + image->file.bias != address)
        find_encoded_line(image, start + image->file.bias, address, line);
    return true;
}

bool line_of_symbol(Image *image, const Symbol *symbol, SourceLine *line)
{
    const Declaration *declaration = symbol->users ? declaration_of(image, symbol) : NULL;
    if (declaration)
        *line = declaration->line;
    return declaration || (symbol->code && line_of_instruction(image, symbol->address, line));
}

bool symbol_holds_numbers(Image *image, const Symbol *symbol)
{
    static const char *const numeric[] = {".word",   ".long",   ".int",  ".4byte", ".hword",
                                          ".short",  ".2byte",  ".quad", ".8byte", ".float",
                                          ".single", ".double", NULL};
    const Declaration *declaration = symbol->users ? declaration_of(image, symbol) : NULL;
    return declaration && declaration->directive &&
           g_strv_contains(numeric, declaration->directive);
}

const char *line_text(Image *image, const SourceLine *line)
{
    const GPtrArray *lines = source_lines(image, line->path);
    return line->number - 1 < lines->len ? lines->pdata[line->number - 1] : NULL;
}

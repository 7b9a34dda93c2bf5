#include "loader/declarations.h"

#include "loader/source.h"
#include "loader/words.h"

#include <dwarf.h>
#include <string.h>

enum { MAX_INCLUDE_DEPTH = 32, MAX_ALIASES = 64 };

typedef struct Parser {
    Image *image;
    const SourceUnit *unit;
    const SourceUnit *neighbour; /* relative names start from its folder */
    GHashTable *files_read;
    GPtrArray *open; /* the labels that the next directive describes */
    bool described;  /* they have had one, so the next label starts afresh */
    bool in_comment;
    SourceLine line;
} Parser;

static void free_declarations(void *first)
{
    for (Declaration *declaration = first, *next; declaration; declaration = next) {
        next = (Declaration *)declaration->other;
        g_free(declaration);
    }
}

static Declaration *declare(Image *image, const SourceUnit *unit, const char *name, SourceLine line)
{
    name = image_keep(image, name);
    Declaration *declaration = g_new(Declaration, 1);
    *declaration = (Declaration){.line = line, .unit = unit};
    declaration->other = g_hash_table_lookup(image->declarations, name);
    g_hash_table_steal(image->declarations, name);
    g_hash_table_insert(image->declarations, (char *)name, declaration);
    return declaration;
}

static size_t name_length(const char *text)
{
    size_t length = 0;
    while (g_ascii_isalnum(text[length]) || text[length] & 0x80 ||
           (text[length] && strchr("_.$", text[length])))
        length++;
    return length;
}

static const char *skip_spaces(const char *text)
{
    return text + strspn(text, " \t\f\r");
}

/* Past a string, a character constant, or else one character. */
static const char *skip_token(const char *text)
{
    if (*text == '"') {
        for (text++; *text && *text != '"'; text++)
            text += text[0] == '\\' && text[1];
        return text + (*text == '"');
    }
    if (*text == '\'' && text[1]) {
        text += text[1] == '\\' && text[2] ? 3 : 2;
        return text + (*text == '\'');
    }
    return text + 1;
}

static unsigned count_operands(const char *operands)
{
    unsigned count = *operands != '\0';
    for (; *operands; operands = skip_token(operands))
        count += *operands == ',';
    return count;
}

static void add_label(Parser *parser, const char *text, size_t length)
{
    /* The assembler keeps no symbol for these, so the data after one is still its neighbour's. */
    if (g_ascii_isdigit(*text) || g_str_has_prefix(text, ".L"))
        return;
    if (parser->described || parser->open->len == MAX_ALIASES)
        g_ptr_array_set_size(parser->open, 0);
    parser->described = false;
    g_autofree char *name = g_strndup(text, length);
    g_ptr_array_add(parser->open, declare(parser->image, parser->unit, name, parser->line));
}

static void describe(Parser *parser, const char *directive, const char *operands)
{
    if (parser->open->len == 0)
        return;
    const Declaration *first = parser->open->pdata[0];
    bool repeat = parser->described && directive && g_strcmp0(first->directive, directive) == 0;
    unsigned items = count_operands(operands);
    for (guint i = 0; i < parser->open->len; i++) {
        Declaration *declaration = parser->open->pdata[i];
        if (!parser->described && directive) {
            declaration->directive = image_keep(parser->image, directive);
            declaration->operands = image_keep(parser->image, operands);
        }
        if (!parser->described || repeat)
            declaration->items += items;
        else
            declaration->uncounted = true;
    }
    if (parser->described && !repeat)
        g_ptr_array_set_size(parser->open, 0);
    parser->described = true;
}

/* A block that repeats leaves the count to be told from the label's size. */
static void lose_count(Parser *parser)
{
    for (guint i = 0; i < parser->open->len; i++)
        ((Declaration *)parser->open->pdata[i])->uncounted = true;
}

static void add_common(Parser *parser, const char *operands)
{
    size_t length = name_length(operands);
    const char *comma = strchr(operands, ',');
    g_autofree char *name = g_strndup(operands, length);
    Declaration *declaration = declare(parser->image, parser->unit, name, parser->line);
    declaration->directive = ".space";
    declaration->operands = image_keep(parser->image, comma ? skip_spaces(comma + 1) : "");
}

static void parse_file(Parser *parser, const char *file, unsigned depth);

static void include(Parser *parser, const char *operands, unsigned depth)
{
    if (*operands != '"' || depth >= MAX_INCLUDE_DEPTH)
        return;
    SourceLine line = parser->line;
    g_autofree char *name = g_strndup(operands + 1, strcspn(operands + 1, "\""));
    g_autofree char *folder = g_path_get_dirname(line.file);
    g_autofree char *beside = g_build_filename(folder, name, NULL);
    parse_file(parser, name, depth + 1);
    if (strcmp(folder, ".") != 0)
        parse_file(parser, beside, depth + 1);
    parser->line = line;
}

static void parse_directive(Parser *parser, const char *directive, const char *operands,
                            unsigned depth)
{
    if (word_is_among(directive, ".comm .lcomm"))
        add_common(parser, operands);
    else if (strcmp(directive, ".include") == 0)
        include(parser, operands, depth);
    else if (word_is_among(directive, ".rept .irp .irpc .if .ifdef .ifndef"))
        lose_count(parser);
    else if (word_is_among(directive, ".text .data .bss .section .end .ltorg .pool"))
        g_ptr_array_set_size(parser->open, 0);
    else if (!word_is_among(directive,
                            ".align .balign .p2align .even .global .globl .type .size .equ "
                            ".set .equiv .extern .weak .local .arm .thumb .syntax"))
        describe(parser, directive, operands);
}

/* After a semicolon may come a statement or, in some courses, a comment. So there only what
 * leads to a directive is believed. */
static void parse_statement(Parser *parser, const char *text, bool doubtful, unsigned depth)
{
    if (doubtful && !strchr(text, '.'))
        return;
    size_t length;
    for (text = skip_spaces(text); (length = name_length(text)); text = skip_spaces(text + 1)) {
        const char *colon = skip_spaces(text + length);
        if (*colon != ':')
            break;
        if (doubtful && *skip_spaces(colon + 1) != '.')
            return;
        add_label(parser, text, length);
        text = colon;
    }
    const char *operands = skip_spaces(text + length);
    if (*text == '.' && length > 1) {
        g_autofree char *directive = g_ascii_strdown(text, length);
        parse_directive(parser, directive, operands, depth);
    } else if (length && *operands != '=' && !doubtful) {
        describe(parser, NULL, "");
    }
}

static void parse_line(Parser *parser, const char *text, unsigned depth)
{
    if (!parser->in_comment && *skip_spaces(text) == '#')
        return;
    g_autoptr(GString) statement = g_string_new("");
    bool doubtful = false;
    while (*text && (parser->in_comment || (*text != '@' && !g_str_has_prefix(text, "//")))) {
        const char *next = parser->in_comment ? text + 1 : skip_token(text);
        if (strncmp(text, parser->in_comment ? "*/" : "/*", 2) == 0) {
            parser->in_comment = !parser->in_comment;
            next = text + 2;
        } else if (!parser->in_comment && *text == ';') {
            parse_statement(parser, g_strchomp(statement->str), doubtful, depth);
            g_string_truncate(statement, 0);
            doubtful = true;
        } else if (!parser->in_comment) {
            g_string_append_len(statement, text, next - text);
        }
        text = next;
    }
    parse_statement(parser, g_strchomp(statement->str), doubtful, depth);
}

static void parse_file(Parser *parser, const char *file, unsigned depth)
{
    SourceLine line = source_line(parser->image, parser->neighbour, file, 0);
    if (!g_hash_table_add(parser->files_read, (char *)line.path))
        return;
    if (depth == 0) {
        g_ptr_array_set_size(parser->open, 0);
        parser->in_comment = false;
    }
    const GPtrArray *lines = source_lines(parser->image, line.path);
    for (line.number = 1; line.number <= lines->len; line.number++) {
        parser->line = line;
        parse_line(parser, lines->pdata[line.number - 1], depth);
    }
}

static void read_assembly(Parser *parser, SourceUnit *unit)
{
    parser->unit = parser->neighbour = unit;
    const char *name = unit_string(unit, DW_AT_name);
    if (name)
        parse_file(parser, name, 0);

    Dwarf_Files *files;
    size_t count;
    if (dwarf_getsrcfiles(&unit->die, &files, &count) != 0)
        return;
    for (size_t i = 0; i < count; i++)
        if ((name = dwarf_filesrc(files, i, NULL, NULL)))
            parse_file(parser, name, 0);
}

/* A file with no code has no unit, but the symbol table may name it. */
static void read_data_files(Parser *parser, const SourceUnit *neighbour)
{
    const SymbolTable *table = &parser->image->file.symbols;
    parser->unit = NULL;
    parser->neighbour = neighbour;
    for (size_t i = 0; i < table->first_global; i++) {
        const char *name = symbol_table_name(table, &table->entries[i]);
        if (ELF32_ST_TYPE(table->entries[i].st_info) == STT_FILE && is_assembly_file(name))
            parse_file(parser, name, 0);
    }
}

static void read_compiled(Image *image, SourceUnit *unit)
{
    Dwarf_Die die;
    for (int end = dwarf_child(&unit->die, &die); !end; end = dwarf_siblingof(&die, &die)) {
        bool defined = dwarf_tag(&die) == DW_TAG_variable ? dwarf_hasattr(&die, DW_AT_location)
                                                          : dwarf_hasattr(&die, DW_AT_low_pc);
        const char *name = defined ? dwarf_diename(&die) : NULL;
        const char *file = name ? dwarf_decl_file(&die) : NULL;
        int number;
        if (file && dwarf_decl_line(&die, &number) == 0)
            declare(image, unit, name, source_line(image, unit, file, number));
    }
}

static void read_declarations(Image *image)
{
    image->declarations = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, free_declarations);
    g_autoptr(GHashTable) files_read = g_hash_table_new(NULL, NULL);
    g_autoptr(GPtrArray) open = g_ptr_array_new();
    Parser parser = {.image = image, .files_read = files_read, .open = open};
    GArray *units = image_units(image);
    FOR_EACH (SourceUnit, unit, units) {
        if (unit->assembly)
            read_assembly(&parser, unit);
        else
            read_compiled(image, unit);
    }
    if (units->len > 0)
        read_data_files(&parser, &g_array_index(units, SourceUnit, 0));
}

const Declaration *declaration_of(Image *image, const Symbol *symbol)
{
    if (!image->declarations)
        read_declarations(image);
    const Declaration *first = g_hash_table_lookup(image->declarations, symbol->name);
    if (!first || !first->other)
        return first;

    /* Several files use the name, so it is the one whose code came from the same object file. */
    const SourceUnit *unit =
        unit_at(image, symbol->code ? symbol->address : code_of_file(image, symbol->file));
    for (const Declaration *declaration = first; declaration; declaration = declaration->other)
        if (declaration->unit == unit)
            return declaration;
    return first;
}

/* compile-table NAME FILE: prints the C for one encoding table; see ../tables/README.md.
 *
 * The output has a case for each row, and an index from the key bits to the few rows that may
 * match. All of it is constant data and code, so decoding needs no set-up. */
#include <ctype.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_ROWS = 1000, MAX_LINE = 400, MAX_KEY_BITS = 12, SYMBOLS = 128 };

/* For each character, the bits at which it stands. */
typedef struct Pattern {
    uint32_t at[SYMBOLS];
} Pattern;

typedef struct Row {
    uint32_t mask, bits, should_mask, should_bits;
    unsigned line;
} Row;

typedef struct Table {
    const char *name, *path;
    unsigned line;
    unsigned width;
    uint32_t key;
    char letter_actions[SYMBOLS][MAX_LINE];
    char heading_actions[MAX_LINE];
    Row rows[MAX_ROWS];
    unsigned count;
} Table;

static void require(const Table *table, bool condition, const char *problem)
{
    if (!condition) {
        fprintf(stderr, "%s:%u: error: %s\n", table->path, table->line, problem);
        exit(1);
    }
}

static const char *skip_spaces(const char *text)
{
    return text + strspn(text, " ");
}

/* Returns the text after the pattern. */
static const char *read_pattern(const Table *table, const char *text, Pattern *pattern)
{
    *pattern = (Pattern){0};
    for (unsigned bit = table->width; bit-- > 0; text++) {
        text = skip_spaces(text);
        unsigned char symbol = *text;
        require(table, isalpha(symbol) || (symbol && strchr("01-+.", symbol)), "bad pattern");
        pattern->at[symbol] |= 1U << bit;
    }
    require(table, *text == ' ' || *text == '\0', "the pattern is not as wide as the key");
    return skip_spaces(text);
}

/* An expression that joins these bits of the encoding, one run at a time. */
static void print_field(uint32_t bits)
{
    for (unsigned joined = 0; bits;) {
        unsigned low = __builtin_ctz(bits);
        unsigned length = __builtin_ctzll(~(uint64_t)(bits >> low));
        uint32_t ones = (1ULL << length) - 1;
        printf("%s(encoding >> %u & %#xU) << %u", joined ? " | " : "", low, ones, joined);
        joined += length;
        bits &= ~(ones << low);
    }
}

static void print_actions(const Table *table, const char *text)
{
    while (*(text += strspn(text, " ;"))) {
        int length = strcspn(text, ";");
        int name = strcspn(text, "(=;");
        require(table, name < length, "an action is an assignment or a call");
        if (text[name] == '=')
            printf(" insn->%.*s;", length, text);
        else
            printf(" %.*s(decoding%s%.*s;", name, text, text[name + 1] == ')' ? "" : ", ",
                   length - name - 1, text + name + 1);
        text += length;
    }
}

static void compile_row(Table *table, const char *text)
{
    require(table, table->width != 0, "the key must come first");
    require(table, table->count < MAX_ROWS, "too many rows");
    Pattern pattern;
    text = read_pattern(table, text, &pattern);
    const uint32_t *at = pattern.at;
    Row row = {at['0'] | at['1'], at['1'], at['-'] | at['+'], at['+'], table->line};
    int op_length = strcspn(text, " ");

    /* On one line, so that the compiler's messages name the row. */
    printf("#line %u \"%s\"\n", table->line, table->path);
    printf("    case %u: { insn->op = OP_%.*s;", table->count, op_length, text);
    for (int letter = 0; letter < SYMBOLS; letter++) {
        if (isalpha(letter) && at[letter]) {
            printf(" const uint32_t %c = ", letter);
            print_field(at[letter]);
            printf("; (void)%c;", letter);
        }
    }
    for (int letter = 0; letter < SYMBOLS; letter++)
        if (at[letter])
            print_actions(table, table->letter_actions[letter]);
    print_actions(table, table->heading_actions);
    print_actions(table, text + op_length);
    printf(" break; }\n");
    table->rows[table->count++] = row;
}

static void read_key(Table *table, const char *text)
{
    table->width = 0;
    for (const char *symbol = text; *symbol; symbol++)
        table->width += *symbol != ' ';
    require(table, table->width == 16 || table->width == 32, "the key has 16 or 32 bits");
    Pattern pattern;
    read_pattern(table, text, &pattern);
    table->key = pattern.at['k'];
    require(table, table->key && __builtin_popcount(table->key) <= MAX_KEY_BITS, "bad key");
}

static void compile_line(Table *table, char *text)
{
    require(table, strchr(text, '\n'), "the line is too long or has no end");
    text[strcspn(text, "#\n")] = '\0';
    if (strncmp(text, "key ", 4) == 0) {
        read_key(table, text + 4);
    } else if (strncmp(text, "letter ", 7) == 0) {
        unsigned char letter = text[7];
        require(table, isalpha(letter), "a letter must follow");
        snprintf(table->letter_actions[letter], MAX_LINE, "%s", text + 8);
    } else if (text[0] == '[') {
        const char *end = strchr(text, ']');
        require(table, end, "the heading has no ]");
        snprintf(table->heading_actions, MAX_LINE, "%s", end + 1);
    } else if (*skip_spaces(text)) {
        compile_row(table, text);
    }
}

/* Prints the rows that an encoding with this key may match, and returns how many there are. */
static unsigned print_candidates(const Table *table, uint32_t key_value)
{
    unsigned count = 0;
    for (unsigned i = 0; i < table->count; i++) {
        const Row *row = &table->rows[i];
        if ((row->bits ^ key_value) & row->mask & table->key)
            continue;
        printf(" %u,", i);
        count++;
        if ((row->mask & ~table->key) == 0)
            break;
    }
    printf("\n");
    return count;
}

static void print_index(const Table *table)
{
    unsigned starts[1 << MAX_KEY_BITS], keys = 0, total = 0;
    uint32_t key_value = 0;
    printf("static const uint16_t %s_candidates[] = {\n", table->name);
    do {
        starts[keys++] = total;
        total += print_candidates(table, key_value);
        key_value = (key_value - table->key) & table->key; /* counts up in the key's bits */
    } while (key_value);
    require(table, total <= UINT16_MAX, "the key tells too few rows apart");

    printf("};\n\nstatic const uint16_t %s_starts[] = {\n", table->name);
    for (unsigned i = 0; i < keys; i++)
        printf(" %u,%s", starts[i], i % 16 == 15 ? "\n" : "");
    printf("};\n\n");
}

static void print_rows(const Table *table)
{
    printf("static const Row %s_rows[] = {\n", table->name);
    for (const Row *row = table->rows; row < table->rows + table->count; row++)
        printf("    {%#x, %#x, %#x, %#x, %u},\n", row->mask, row->bits, row->should_mask,
               row->should_bits, row->line);
    printf("};\n\n");
}

static void print_decoder(const Table *table)
{
    const char *name = table->name;
    printf("static const Row *%s_decode(Decoding *decoding, uint32_t encoding)\n{\n", name);
    printf("    const uint16_t *candidate = &%s_candidates[%s_starts[", name, name);
    print_field(table->key);
    printf("]];\n");
    printf("    while (!row_matches(&%s_rows[*candidate], encoding))\n        candidate++;\n",
           name);
    printf("    %s_fill(decoding, encoding, *candidate);\n", name);
    printf("    return &%s_rows[*candidate];\n}\n\n", name);
    printf("const Table %s_table = {\"%s\", %s_rows, %u, %s_decode};\n", name, table->path, name,
           table->count, name);
}

int main(int argc, char **argv)
{
    if (argc != 3) {
        fprintf(stderr, "usage: compile-table NAME FILE\n");
        return 2;
    }
    static Table table;
    table.name = argv[1];
    table.path = argv[2];
    FILE *file = fopen(table.path, "r");
    require(&table, file, "cannot open it");

    printf("/* Generated from %s. */\n", table.path);
    printf("static inline void %s_fill(Decoding *decoding, uint32_t encoding, unsigned row)\n{\n",
           table.name);
    printf("    Insn *insn = decoding->insn;\n    switch (row) {\n");
    for (char text[MAX_LINE]; fgets(text, sizeof text, file);) {
        table.line++;
        compile_line(&table, text);
    }
    fclose(file);
    printf("    }\n}\n\n");
    require(&table, table.count && table.rows[table.count - 1].mask == 0,
            "the last row must match everything");

    print_rows(&table);
    print_index(&table);
    print_decoder(&table);
    return fflush(stdout) != 0;
}

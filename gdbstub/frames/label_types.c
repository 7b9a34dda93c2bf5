#include "gdbstub/frames/label_types.h"

#include "loader/words.h"

#include <dwarf.h>

const ElementInfo element_info[ELEMENT_COUNT] = {
    [ELEMENT_CHAR] = {"char", 1, DW_ATE_unsigned_char},
    [ELEMENT_SIGNED_BYTE] = {"signed char", 1, DW_ATE_signed_char},
    [ELEMENT_BYTE] = {"unsigned char", 1, DW_ATE_unsigned_char},
    [ELEMENT_SHORT] = {"short", 2, DW_ATE_signed},
    [ELEMENT_INT] = {"int", 4, DW_ATE_signed},
    [ELEMENT_LONG_LONG] = {"long long", 8, DW_ATE_signed},
    [ELEMENT_FLOAT] = {"float", 4, DW_ATE_float},
    [ELEMENT_DOUBLE] = {"double", 8, DW_ATE_float},
    [ELEMENT_STRING_POINTER] = {NULL, 4, 0},
    [ELEMENT_POINTER] = {NULL, 4, 0},
};

static const char string_directives[] = ".ascii .asciz .string .string8";

static const struct {
    const char *directives;
    Element element;
} lists[] = {
    {".byte .dc.b", ELEMENT_BYTE},
    {".hword .short .2byte .dc.w", ELEMENT_SHORT},
    {".word .long .int .4byte .dc.l", ELEMENT_INT},
    {".quad .8byte", ELEMENT_LONG_LONG},
    {".float .single", ELEMENT_FLOAT},
    {".double", ELEMENT_DOUBLE},
};

static LabelType one_or_many(Element element, uint32_t count)
{
    return (LabelType){element, count > 1 ? count : 0};
}

/* Up to the last character and its terminator, leaving out padding. */
static LabelType string_type(const Image *image, const Symbol *label, bool single)
{
    const char *text = (const char *)elf_file_bytes_at(&image->file, label->address, label->size);
    uint32_t length = text && single ? strnlen(text, label->size) : label->size;
    while (text && length > 0 && text[length - 1] == '\0')
        length--;
    return (LabelType){ELEMENT_CHAR, MIN(length + 1, label->size)};
}

/* A .word whose first operand is a label holds pointers. */
static Element word_element(Image *image, const char *operands)
{
    g_autofree char *name = g_strndup(operands, strcspn(operands, ", \t"));
    const char *rest = operands + strlen(name);
    const Symbol *target = strchr(rest, '-') ? NULL : symbol_named(image, name);
    if (!target)
        return ELEMENT_INT;
    const Declaration *declaration = declaration_of(image, target);
    return declaration && declaration->directive &&
                   word_is_among(declaration->directive, string_directives)
               ? ELEMENT_STRING_POINTER
               : ELEMENT_POINTER;
}

static LabelType list_type(Image *image, const Symbol *label, const Declaration *declaration,
                           Element element)
{
    if (element == ELEMENT_INT)
        element = word_element(image, declaration->operands);
    if (element == ELEMENT_BYTE && declaration->operands[0] == '\'')
        element = ELEMENT_CHAR;
    if (element == ELEMENT_BYTE && strchr(declaration->operands, '-'))
        element = ELEMENT_SIGNED_BYTE;
    uint32_t room = label->size / element_info[element].size;
    return one_or_many(element, declaration->uncounted ? room : MIN(declaration->items, room));
}

/* Bytes, unless it is one word or is written as so many words, as in `.space 10 * 4`. */
static LabelType space_type(const Symbol *label, const Declaration *declaration)
{
    g_autofree char *size = g_strndup(declaration->operands, strcspn(declaration->operands, ","));
    g_auto(GStrv) factors = g_strsplit(size, "*", 0);
    bool words = false, plain = !declaration->uncounted && declaration->items <= 2;
    uint64_t bytes = 1;
    for (char **factor = factors; *factor; factor++) {
        char *end;
        uint32_t value = g_ascii_strtoull(g_strstrip(*factor), &end, 0);
        plain &= *end == '\0' && value > 0;
        words |= *end == '\0' && value == 4;
        bytes = MIN(bytes * value, label->size);
    }
    bytes = plain ? bytes : label->size;
    return words || bytes == 4 ? one_or_many(ELEMENT_INT, bytes / 4)
                               : one_or_many(ELEMENT_CHAR, bytes);
}

/* .fill REPEAT, SIZE, VALUE */
static LabelType fill_type(const Symbol *label, const Declaration *declaration)
{
    char *end;
    uint64_t repeat = g_ascii_strtoull(declaration->operands, &end, 0);
    const char *comma = strchr(declaration->operands, ',');
    uint64_t size = comma ? g_ascii_strtoull(comma + 1, NULL, 0) : 1;
    Element element = size == 8   ? ELEMENT_LONG_LONG
                      : size == 4 ? ELEMENT_INT
                      : size == 2 ? ELEMENT_SHORT
                                  : ELEMENT_BYTE;
    uint32_t room = label->size / element_info[element].size;
    bool plain = end == comma && declaration->items <= 3 && !declaration->uncounted;
    return one_or_many(element, plain ? MIN(repeat, room) : room);
}

static LabelType guess_type(const Image *image, const Symbol *label)
{
    const char *text = (const char *)elf_file_bytes_at(&image->file, label->address, label->size);
    uint32_t printable = 0;
    while (text && printable < label->size &&
           (g_ascii_isprint(text[printable]) || g_ascii_isspace(text[printable])))
        printable++;
    if (printable > 2)
        return string_type(image, label, false);
    bool words = label->size % 4 == 0 && label->address % 4 == 0;
    return words ? one_or_many(ELEMENT_INT, label->size / 4)
                 : one_or_many(ELEMENT_BYTE, label->size);
}

LabelType label_type(Image *image, const Symbol *label, const Declaration *declaration)
{
    const char *directive = declaration && declaration->directive ? declaration->directive : "";
    for (size_t i = 0; i < G_N_ELEMENTS(lists); i++)
        if (word_is_among(directive, lists[i].directives))
            return list_type(image, label, declaration, lists[i].element);
    if (word_is_among(directive, string_directives))
        return string_type(image, label,
                           declaration->items == 1 && !declaration->uncounted &&
                               !strstr(declaration->operands, "\\0"));
    if (word_is_among(directive, ".space .skip .zero"))
        return space_type(label, declaration);
    return strcmp(directive, ".fill") == 0 ? fill_type(label, declaration)
                                           : guess_type(image, label);
}

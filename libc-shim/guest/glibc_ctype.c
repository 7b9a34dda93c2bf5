/* The tables that glibc's isdigit, toupper and the like read inline. An index is from -128 to 255.
 */
#include "libc-shim/guest/shim.h"

#include <ctype.h>

const uint16_t **__ctype_b_loc(void);
const int32_t **__ctype_tolower_loc(void);
const int32_t **__ctype_toupper_loc(void);

enum { LOWEST = -128, COUNT = 256 - LOWEST, ASCII = 128 };

/* The bits are those of glibc's ctype.h, on a little-endian machine. */
static uint16_t classes_of(int c)
{
    return !!isupper(c) << 8 | !!islower(c) << 9 | !!isalpha(c) << 10 | !!isdigit(c) << 11 |
           !!isxdigit(c) << 12 | !!isspace(c) << 13 | !!isprint(c) << 14 | !!isgraph(c) << 15 |
           !!isblank(c) << 0 | !!iscntrl(c) << 1 | !!ispunct(c) << 2 | !!isalnum(c) << 3;
}

PUBLIC const uint16_t **__ctype_b_loc(void)
{
    static uint16_t table[COUNT];
    static const uint16_t *zero;
    for (int c = 0; !zero && c < ASCII; c++)
        table[c - LOWEST] = classes_of(c);
    zero = table - LOWEST;
    return &zero;
}

typedef struct CaseTable {
    const int32_t *zero;
    int32_t entries[COUNT];
} CaseTable;

static const int32_t **fill(CaseTable *table, int from, int to)
{
    for (int c = LOWEST; !table->zero && c < LOWEST + COUNT; c++)
        table->entries[c - LOWEST] = c >= from && c < from + 26 ? c - from + to
                                     : c < -1                   ? c + 256
                                                                : c;
    table->zero = table->entries - LOWEST;
    return &table->zero;
}

PUBLIC const int32_t **__ctype_tolower_loc(void)
{
    static CaseTable table;
    return fill(&table, 'A', 'a');
}

PUBLIC const int32_t **__ctype_toupper_loc(void)
{
    static CaseTable table;
    return fill(&table, 'a', 'A');
}

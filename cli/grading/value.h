/* A register or a run of labelled memory with its contents, as a suite writes them:
 * `r0 = 5`, `table+8 = .word 1, 2, next`, `*r0 = .asciz "done"`. */
#ifndef CLI_GRADING_VALUE_H
#define CLI_GRADING_VALUE_H

#include "cli/grading/ini_file.h"

#include <stdint.h>

#define LABEL_CHARACTERS G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_.$"

typedef enum Home {
    HOME_CORE,    /* r0-r12 */
    HOME_SINGLE,  /* s0-s31 */
    HOME_DOUBLE,  /* d0-d31 */
    HOME_FLAGS,   /* N, Z, C and V in bits 3-0 */
    HOME_LABEL,   /* memory at a label */
    HOME_POINTER, /* memory that a core register points at */
} Home;

typedef enum ValueType { VALUE_INTEGER, VALUE_FLOAT, VALUE_TEXT } ValueType;

/* The word at this offset is to have a label's address added to it. */
typedef struct Reference {
    uint32_t offset;
    char *label;
} Reference;

typedef struct Value {
    char *name, *text; /* as written */
    Home home;
    unsigned reg;
    char *label;
    uint32_t offset; /* from the label */
    ValueType type;
    unsigned width; /* of one item, in bytes */
    GByteArray *bytes;
    GArray *references;
} Value;

/* An error says what would be right; the caller adds where the text stood. */
Value *value_parse(const char *name, const char *text, GError **error);
void value_free(Value *value);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Value, value_free)

/* A number that is not negative, such as 2.5 or 1e-6. */
bool parse_amount(const char *text, double *amount, GError **error);

#endif

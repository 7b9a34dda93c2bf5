/* Where the user declared each label and variable, and with what directive. The assembler's debug
 * information says nothing of labels, so these come from the source text. */
#ifndef LOADER_DECLARATIONS_H
#define LOADER_DECLARATIONS_H

#include "loader/internal.h"

typedef struct Declaration Declaration;
struct Declaration {
    SourceLine line;
    const SourceUnit *unit; /* NULL in a file of data alone */
    /* For assembly: the first directive after the label, in lower case, and its operands. .comm and
     * .lcomm read as .space. Both are NULL if an instruction or a macro comes first. */
    const char *directive, *operands;
    unsigned items; /* the operands of that directive and of its repeats, up to the next label */
    bool uncounted; /* there is more: another directive, or a block that repeats */
    const Declaration *other; /* of the same name, in another file */
};

const Declaration *declaration_of(Image *image, const Symbol *symbol);

#endif

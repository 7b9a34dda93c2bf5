/* One of the user's object files: what it defines, and the changes that let it link as meant. */
#ifndef CLI_TOOLCHAIN_OBJECT_H
#define CLI_TOOLCHAIN_OBJECT_H

#include "cli/toolchain/elf_edit.h"
#include "cli/toolchain/job.h"
#include "loader/attributes.h"

typedef struct Object {
    const char *name; /* the file that the user gave */
    char *path;       /* a temporary file */
    ElfEdit *edit;
    bool hand_written;
    bool assembled_here; /* so `name` is its source */
    bool for_linux;      /* no compiler made it from newlib's headers */
    Attributes attributes;
    GArray *mapping; /* of Elf32_Sym: $a, $t and $d, in order */
} Object;

typedef enum Maker { MADE_BY_ASSEMBLER, MADE_BY_COMPILER, MADE_ELSEWHERE } Maker;

/* Reports why not, and returns NULL. */
Object *object_open(Job *job, const char *name, const char *path, Maker maker);
void object_free(Object *object);

typedef enum Contents { CONTENTS_DATA = 'd', CONTENTS_ARM = 'a', CONTENTS_THUMB = 't' } Contents;

/* What stands at a symbol, by the mapping symbols, since few labels have a .type. */
Contents object_contents_at(const Object *object, const Elf32_Sym *symbol);

bool object_is_code_section(const Object *object, size_t index);

/* The symbol of this name that the object defines, or NULL. */
const Elf32_Sym *object_find(const Object *object, const char *name);

/* The mapping symbol at its first instruction, or NULL. */
const Elf32_Sym *object_first_instruction(const Object *object);

/* Adds a global symbol in the place, and of the type and size, that `like` has. */
void object_add_marker(Object *object, const char *name, Elf32_Sym like);

/* Aligns, pads and marks its sections, and writes it out. `number` is its own among the objects. */
bool object_finish(Job *job, Object *object, unsigned number);

#endif

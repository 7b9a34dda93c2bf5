/* Turns the user's source files into a program, with the arm-none-eabi toolchain. */
#ifndef CLI_TOOLCHAIN_BUILD_H
#define CLI_TOOLCHAIN_BUILD_H

#include <glib.h>
#include <stdbool.h>

/* Files that many builds share, compiled once. */
typedef struct Precompiled {
    GHashTable *objects; /* GBytes, by the name of a C or C++ file */
    bool soft_float;
    bool has_main;
} Precompiled;

/* Lists end with NULL, and a list that is NULL is empty. */
typedef struct BuildRequest {
    char *const *files;
    const char *directory; /* that relative names start from; NULL for this process's */
    const char *output;    /* NULL for a temporary file that lasts until build_free */
    const char *entry;     /* NULL to find it */
    char *const *compiler_flags, *const *assembler_flags, *const *linker_flags;
    /* For a stranger's files: the tools are capped in time and memory, and a source that pulls in
     * anything from outside `directory` but the toolchain's headers is refused. */
    bool confined;
    bool entry_optional;            /* any instruction will do, for a caller that calls routines */
    const Precompiled *precompiled; /* may be NULL */
} BuildRequest;

typedef enum BuildOutcome {
    BUILD_DONE,
    BUILD_REJECTED, /* the user's files are at fault */
    BUILD_BROKEN,   /* this machine is: a missing tool, a full disk */
} BuildOutcome;

typedef struct Build {
    BuildOutcome outcome;
    char *program;  /* the ELF's path */
    char *messages; /* errors, warnings and notes, ready to print; "" if there are none */
} Build;

Build *build_program(const BuildRequest *request);
void build_free(Build *build);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Build, build_free)

/* Assembles and compiles, but links nothing. The caller frees `objects`, whatever the outcome. */
Build *build_precompile(const BuildRequest *request, Precompiled *precompiled);

/* Whether the name is that of something to build: assembly, C, C++ or an object file. */
bool build_accepts(const char *file);

#endif

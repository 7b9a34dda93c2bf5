/* The command line: the options that several commands share, and the one parser for them all. */
#ifndef CLI_OPTIONS_H
#define CLI_OPTIONS_H

#include "cli/session.h"
#include "cli/toolchain/build.h"

enum {
    OPTIONS_BUILD = 1 << 0,  /* --entry, --cflags, --asflags, --ldflags, and gcc's own -O2, -I... */
    OPTIONS_IMAGE = 1 << 1,  /* --raw, --sysroot */
    OPTIONS_MEMORY = 1 << 2, /* --stack-size, --heap-size, --map */
    OPTIONS_MACHINE = 1 << 3, /* --max-instructions, --check, --waive */
    OPTIONS_HOST = 1 << 4,    /* --env, --allow-dir, and ARGS after "--" */
    OPTIONS_ALL = (1 << 5) - 1,
};

typedef struct Syntax {
    const char *operands; /* "FILE... [-- ARGS...]" */
    const char *summary;  /* shown by --help above the options */
    const char *epilogue; /* and below them; may be NULL */
    unsigned least_files; /* fewer operands than this is a usage error */
    unsigned groups;
    /* The command's own options; may be NULL. Give text G_OPTION_ARG_FILENAME(_ARRAY), or a
     * callback G_OPTION_FLAG_FILENAME, so that bytes arrive unchanged in any locale. One dash will
     * do for a long name (-ex), and an optional value must follow "=". */
    const GOptionEntry *entries;
    void *context; /* for the entries' callbacks */
} Syntax;

/* Lists end with NULL and are never NULL themselves. A number that was not given is 0. */
typedef struct Options {
    char **files; /* the operands */
    char **argv;  /* the guest's: a name made from the first file, then ARGS */
    char *entry;
    char **compiler_flags, **assembler_flags, **linker_flags; /* as gcc, as and ld take them */
    bool raw;
    uint32_t raw_address;
    char *sysroot;
    uint32_t stack_size, heap_size;
    GArray *extra_memory; /* of ExtraMemory */
    uint64_t instruction_limit;
    char **checks, **waivers; /* well-formed, for parse_check_levels and parse_waiver */
    char **environment, **allowed_directories;
} Options;

/* argv[0] is the command's name. Returns NULL after printing --help or a usage error, and then
 * `status` is what the command should return. */
Options *options_parse(const Syntax *syntax, int argc, char **argv, int *status);
void options_free(Options *options);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Options, options_free)

/* Says that a file name is missing, and returns the status for that. */
int options_lack_files(const Syntax *syntax, const char *command);

/* Changes what the options set, argv included, and leaves the rest. They must outlive `config`. */
void options_apply(const Options *options, SessionConfig *config);

/* The request to build the operands, which borrows from the options. */
BuildRequest options_build_request(const Options *options);

#endif

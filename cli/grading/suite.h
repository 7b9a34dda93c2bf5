/* A folder of test cases, read whole and checked before anything runs. docs/grading.md defines
 * the format. People keep suites for years, so a key never changes its meaning within a format. */
#ifndef CLI_GRADING_SUITE_H
#define CLI_GRADING_SUITE_H

#include "cli/grading/value.h"
#include "cli/session.h"
#include "cli/toolchain/build.h"

enum { SUITE_FORMAT = 1, SUITE_FILE_LIMIT = 64 << 20 };

typedef struct SuiteFile {
    char *name;       /* what the program or the build calls it */
    char *path;       /* where the suite keeps it */
    GBytes *contents; /* NULL if it is expected and has yet to be recorded */
} SuiteFile;

typedef enum InputMode { INPUT_AS_COMPARED, INPUT_TEXT, INPUT_EXACT } InputMode;

typedef struct TestCase {
    char *name, *description;
    char *path; /* of one of its files, which is how `armlet debug --case` names it */
    double points;
    bool hidden;

    /* How it starts. */
    GBytes *input; /* may be NULL */
    InputMode input_mode;
    char **argv, **environment;
    GPtrArray *given_files; /* of SuiteFile */
    char *routine;          /* to call in place of the program; may be NULL */
    GPtrArray *data, *set;  /* of Value */
    Value *stack_arguments; /* may be NULL */

    /* What it may use. */
    uint64_t instruction_limit;
    uint32_t stack_size, heap_size;
    HostLimits limits;
    GArray *extra_memory;
    Level levels[CHECK_COUNT];
    bool warning_fails[CHECK_COUNT];

    /* What it must do. A stream whose contents are NULL is not compared. */
    SuiteFile output, errors;
    int status;                 /* or -1 for any */
    GPtrArray *expected_files;  /* of SuiteFile */
    GPtrArray *expected_values; /* of Value */
    Comparison comparison;
} TestCase;

/* Lists end with NULL, and are NULL if they were not given. */
typedef struct TestSuite {
    char *directory, *name;
    GPtrArray *cases; /* in natural order: 2 before 10 */
    double points;
    GPtrArray *harness, *headers; /* of SuiteFile */
    Precompiled precompiled;      /* see harness.h */
    char **sources;               /* patterns for the files to build from a student's folder */
    char *entry, *sysroot;
    char **compiler_flags, **assembler_flags, **linker_flags, **waivers;
    char **overrides;              /* the options that changed it; see overrides.h */
    const char *hidden_visibility; /* Gradescope's word for it */
    GHashTable *files;             /* the contents of every file that was read, by identity */
} TestSuite;

typedef enum SuitePurpose {
    SUITE_TO_JUDGE,
    SUITE_TO_RECORD, /* expected outputs may be missing */
} SuitePurpose;

/* An error names the file, and the line if there is one. */
TestSuite *suite_load(const char *directory, SuitePurpose purpose, GError **error);
void suite_unload(TestSuite *suite);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TestSuite, suite_unload)

/* NULL if there is none of that name. */
const TestCase *suite_find_case(const TestSuite *suite, const char *name);

/* Whether the case checks anything apart from stdout. */
bool case_expects_more(const TestCase *test);

#endif

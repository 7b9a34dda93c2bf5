/* Takes submissions through a suite, one at a time: builds each once, and runs every case. */
#ifndef CLI_GRADING_GRADER_H
#define CLI_GRADING_GRADER_H

#include "cli/grading/case_run.h"
#include "cli/scratch.h"
#include "cli/toolchain/build.h"

typedef struct Grader {
    const TestSuite *suite;
    Scratch *scratch;
    char *build_folder;
    Workplace place;
} Grader;

Grader *grader_create(const TestSuite *suite, GError **error);
void grader_free(Grader *grader);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Grader, grader_free)

typedef struct Submission {
    const TestSuite *suite;
    char *const *operands; /* borrowed: one folder, one ELF, or any number of files */
    Build *build;          /* NULL for an ELF */
    Image *image;          /* NULL if there is no program, and `messages` says why */
    char *messages;
    GArray *outcomes; /* of Outcome, one for each case that has run */
} Submission;

/* In these, an error is this machine's fault, so it must cost no marks. */

/* The submission's sources can be read until the grader opens another. */
Submission *grader_open(Grader *grader, char *const *operands, GError **error);

/* Whose failures are explained. */
typedef enum Disclosure { DISCLOSE_NONE, DISCLOSE_VISIBLE, DISCLOSE_ALL } Disclosure;

bool grader_run(Grader *grader, Submission *submission, Disclosure disclosure, GError **error);

void submission_free(Submission *submission);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Submission, submission_free)

#endif

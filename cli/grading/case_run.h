/* Runs one case on one program, from a clean start, and judges what it did. */
#ifndef CLI_GRADING_CASE_RUN_H
#define CLI_GRADING_CASE_RUN_H

#include "cli/grading/suite.h"

/* X(id, kind, words). These few fixed words are all that a student learns of a hidden case. */
#define ALL_VERDICTS(X)                                                                            \
    X(PASSED, "passed", "passed")                                                                  \
    X(NOT_BUILT, "not-built", "did not build")                                                     \
    X(MEMORY_LIMIT, "limit", "memory limit reached")                                               \
    X(FAULT, "fault", "fault")                                                                     \
    X(INSTRUCTION_LIMIT, "limit", "instruction limit reached")                                     \
    X(ENDLESS_LOOP, "limit", "endless loop")                                                       \
    X(HOST_LIMIT, "limit", "output or file limit reached")                                         \
    X(MISSING_LABEL, "wrong", "a label is missing or too small")                                   \
    X(NO_RETURN, "wrong", "the routine did not return")                                            \
    X(WRONG_OUTPUT, "wrong", "wrong output")                                                       \
    X(WRONG_ERRORS, "wrong", "wrong output on stderr")                                             \
    X(WRONG_FILE, "wrong", "wrong or missing file")                                                \
    X(WRONG_VALUE, "wrong", "wrong register or memory")                                            \
    X(WRONG_STATUS, "wrong", "wrong exit status")                                                  \
    X(WARNING, "warning", "failed a check")

/* Where several apply, the first is given. */
typedef enum Verdict {
#define X(id, kind, words) VERDICT_##id,
    ALL_VERDICTS(X)
#undef X
        VERDICT_COUNT
} Verdict;

const char *verdict_kind(Verdict verdict);
const char *verdict_words(Verdict verdict);

/* All but the verdict is filled in only on request. A program could spell out its input through
 * any of it, even the count, so for a hidden case it is never gathered, and no report can leak it.
 */
typedef struct Outcome {
    Verdict verdict;
    char *details;       /* whole lines that explain a failure; may be NULL */
    GPtrArray *warnings; /* their explanations; may be NULL */
    uint64_t instructions;
} Outcome;

void outcome_clear(Outcome *outcome);

typedef enum RunPurpose {
    RUN_FOR_VERDICT,
    RUN_FOR_DETAILS,
    RUN_TO_RECORD, /* with details, and what it writes is not compared */
} RunPurpose;

/* Where cases run, one after another. It holds what the last one wrote. */
typedef struct Workplace {
    char *folder;
    GString *output, *errors;
} Workplace;

/* An error is this machine's fault and not the program's. */
bool case_run(const TestCase *test, Image *image, Workplace *place, RunPurpose purpose,
              Outcome *outcome, GError **error);

/* A file that the last case wrote; NULL if it did not. */
GBytes *workplace_file(const Workplace *place, const char *name);

#endif

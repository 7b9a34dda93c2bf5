/* Runs one trial everywhere, and says whether the results agree. */
#ifndef TESTS_CONFORMANCE_DIFFERENTIAL_JUDGE_H
#define TESTS_CONFORMANCE_DIFFERENTIAL_JUDGE_H

#include "tests/conformance/differential/trial.h"

typedef enum Verdict {
    VERDICT_AGREED,
    VERDICT_SKIPPED_ALIKE, /* both found that its condition failed */
    VERDICT_REFUSED,       /* it needs what armlet leaves out, and armlet said so */
    VERDICT_SETTLED,       /* Unicorn cannot judge it, for a reason in settled.c */
    VERDICT_NO_RESULT,     /* unpredictable, or no usable address was found */
    VERDICT_DISAGREED,
    VERDICT_COUNT,
} Verdict;

typedef struct Judge Judge;

Judge *judge_create(void);
void judge_destroy(Judge *judge);

/* Describes a disagreement in `report`. */
Verdict judge_trial(Judge *judge, Trial *trial, GRand *random, GString *report);

/* Whether Unicorn lacks this instruction, or the manual overrules it. */
bool is_settled(const Trial *trial);

#endif

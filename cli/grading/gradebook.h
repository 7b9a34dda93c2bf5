/* A class's results as a table, CSV or JSON. It is written a row at a time, so that memory stays
 * flat and an interrupted run keeps what it finished. */
#ifndef CLI_GRADING_GRADEBOOK_H
#define CLI_GRADING_GRADEBOOK_H

#include "cli/grading/case_run.h"

typedef enum GradebookFormat { GRADEBOOK_TEXT, GRADEBOOK_CSV, GRADEBOOK_JSON } GradebookFormat;

typedef struct Marks {
    /* A Verdict for each case, or NULL if the submission could not be graded: it then has no score,
     * which is not the same as a score of 0. */
    uint8_t *verdicts;
    char *problem; /* why it was not built or not graded; otherwise "" */
} Marks;

void marks_free(Marks *marks);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Marks, marks_free)

typedef struct Gradebook {
    const TestSuite *suite;
    GradebookFormat format;
    unsigned submission_count;
    int name_width;
    unsigned rows, graded;
    unsigned *passes; /* for each case */
    double total_score;
} Gradebook;

/* Each appends its part to `out`. */
Gradebook *gradebook_open(const TestSuite *suite, GradebookFormat format, char *const *submissions,
                          GString *out);

void gradebook_add(Gradebook *book, const char *submission, const Marks *marks, GString *out);
void gradebook_end(const Gradebook *book, GString *out);

/* Each case's pass rate, which ends the table. */
void gradebook_summary(const Gradebook *book, GString *out);

void gradebook_free(Gradebook *book);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Gradebook, gradebook_free)

#endif

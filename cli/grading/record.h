/* `armlet test --record`: writes a suite's expected outputs from a model solution. */
#ifndef CLI_GRADING_RECORD_H
#define CLI_GRADING_RECORD_H

#include "cli/grading/grader.h"
#include "cli/terminal.h"

/* Says in `out` what became of each file. `complete` is false if the model failed a case, for
 * which nothing is written. */
bool record_outputs(Grader *grader, Submission *model, bool overwrite, Text *out, bool *complete,
                    GError **error);

#endif

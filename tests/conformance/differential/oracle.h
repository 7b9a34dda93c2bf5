/* Unicorn as the reference. No one of its processors has every instruction, so there are several.
 */
#ifndef TESTS_CONFORMANCE_DIFFERENTIAL_ORACLE_H
#define TESTS_CONFORMANCE_DIFFERENTIAL_ORACLE_H

#include "tests/conformance/differential/trial.h"

typedef enum Model { MODEL_V7VE, MODEL_V8, MODEL_V6, MODEL_M, MODEL_COUNT } Model;

typedef enum Answer { ANSWER_RAN, ANSWER_UNDEFINED, ANSWER_TRAPPED, ANSWER_FAULTED } Answer;

typedef struct Oracle Oracle;

Oracle *oracle_create(Model model);
void oracle_destroy(Oracle *oracle);

/* `next` is where armlet went. It only saves time: one instruction runs, wherever it leads. */
Answer oracle_run(Oracle *oracle, const Trial *trial, uint32_t next, State *after);

#endif

/* armlet as the subject of trials: once by plain stepping, and again on each kind of fast path. */
#ifndef TESTS_CONFORMANCE_DIFFERENTIAL_SUBJECT_H
#define TESTS_CONFORMANCE_DIFFERENTIAL_SUBJECT_H

#include "sim/machine.h"
#include "tests/conformance/differential/trial.h"

typedef enum Path { PATH_STEPPED, PATH_FAST, PATH_FAST_HAND_WRITTEN, PATH_COUNT } Path;

Machine *subject_create(Path path);

Reason subject_step(Machine *m, const State *before, State *after);

/* Likewise, first changing the trial's base register if it points at no memory. */
Reason subject_aim_and_step(Machine *m, Trial *trial, GRand *random, State *after);

/* Runs it at speed, up to a breakpoint at `next`. */
Reason subject_run(Machine *m, const Trial *trial, const Cpu *next, State *after);

#endif

/* Puts a program in the state that a case describes. The grader and `armlet debug --case` both
 * start a case this way, which is why the debugger sees what the grader saw. */
#ifndef CLI_GRADING_CASE_START_H
#define CLI_GRADING_CASE_START_H

#include "cli/grading/suite.h"

/* The suite's own memory lies where no toolchain puts anything: first the instruction that a
 * called routine returns to, then each [data] label, with a gap around it to catch overruns. */
enum { SUITE_MEMORY = 0x70000000 };

/* The case's arguments, limits and checks, with `folder` as the working directory. */
void case_configure(const TestCase *test, const char *folder, SessionConfig *config);

/* Empties the folder, and puts the case's files in it. */
bool case_fill_folder(const TestCase *test, const char *folder, GError **error);

/* Whether the case sets or expects registers or memory, or calls a routine. */
bool case_handles_state(const TestCase *test);

/* With the machine at the user's entry point: sets the case's registers and memory, and makes its
 * call. An error is the submission's fault, such as a label that it lacks. */
bool case_enter(const TestCase *test, Session *session, GError **error);

/* Whether this stop is the return from the routine that the case called. */
bool case_call_returned(const TestCase *test, const Stop *stop);

/* The value's bytes, with the addresses of its labels filled in. */
GBytes *case_resolve_value(const TestCase *test, Session *session, const Value *value,
                           GError **error);

/* As many bytes as the value has, from where it lives. */
GBytes *case_read_value(const TestCase *test, Session *session, const Value *value, GError **error);

#endif

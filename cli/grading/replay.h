/* `armlet debug --case`: a submission built and started just as the grader does it. */
#ifndef CLI_GRADING_REPLAY_H
#define CLI_GRADING_REPLAY_H

#include "cli/options.h"

typedef struct Replay Replay;

/* `case_file` is any file of the case, and the options' files are the submission. Returns NULL
 * after saying what was wrong. */
Replay *replay_open(const char *case_file, const Options *options);
void replay_close(Replay *replay);

/* The program, for the caller to close before the replay. */
Image *replay_take_image(Replay *replay);

/* A file that holds the case's input. */
const char *replay_input(const Replay *replay);

/* Whether replay_start leaves the program past its entry point, with registers set. */
bool replay_enters_program(const Replay *replay);

/* Whether it goes on to call a routine, which returns to SUITE_MEMORY. */
bool replay_calls_routine(const Replay *replay);

/* The case's settings, and over them any that the command line gave. */
void replay_configure(const Replay *replay, SessionConfig *config);

/* In place of session_start. */
Session *replay_start(const Replay *replay, Image *image, const SessionConfig *config,
                      GError **error);

/* Words for the stop at which a called routine has returned, to be freed; NULL for any other. */
char *replay_explain(const Replay *replay, const Stop *stop);

#endif

/* What `armlet debug` and `armlet gdbserver` share: a stub that starts sessions, explains stops
 * and draws pictures as the other commands do. */
#ifndef CLI_DEBUGGING_SERVICE_H
#define CLI_DEBUGGING_SERVICE_H

#include "cli/grading/replay.h"
#include "cli/options.h"
#include "gdbstub/stub.h"

typedef struct Service {
    /* For the caller to fill in. */
    const Options *options;
    char *case_file;     /* --case; may be NULL */
    char *input_path;    /* --input; may be NULL */
    bool input_from_gdb; /* without --input; otherwise it is this process's own */
    bool any_input;      /* `run <` may name a file that the guest could not open itself */
    bool colour;

    Image *image;
    Replay *replay;         /* with --case */
    const Outsider *caller; /* with a case that calls a routine */
    Stub *stub;
    Session *session;
    char **argv;
} Service;

/* Ends with one that has no name. */
extern const Monitor service_monitors[];

/* Python for GDB to run, which lets the stub test the conditions of watchpoints. */
extern const char service_script[];

/* Builds or opens the program. False after saying what was wrong. */
bool service_load(Service *service);

/* Completes `config`, makes the stub and starts the program. False after saying what was wrong. */
bool service_open(Service *service, StubConfig config);
void service_close(Service *service);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Service, service_close)

/* The program as GDB should read it. */
GBytes *service_symbols(const Service *service);

/* A plain name for the program as GDB sees it, to be freed with g_free. */
char *service_symbols_name(const Service *service);

bool service_cancelled(void);

/* Says so if a signal ended the command, and returns the status for it, or else `status`. */
int service_status(int status);

#endif

/* The stub's state, which its commands share. */
#ifndef GDBSTUB_SERVER_H
#define GDBSTUB_SERVER_H

#include "gdbstub/connection.h"
#include "gdbstub/debuggee.h"

/* What GDB has written since the program last ran, in case it turns out to be a `load`. */
typedef struct Span {
    uint32_t address, size;
} Span;

/* A GDB that was started with a file of its own, or that has one from an earlier connection, does
 * not ask for ours. So the first stop is reported as an exec of ours, which makes GDB read it. GDB
 * then resumes the program by itself, and is told at once that it has stopped. While it is
 * connecting, GDB waits for an acknowledgement but not for a stop reply (wait_as in its remote.c),
 * so acknowledgements stay on, and the two are sent as one. */
typedef enum Handover { HANDOVER_NONE, HANDOVER_DUE, HANDOVER_REPORTED, HANDOVER_READ } Handover;

struct Stub {
    StubConfig config;
    Frames *frames;
    Connection connection;
    bool extended; /* the client stays when the program ends */
    bool mid_line; /* what GDB was last given to print did not end its line */
    Handover handover;
    bool awaited; /* the client is waiting for the program to stop, so it takes console packets */

    /* The current run. */
    Debuggee *debuggee; /* NULL if there is none */
    bool detached;
    char **arguments, *input_path; /* from GDB's `run`; may be NULL */
    int input;
    GBytes *auxv;
    uint32_t entry;
    GArray *written; /* of Span */
    int status;      /* how the last run ended */
};

/* Ends any run, and starts one with `arguments` and `input_path`. */
bool server_start_run(Stub *stub, bool at_user_entry, GError **error);
void server_end_run(Stub *stub);

/* Writes out what the program has printed. */
void server_flush(Stub *stub);

/* Says what there is to say about the latest stop. */
void server_explain_stop(Stub *stub);

/* The guest's standard streams. */
Console server_console(Stub *stub);

/* Sends text for GDB to print. */
void server_print(Stub *stub, const char *text, size_t size);

#endif

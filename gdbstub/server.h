/* The stub's state, which its commands share. */
#ifndef GDBSTUB_SERVER_H
#define GDBSTUB_SERVER_H

#include "gdbstub/connection.h"
#include "gdbstub/debuggee.h"

/* What GDB has written since the program last ran, in case it turns out to be a `load`. */
typedef struct Span {
    uint32_t address, size;
} Span;

struct Stub {
    StubConfig config;
    Frames *frames;
    Connection connection;
    bool extended;        /* the client stays when the program ends */
    bool symbols_settled; /* it has opened the symbols, or has been told that it should */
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

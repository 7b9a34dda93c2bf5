/* A server for GDB's remote protocol, which debugs one program and can run it many times.
 *
 * The layers, from the outside in: transport.h finds a client, connection.h frames packets,
 * commands.h answers them, and debuggee.h is the program under control. */
#ifndef GDBSTUB_STUB_H
#define GDBSTUB_STUB_H

#include "gdbstub/frames/frames.h"
#include "libc-shim/host/host.h"
#include "loader/image.h"

typedef struct Stub Stub;

/* What the stub needs of a program that has been started. */
typedef struct StubProgram {
    Machine *machine; /* with MachineConfig.record_registers */
    Host *host;
    Layout layout;
} StubProgram;

/* A `monitor` command. Its result is whole lines, to be freed with g_free. */
typedef struct Monitor {
    const char *name, *help;
    char *(*run)(void *context);
} Monitor;

/* In place of a descriptor: GDB reads the input from its own terminal. */
enum { STUB_INPUT_FROM_GDB = -2 };

/* GDB fetches a file whose name begins with this from the stub, whatever its sysroot is. */
#define STUB_FILE_PREFIX "target:"

typedef struct StubConfig {
    Image *image;
    /* The only file that a client can read, and its name, with STUB_FILE_PREFIX. NULL if GDB has
     * it already. */
    GBytes *symbols;
    const char *symbols_name;
    bool output_through_gdb;  /* and not to this process's stdout and stderr */
    bool full_screen;         /* GDB is in its TUI, on the terminal that the program reads */
    bool start_at_user_entry; /* the first run skips the start-up code */
    const Outsider *caller;   /* if not NULL, the run is over at the BKPT that returns to it */
    const Monitor *monitors;  /* ends with one that has no name */

    /* Starts a run. The stub ends each run before it starts the next. `arguments` are those given
     * to GDB's `run`, if any. */
    bool (*start)(void *context, char *const *arguments, Console console, StubProgram *program,
                  GError **error);
    void (*end)(void *context);
    /* The file after `run <`, or with NULL the usual input. Returns a descriptor for the stub to
     * close, STUB_INPUT_FROM_GDB, or -1. */
    int (*open_input)(void *context, const char *path, GError **error);
    /* Whole lines to be freed with g_free, or "". */
    char *(*explain)(void *context, const Stop *stop);
    /* Tells the user of an error that the protocol has no way to put into words. */
    void (*complain)(void *context, const GError *error);
    /* Whether this process has been asked to end. */
    bool (*cancelled)(void);
    void *context;
} StubConfig;

Stub *stub_create(const StubConfig *config);
void stub_free(Stub *stub);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Stub, stub_free)

/* Starts the first run, so that the program is there, stopped, when a client comes. */
bool stub_launch(Stub *stub, GError **error);

/* Serves one client until it leaves. Returns false if it left without sending anything. */
bool stub_serve(Stub *stub, int input, int output);

/* Why the last client could not be written to, as an errno. 0 if it simply left. */
int stub_write_error(const Stub *stub);

/* Lets a program that was detached run to its end. Returns the exit status that the last run
 * earned, or 0 if it did not finish. */
int stub_finish(Stub *stub);

/* Shows text, such as a warning, in GDB if it is waiting for the program, and else on stderr. */
void stub_say(Stub *stub, const char *text);

#endif

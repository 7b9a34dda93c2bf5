/* One run of a program: an image in a machine, with a host to serve it. `run`, `debug` and the
 * grader all start programs this way. */
#ifndef CLI_SESSION_H
#define CLI_SESSION_H

#include "libc-shim/host/host.h"
#include "loader/image.h"

typedef struct SessionConfig {
    MachineConfig machine;
    LaunchOptions launch;
    HostConfig host; /* session_start fills in what the image and `launch` decide */
    /* Gets each warning, with its explanation. NULL prints them on stderr. */
    void (*warn)(void *context, const Stop *warning, const char *explanation);
    void *warn_context;
} SessionConfig;

typedef struct Session {
    Image *image; /* borrowed */
    Machine *machine;
    Host *host;
    Layout layout;
    SessionConfig config;
} Session;

/* Default sizes and check levels, with this process's console. */
SessionConfig session_default_config(void);

Session *session_start(Image *image, const SessionConfig *config, GError **error);

/* Runs until the program stops or the user interrupts it, and flushes its output. */
const Stop *session_run(Session *session);

void session_end(Session *session);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Session, session_end)

#endif

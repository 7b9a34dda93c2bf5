/* What the parts of the host share while they answer a trap.
 *
 * A trap that stops (at a fault, a check or Ctrl-C) may run again, so it must not have used
 * up input or produced output. The debugger replays traps from their effects without asking the
 * host, so whatever has to go back in time is kept in the machine and not in this structure. */
#ifndef LIBC_SHIM_HOST_TRAP_H
#define LIBC_SHIM_HOST_TRAP_H

#include "libc-shim/host/host.h"
#include "sim/guest.h"

/* A count or a value; minus one of this system's errno values; or STOPPED, with m->stop set. */
typedef int64_t Result;
#define STOPPED INT64_MIN

/* The most text that one call may read or produce. */
enum { HOST_TEXT_LIMIT = 16 << 20 };

/* What the host's work is charged, in instructions: about one for each few nanoseconds. */
enum {
    COST_TRAP = 10,
    COST_CONVERSION = 20,
    COST_SYSTEM_CALL = 500,
    COST_PATH = 5000,
    BYTES_PER_COST = 4, /* for plain copying */
};

typedef struct File File;

/* Output that is held back, all for one destination. */
typedef struct Pending {
    GString *bytes;
    File *file;
    int failure; /* the errno value that lost some of it; every later flush fails the same way */
} Pending;

struct Host {
    Machine *m;
    HostConfig config;
    uint64_t work; /* what this trap has cost so far */
    GString *text; /* scratch space, for one trap */
    GString *format, *printed;
    GArray *stores;
    Label labels[4]; /* the latest that were found */
    unsigned labels_found;

    GPtrArray *files; /* by descriptor */
    File *console[3];
    Pending to_console, to_file;
    uint64_t console_bytes, file_bytes;
    unsigned files_created;
    GPtrArray *directories; /* resolved on first use: the working one, then the others allowed */
    char *real_sysroot;
    GHashTable *inodes; /* the numbers that a repeatable run has given to files; may be NULL */
    unsigned inodes_given;

    int64_t started, slept; /* nanoseconds */
    GRand *random;

    uint32_t heap;        /* where the checked heap's record is, if it exists at this moment */
    bool heap_was_full;   /* a request for more of it has been refused */
    struct Linux *kernel; /* made at the first Linux call */
    int semihosting_error;
    unsigned reads_past_end;
    enum { DIALECT_UNKNOWN, DIALECT_LINUX, DIALECT_ARMSIM } dialect;
};

/* Stops the machine with the host's own words. `hint` may be NULL. Returns STOPPED. */
Result host_stop(Host *host, Reason reason, const char *hint, const char *format, ...)
    G_GNUC_PRINTF(4, 5);

/* Adds words to the fault that a guest_ function has just recorded. Returns STOPPED. */
Result host_explain(Host *host, const char *hint, const char *format, ...) G_GNUC_PRINTF(3, 4);

/* End the program. Both return STOPPED. The signal is in Linux's numbering. */
Result host_exit(Host *host, uint32_t status);
Result host_signal(Host *host, unsigned signal);

/* Comes before anything that may take long. The program's file could be overwritten meanwhile. */
static inline void host_prepare_to_wait(Host *host)
{
    machine_end_loans(host->m);
}

/* Stops because one call has passed HOST_TEXT_LIMIT. */
Result host_text_limit(Host *host);

/* Makes a string longer, and returns where the new bytes go. GLib's own ways are not inline, and
 * take as long as the rest of a putchar. */
static inline char *text_extend(GString *text, size_t size)
{
    size_t start = text->len;
    if (start + size >= text->allocated_len)
        return g_string_set_size(text, start + size)->str + start;
    text->str[text->len += size] = '\0';
    return text->str + start;
}

static inline GString *text_clear(GString *text)
{
    text->str[text->len = 0] = '\0';
    return text;
}

/* Replaces `text` with the guest's string, or with its first `limit` bytes. */
bool host_read_string(Host *host, uint32_t address, uint32_t limit, GString *text);

/* Copies a library function's name from the guest, with nothing in it that is unsafe to print. */
void host_read_name(const Host *host, uint32_t address, char *name, size_t size);

/* Copies a path from the guest into a buffer of PATH_MAX bytes. */
Result host_read_path(Host *host, uint32_t address, char *path);

static inline Result host_store(Host *host, uint32_t address, const void *bytes, uint32_t size)
{
    host->work += size / BYTES_PER_COST;
    return guest_write(host->m, address, bytes, size) ? 0 : STOPPED;
}

/* Finds the user's data label that holds an address. */
bool host_find_label(Host *host, uint32_t address, Label *label);

/* Whether hand-written code made this trap, or the library call that led to it. */
bool host_serves_hand(const Host *host);

/* The `format` check, for input that is about to be stored. `reader` is such as "scanf's %s". */
bool host_overruns_label(Host *host, uint32_t address, uint32_t size, Label *label);
bool host_report_overrun(Host *host, const char *reader, uint32_t address, uint32_t size,
                         const Label *label);

/* Each kind of call. They return what Hooks.trap does. */
bool semihosting_call(Host *host);
bool library_call(Host *host);

Result semihosting_refuse(Host *host, uint32_t operation);

#endif

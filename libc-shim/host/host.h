/* The guest's operating system: it answers semihosting, formatted I/O, Linux and ARMSim# calls. */
#ifndef LIBC_SHIM_HOST_HOST_H
#define LIBC_SHIM_HOST_HOST_H

#include "sim/machine.h"

#include <glib.h>
#include <sys/types.h>

/* The guest's standard streams, with the results of read(2) and write(2). A read that fails with
 * EINTR stops the machine with STOP_INTERRUPTED, and the trap runs again when it resumes. */
typedef struct Console {
    ssize_t (*read)(void *context, void *buffer, size_t size);
    ssize_t (*write)(void *context, int stream, const void *buffer, size_t size);
    void *context;
    bool interactive; /* someone is watching, so output is not held back */
} Console;

/* Whether reading is sure not to wait, which only console_of_process can be. */
bool console_has_input(const Console *console);

/* This process's own stdout and stderr, and input from this descriptor. */
Console console_of_process(int input);

/* 0 means no limit. Passing one is STOP_HOST_LIMIT. */
typedef struct HostLimits {
    uint64_t output_bytes; /* stdout and stderr together */
    uint64_t file_bytes;   /* all files together */
    unsigned files_created;
} HostLimits;

typedef struct Label {
    const char *name;
    uint32_t address, size;
} Label;

typedef struct HostConfig {
    Console console;
    char *const *argv;
    const char *directory;            /* the guest's working directory; NULL for this process's */
    char *const *allowed_directories; /* others that it may use; may be NULL */
    const char *sysroot;              /* read-only, and tried first for absolute paths */
    bool linux_program;
    bool picolibc_sees_end; /* the whole result of SYS_READC reaches its getc */
    uint32_t heap_start, heap_end, stack_start, stack_end, initial_sp;
    bool repeatable; /* fixed clocks and random bytes, and host work is charged as instructions */
    HostLimits limits;
    /* Finds the user's data label that holds an address. May be NULL. */
    bool (*find_label)(void *context, uint32_t address, Label *label);
    /* Whether that label was declared with .word, .double or the like. Slow; may be NULL. */
    bool (*holds_numbers)(void *context, uint32_t address);
    void *label_context;
} HostConfig;

/* What a library call leaves in r1-r3 and r12. It is large, so that a counter which was left in one
 * of them ends its loop. */
enum { HOST_JUNK = 0x7badf00d };

typedef struct Host Host;

/* Installs itself as the machine's trap hook. The configuration's strings must outlive it. */
Host *host_create(Machine *m, const HostConfig *config, GError **error);

/* Writes out all that the guest has printed. Call it before saying anything to the user. */
bool host_flush(Host *host, GError **error);

/* Whether the guest has asked for more than its heap had left. */
bool host_heap_was_full(const Host *host);

void host_destroy(Host *host);

#endif

/* The guest's one table of descriptors, which every kind of call shares.
 *
 * Descriptors 0-2 start as the console. Flags, modes and errors are this system's own. The guest
 * reaches files by name only through paths.h, reads them through input.h and writes them through
 * output.h. */
#ifndef LIBC_SHIM_HOST_FILES_H
#define LIBC_SHIM_HOST_FILES_H

#include "libc-shim/host/trap.h"

#include <sys/stat.h>

enum { FILE_LIMIT = 256 };

typedef enum FileKind {
    FILE_DISK,
    FILE_CONSOLE,
    FILE_NULL,
    FILE_ZEROS,
    FILE_RANDOM,
    FILE_CONSTANT, /* all that is left of it counts as fetched already */
} FileKind;

/* Shared by the descriptors that are copies of one another. */
struct File {
    FileKind kind;
    int descriptor; /* FILE_DISK: this process's. FILE_CONSOLE: the stream */
    bool readable, writable;
    unsigned references;
    char *name;
    const char *constant; /* FILE_CONSTANT: its contents */
    GString *ahead;       /* input that has been fetched, of which the guest has had `used` bytes */
    size_t used;
    bool plentiful;    /* the last fetch got all that it asked for, so the next should not wait */
    bool end_due;      /* a stream's read met the end, but had bytes to return first */
    bool offset_known; /* cleared by whatever moves the descriptor's offset */
    int64_t offset;
};

void files_start(Host *host);
void files_end(Host *host);

/* NULL if the descriptor is not open. */
static inline File *file_at(const Host *host, uint32_t descriptor)
{
    return descriptor < host->files->len ? host->files->pdata[descriptor] : NULL;
}

/* Where the guest would next read a file on disk. It seldom has to ask the system. */
int64_t file_position(File *file);

/* Gives up a reference to a file, or to NULL. */
void file_release(Host *host, File *file);

/* Points a descriptor at a file, or at NULL. Passes on the error, if `descriptor` is one. */
Result file_install(Host *host, File *file, Result descriptor);

/* These return the lowest free descriptor that is at least `lowest`. */
Result file_open(Host *host, const char *path, int flags, mode_t mode, uint32_t lowest);
Result file_open_console(Host *host, int stream, uint32_t lowest);
Result file_duplicate(Host *host, uint32_t descriptor, uint32_t lowest);
Result file_open_temporary(Host *host);
Result file_open_constant(Host *host, const char *name, const char *contents, uint32_t lowest);

/* Returns the new position. */
Result file_seek_constant(File *file, int64_t position);

Result file_duplicate_to(Host *host, uint32_t descriptor, uint32_t copy);
Result file_close(Host *host, uint32_t descriptor);
Result file_seek(Host *host, uint32_t descriptor, int64_t offset, int whence);
Result file_truncate(Host *host, uint32_t descriptor, int64_t size);
Result file_stat(Host *host, uint32_t descriptor, struct stat *status);

/* As pread(2), into the host's memory. */
Result file_read_at(Host *host, uint32_t descriptor, void *buffer, size_t size, int64_t offset);

#endif

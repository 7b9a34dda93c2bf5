/* Lets the guest's descriptors go back in time with the machine.
 *
 * Replay does not involve the host. But when a debugger changes the past, the new future does, and
 * it should find the files open that were open then, with the input unread that was unread then.
 * What was written to a file stays there until it is overwritten. */
#ifndef LIBC_SHIM_HOST_BOOKMARKS_H
#define LIBC_SHIM_HOST_BOOKMARKS_H

#include "libc-shim/host/host.h"

typedef struct Bookmarks Bookmarks;

/* Wraps the host's trap hook and console. End it before the host, and after any later wrapper. */
Bookmarks *bookmarks_start(Host *host);
void bookmarks_end(Bookmarks *bookmarks);

/* Undoes the traps from this moment on. A moment is a count of instructions. */
void bookmarks_rewind(Bookmarks *bookmarks, uint64_t moment);

/* Counts the traps from this moment on as having come before it. */
void bookmarks_fold(Bookmarks *bookmarks, uint64_t moment);

#endif

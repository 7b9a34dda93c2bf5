/* The only way from a guest's file name to the disk.
 *
 * A name is resolved, symbolic links and all, and must then lie beneath the working directory or
 * an allowed one; otherwise the result is -EACCES, whether or not the file exists. The sysroot is
 * tried first for absolute names, and can only be read. A guest cannot make links, so it cannot
 * change where a name leads between the check and the use. */
#ifndef LIBC_SHIM_HOST_PATHS_H
#define LIBC_SHIM_HOST_PATHS_H

#include "libc-shim/host/trap.h"

#include <sys/stat.h>

/* The absolute name by which the guest knows the directory that it starts in; may be NULL. */
const char *path_working_directory(Host *host);

/* This process's descriptor for an ordinary file or a directory. For the guest's, see file_open. */
Result path_open(Host *host, const char *path, int flags, mode_t mode);

Result path_stat(Host *host, const char *path, struct stat *status);
Result path_unlink(Host *host, const char *path);
Result path_rename(Host *host, const char *path, const char *new_path);
Result path_mkdir(Host *host, const char *path, mode_t mode);
Result path_rmdir(Host *host, const char *path);

/* The result of one of this system's calls on a file. A repeatable run stops where the machine has
 * run short, since the guest would go on differently elsewhere. */
Result path_outcome(Host *host, int status);

/* In a repeatable run, replaces what differs from one machine or moment to the next. */
void path_fix_status(Host *host, struct stat *status);

#endif

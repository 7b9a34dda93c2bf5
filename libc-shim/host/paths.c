#include "libc-shim/host/paths.h"

#include "libc-shim/host/clock.h"
#include "libc-shim/host/output.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <linux/magic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/vfs.h>
#include <unistd.h>

typedef enum Purpose {
    TO_READ,
    TO_WRITE,
    TO_CHANGE_ENTRY, /* the name itself, and not what a link there leads to */
} Purpose;

/* What a repeatable run calls its working directory, whose real name is left to chance. */
static const char fixed_directory[] = "/case";

Result path_outcome(Host *host, int status)
{
    int cause = status < 0 ? errno : 0;
    if (host->config.repeatable &&
        (cause == ENOSPC || cause == EDQUOT || cause == EMFILE || cause == ENFILE))
        return host_stop(host, STOP_HOST_ERROR, NULL, "cannot give the program its files: %s",
                         g_strerror(cause));
    return cause ? -cause : status;
}

/* A directory that cannot be resolved is NULL, and holds nothing. */
static GPtrArray *directories(Host *host)
{
    if (host->directories)
        return host->directories;
    const HostConfig *config = &host->config;
    host->directories = g_ptr_array_new_with_free_func(free);
    g_ptr_array_add(host->directories, realpath(config->directory ? config->directory : ".", NULL));
    for (char *const *allowed = config->allowed_directories; allowed && *allowed; allowed++)
        g_ptr_array_add(host->directories, realpath(*allowed, NULL));
    return host->directories;
}

const char *path_working_directory(Host *host)
{
    return host->config.repeatable ? fixed_directory : directories(host)->pdata[0];
}

static bool is_within(const char *path, const char *directory)
{
    if (!directory || !g_str_has_prefix(path, directory))
        return false;
    char next = path[strlen(directory)];
    return next == '\0' || next == '/' || strcmp(directory, "/") == 0;
}

/* Even when the working directory is /: there, /proc/self/mem would be armlet's own memory. */
static bool is_kernels(const char *path)
{
    struct statfs system;
    return statfs(path, &system) == 0 &&
           (system.f_type == PROC_SUPER_MAGIC || system.f_type == SYSFS_MAGIC);
}

/* NULL if there is none. */
static const char *real_sysroot(Host *host)
{
    if (host->config.sysroot && !host->real_sysroot)
        host->real_sysroot = realpath(host->config.sysroot, NULL);
    return host->real_sysroot;
}

static bool in_sysroot(Host *host, const char *resolved)
{
    return is_within(resolved, real_sysroot(host));
}

/* As realpath, but quick to fail: a dynamic linker tries dozens of names that are not there. */
static bool find_real(const char *path, char *resolved)
{
    return access(path, F_OK) == 0 && realpath(path, resolved);
}

static bool is_permitted(Host *host, const char *resolved, Purpose purpose)
{
    if (is_kernels(resolved))
        return false;
    if (in_sysroot(host, resolved))
        return purpose == TO_READ;
    GPtrArray *permitted = directories(host);
    for (unsigned i = 0; i < permitted->len; i++)
        if (is_within(resolved, permitted->pdata[i]))
            return true;
    return false;
}

/* The reason why a directory cannot be resolved is given only where the guest may look. */
static Result explain_failure(Host *host, char *path, Purpose purpose, int failure)
{
    char resolved[PATH_MAX];
    struct stat status;
    for (char *slash; (slash = strrchr(path, '/'));) {
        if (lstat(path, &status) == 0 && S_ISLNK(status.st_mode))
            break;
        *slash = '\0';
        host->work += COST_SYSTEM_CALL;
        if (find_real(*path ? path : "/", resolved))
            return is_permitted(host, resolved, purpose) ? -failure : -EACCES;
    }
    return -EACCES;
}

/* Resolves all but the last part of a path, which need not exist. */
static Result resolve_entry(Host *host, char *path, Purpose purpose, char *resolved)
{
    for (char *last = path + strlen(path) - 1; last > path && *last == '/'; last--)
        *last = '\0';
    g_autofree char *parent = g_path_get_dirname(path), *name = g_path_get_basename(path);
    char directory[PATH_MAX];
    if (!find_real(parent, directory))
        return explain_failure(host, parent, purpose, errno);
    if (!is_permitted(host, directory, purpose) || strcmp(name, "..") == 0)
        return -EACCES;
    return g_snprintf(resolved, PATH_MAX, "%s/%s", directory, name) < PATH_MAX ? 0 : -ENAMETOOLONG;
}

/* Fills a buffer of PATH_MAX bytes with a permitted name, in which only the last part can be a
 * link. The caller must not follow that one. */
static Result resolve(Host *host, const char *path, Purpose purpose, char *resolved)
{
    host->work += COST_PATH + strlen(path) * COST_TRAP;
    if (!output_settle_files(host))
        return STOPPED;
    const char *working = directories(host)->pdata[0];
    bool absolute = g_path_is_absolute(path);
    if (!*path || (!absolute && !working))
        return -ENOENT;
    if (absolute && purpose == TO_READ && host->config.sysroot) {
        g_autofree char *rooted = g_strconcat(host->config.sysroot, path, NULL);
        if (find_real(rooted, resolved) && in_sysroot(host, resolved) && !is_kernels(resolved))
            return 0;
    }
    if (host->config.repeatable && working && is_within(path, fixed_directory)) {
        path += strlen(fixed_directory);
        absolute = false;
    }
    g_autofree char *full = absolute ? g_strdup(path) : g_strconcat(working, "/", path, NULL);
    if (purpose != TO_CHANGE_ENTRY && find_real(full, resolved))
        return is_permitted(host, resolved, purpose) ? 0 : -EACCES;
    return resolve_entry(host, full, purpose, resolved);
}

static bool may_create(Host *host)
{
    unsigned limit = host->config.limits.files_created;
    return !limit || host->files_created < limit ||
           host_stop(host, STOP_HOST_LIMIT, "look for a loop that never stops making files",
                     "the program made more than the limit of %u files", limit) != STOPPED;
}

static char *identity_of(const struct stat *status)
{
    return g_strdup_printf("%jx:%jx", (uintmax_t)status->st_dev, (uintmax_t)status->st_ino);
}

/* Files are numbered in the order in which the guest first asks about them. */
static unsigned fixed_inode(Host *host, const struct stat *status)
{
    if (!host->inodes)
        host->inodes = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autofree char *identity = identity_of(status);
    unsigned number = GPOINTER_TO_UINT(g_hash_table_lookup(host->inodes, identity));
    if (!number) {
        number = ++host->inodes_given;
        g_hash_table_insert(host->inodes, g_steal_pointer(&identity), GUINT_TO_POINTER(number));
    }
    return number;
}

static void note_creation(Host *host, const char *resolved)
{
    host->files_created++;
    /* Some disks give a new file the inode of one that has gone, and some do not. */
    struct stat status;
    if (host->inodes && lstat(resolved, &status) == 0) {
        g_autofree char *identity = identity_of(&status);
        g_hash_table_remove(host->inodes, identity);
    }
}

Result path_open(Host *host, const char *path, int flags, mode_t mode)
{
    flags &= O_ACCMODE | O_CREAT | O_EXCL | O_TRUNC | O_APPEND | O_DIRECTORY;
    bool writes = flags & (O_ACCMODE | O_CREAT | O_TRUNC);
    char resolved[PATH_MAX];
    Result result = resolve(host, path, writes ? TO_WRITE : TO_READ, resolved);
    if (result < 0)
        return result;
    /* A device or a pipe could block for ever, and a link that is left here leads nowhere. */
    struct stat status;
    bool exists = lstat(resolved, &status) == 0;
    if (exists && !S_ISREG(status.st_mode) && !S_ISDIR(status.st_mode))
        return -EACCES;
    bool creates = !exists && (flags & O_CREAT);
    if (creates && !may_create(host))
        return STOPPED;
    if (exists && writes) /* it could be the program's own file */
        machine_end_loans(host->m);
    /* Assembly often leaves the mode to chance, and its author must be able to read the file. */
    result =
        path_outcome(host, open(resolved, flags | O_NOFOLLOW | O_CLOEXEC, (mode & 0777) | 0600));
    if (creates && result >= 0)
        note_creation(host, resolved);
    return result;
}

void path_fix_status(Host *host, struct stat *status)
{
    if (!host->config.repeatable)
        return;
    status->st_atim = status->st_mtim = status->st_ctim = (struct timespec){CLOCK_FIXED_START, 0};
    status->st_ino = fixed_inode(host, status);
    status->st_dev = status->st_nlink = 1;
    if (S_ISDIR(status->st_mode))
        status->st_size = 4096;
    status->st_uid = status->st_gid = 0;
    status->st_mode &= S_IFMT | S_IRWXU; /* the rest depends on the umask and the parent */
    status->st_blksize = 4096;
    status->st_blocks = (status->st_size + 511) / 512;
}

Result path_stat(Host *host, const char *path, struct stat *status)
{
    char resolved[PATH_MAX];
    Result result = resolve(host, path, TO_READ, resolved);
    if (result == 0)
        result = path_outcome(host, lstat(resolved, status));
    if (result == 0)
        path_fix_status(host, status);
    return result;
}

Result path_unlink(Host *host, const char *path)
{
    char resolved[PATH_MAX];
    Result result = resolve(host, path, TO_CHANGE_ENTRY, resolved);
    return result < 0 ? result : path_outcome(host, unlink(resolved));
}

Result path_rmdir(Host *host, const char *path)
{
    char resolved[PATH_MAX];
    Result result = resolve(host, path, TO_CHANGE_ENTRY, resolved);
    return result < 0 ? result : path_outcome(host, rmdir(resolved));
}

Result path_rename(Host *host, const char *path, const char *new_path)
{
    char from[PATH_MAX], to[PATH_MAX];
    Result result = resolve(host, path, TO_CHANGE_ENTRY, from);
    if (result == 0)
        result = resolve(host, new_path, TO_CHANGE_ENTRY, to);
    if (result < 0)
        return result;
    /* Moving a folder that holds the sysroot would make it writable. */
    if (real_sysroot(host) && is_within(real_sysroot(host), from))
        return -EACCES;
    return path_outcome(host, rename(from, to));
}

Result path_mkdir(Host *host, const char *path, mode_t mode)
{
    char resolved[PATH_MAX];
    Result result = resolve(host, path, TO_CHANGE_ENTRY, resolved);
    if (result < 0)
        return result;
    if (!may_create(host))
        return STOPPED;
    result = path_outcome(host, mkdir(resolved, (mode & 0777) | 0700));
    if (result == 0)
        note_creation(host, resolved);
    return result;
}

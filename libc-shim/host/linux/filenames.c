/* Calls that name a file, or ask about one. Each old call is its `at` form, from AT_FDCWD. */
#include "libc-shim/host/files.h"
#include "libc-shim/host/linux/calls.h"
#include "libc-shim/host/paths.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <sys/sysmacros.h>

/* ARM's own values, from arch/arm/include/uapi/asm/fcntl.h and asm-generic. */
enum {
    LINUX_WRITE_ONLY = 01,
    LINUX_CREAT = 0100,
    LINUX_EXCL = 0200,
    LINUX_TRUNC = 01000,
    LINUX_APPEND = 02000,
    LINUX_DIRECTORY = 040000,
    LINUX_TMPFILE = 020000000,
};

#define HERE ((uint32_t)AT_FDCWD)

int linux_open_flags_to_host(uint32_t flags)
{
    return (int)(flags & O_ACCMODE) | (flags & LINUX_CREAT ? O_CREAT : 0) |
           (flags & LINUX_EXCL ? O_EXCL : 0) | (flags & LINUX_TRUNC ? O_TRUNC : 0) |
           (flags & LINUX_APPEND ? O_APPEND : 0) | (flags & LINUX_DIRECTORY ? O_DIRECTORY : 0);
}

/* Fills a buffer of PATH_MAX bytes with a name as paths.h takes it. */
static Result read_path_at(Host *host, uint32_t directory, uint32_t address, char *path)
{
    Result result = host_read_path(host, address, path);
    if (result < 0 || !*path || g_path_is_absolute(path))
        return result;
    const char *start = host->kernel->directory;
    if (directory != HERE) {
        const File *file = file_at(host, directory);
        if (!file)
            return -EBADF;
        start = file->name;
    }
    g_autofree char *whole = start ? g_build_filename(start, path, NULL) : NULL;
    return !whole || g_strlcpy(path, whole, PATH_MAX) < PATH_MAX ? 0 : -ENAMETOOLONG;
}

Result linux_openat(Host *host, const uint32_t *a)
{
    char path[PATH_MAX];
    Result result = read_path_at(host, a[0], a[1], path);
    if (result < 0)
        return result;
    if (a[2] & LINUX_TMPFILE)
        return file_open_temporary(host);
    return file_open(host, path, linux_open_flags_to_host(a[2]), a[3], 0);
}

Result linux_open(Host *host, const uint32_t *a)
{
    return linux_openat(host, (uint32_t[]){HERE, a[0], a[1], a[2]});
}

Result linux_creat(Host *host, const uint32_t *a)
{
    return linux_open(host, (uint32_t[]){a[0], LINUX_WRITE_ONLY | LINUX_CREAT | LINUX_TRUNC, a[1]});
}

Result linux_unlinkat(Host *host, const uint32_t *a)
{
    char path[PATH_MAX];
    Result result = read_path_at(host, a[0], a[1], path);
    if (result < 0)
        return result;
    return a[2] & AT_REMOVEDIR ? path_rmdir(host, path) : path_unlink(host, path);
}

Result linux_unlink(Host *host, const uint32_t *a)
{
    return linux_unlinkat(host, (uint32_t[]){HERE, a[0], 0});
}

Result linux_rmdir(Host *host, const uint32_t *a)
{
    return linux_unlinkat(host, (uint32_t[]){HERE, a[0], AT_REMOVEDIR});
}

Result linux_mkdirat(Host *host, const uint32_t *a)
{
    char path[PATH_MAX];
    Result result = read_path_at(host, a[0], a[1], path);
    return result < 0 ? result : path_mkdir(host, path, a[2]);
}

Result linux_mkdir(Host *host, const uint32_t *a)
{
    return linux_mkdirat(host, (uint32_t[]){HERE, a[0], a[1]});
}

Result linux_renameat(Host *host, const uint32_t *a)
{
    char path[PATH_MAX], new_path[PATH_MAX];
    Result result = read_path_at(host, a[0], a[1], path);
    if (result == 0)
        result = read_path_at(host, a[2], a[3], new_path);
    return result < 0 ? result : path_rename(host, path, new_path);
}

Result linux_rename(Host *host, const uint32_t *a)
{
    return linux_renameat(host, (uint32_t[]){HERE, a[0], HERE, a[1]});
}

static Result status_of_descriptor(Host *host, uint32_t descriptor, struct stat *status)
{
    enum { TERMINAL_MAJOR = 136 };
    Result result = file_stat(host, descriptor, status);
    /* glibc then flushes each line, and a prompt before it reads, so that a fault loses neither. */
    if (result == 0 && file_at(host, descriptor)->kind == FILE_CONSOLE)
        status->st_rdev = makedev(TERMINAL_MAJOR, 0);
    return result;
}

static Result status_at(Host *host, uint32_t directory, uint32_t address, uint32_t flags,
                        struct stat *status)
{
    char path[PATH_MAX];
    Result result = read_path_at(host, directory, address, path);
    if (result < 0)
        return result;
    if (!*path && flags & AT_EMPTY_PATH)
        return status_of_descriptor(host, directory, status);
    result = path_stat(host, path, status);
    /* tmpfile looks for this before it asks for a file with no name. */
    if (result == -EACCES && strcmp(path, "/tmp") == 0) {
        *status = (struct stat){.st_mode = S_IFDIR, .st_nlink = 1};
        return 0;
    }
    return result;
}

Result linux_faccessat(Host *host, const uint32_t *a)
{
    struct stat status;
    Result result = status_at(host, a[0], a[1], 0, &status);
    return result == 0 && ((a[2] & 7) << 6 & ~status.st_mode) ? -EACCES : result;
}

Result linux_access(Host *host, const uint32_t *a)
{
    return linux_faccessat(host, (uint32_t[]){HERE, a[0], a[1]});
}

/* Links are followed before the guest sees them, so nothing is one. realpath asks about every
 * folder above the working directory too. */
Result linux_readlink(Host *host, const uint32_t *a)
{
    struct stat status;
    Result result = status_at(host, HERE, a[0], 0, &status);
    return result == 0 || result == -EACCES ? -EINVAL : result;
}

static const char *current_directory(Host *host)
{
    return host->kernel->directory ? host->kernel->directory : path_working_directory(host);
}

Result linux_getcwd(Host *host, const uint32_t *a)
{
    host->work += COST_PATH;
    const char *path = current_directory(host);
    if (!path)
        return -ENOENT;
    uint32_t size = strlen(path) + 1;
    if (size > a[1])
        return -ERANGE;
    return host_store(host, a[0], path, size) == STOPPED ? STOPPED : (Result)size;
}

Result linux_chdir(Host *host, const uint32_t *a)
{
    char path[PATH_MAX];
    struct stat status;
    Result result = host_read_path(host, a[0], path);
    if (result < 0)
        return result;
    const char *current = current_directory(host);
    g_autofree char *wanted = *path && current ? g_canonicalize_filename(path, current) : NULL;
    result = wanted ? path_stat(host, wanted, &status) : -ENOENT;
    if (result < 0)
        return result;
    if (!S_ISDIR(status.st_mode))
        return -ENOTDIR;
    g_free(host->kernel->directory);
    host->kernel->directory = g_steal_pointer(&wanted);
    return 0;
}

/* Programs with a 32-bit ino_t fail on a larger number. */
static uint32_t inode_of(const struct stat *status)
{
    return (uint32_t)(status->st_ino ^ (uint64_t)status->st_ino >> 32);
}

/* These two are struct stat and struct stat64 of arch/arm/include/uapi/asm/stat.h. */
static Result store_stat(Host *host, Result found, const struct stat *s, uint32_t address)
{
    if (found < 0)
        return found;
    uint32_t words[16] = {s->st_dev,
                          inode_of(s),
                          s->st_mode | s->st_nlink << 16,
                          0,
                          s->st_rdev,
                          s->st_size,
                          s->st_blksize,
                          s->st_blocks,
                          s->st_atime,
                          0,
                          s->st_mtime,
                          0,
                          s->st_ctime};
    return host_store(host, address, words, sizeof words);
}

static Result store_stat64(Host *host, Result found, const struct stat *s, uint32_t address)
{
    if (found < 0)
        return found;
    uint32_t words[26] = {[0] = s->st_dev,
                          [3] = inode_of(s),
                          [4] = s->st_mode,
                          [5] = s->st_nlink,
                          [8] = s->st_rdev,
                          [12] = s->st_size,
                          [13] = (uint64_t)s->st_size >> 32,
                          [14] = s->st_blksize,
                          [16] = s->st_blocks,
                          [18] = s->st_atime,
                          [20] = s->st_mtime,
                          [22] = s->st_ctime,
                          [24] = inode_of(s)};
    return host_store(host, address, words, sizeof words);
}

Result linux_stat(Host *host, const uint32_t *a)
{
    struct stat status;
    return store_stat(host, status_at(host, HERE, a[0], 0, &status), &status, a[1]);
}

Result linux_fstat(Host *host, const uint32_t *a)
{
    struct stat status;
    return store_stat(host, status_of_descriptor(host, a[0], &status), &status, a[1]);
}

Result linux_fstatat64(Host *host, const uint32_t *a)
{
    struct stat status;
    return store_stat64(host, status_at(host, a[0], a[1], a[3], &status), &status, a[2]);
}

Result linux_stat64(Host *host, const uint32_t *a)
{
    return linux_fstatat64(host, (uint32_t[]){HERE, a[0], a[1], 0});
}

Result linux_fstat64(Host *host, const uint32_t *a)
{
    struct stat status;
    return store_stat64(host, status_of_descriptor(host, a[0], &status), &status, a[1]);
}

/* struct statx is the same on every processor. */
Result linux_statx(Host *host, const uint32_t *a)
{
    struct stat s;
    Result found = status_at(host, a[0], a[1], a[2], &s);
    if (found < 0)
        return found;
    struct statx status = {
        .stx_mask = STATX_BASIC_STATS,
        .stx_blksize = s.st_blksize,
        .stx_nlink = s.st_nlink,
        .stx_mode = s.st_mode,
        .stx_ino = inode_of(&s),
        .stx_size = s.st_size,
        .stx_blocks = s.st_blocks,
        .stx_atime.tv_sec = s.st_atime,
        .stx_ctime.tv_sec = s.st_ctime,
        .stx_mtime.tv_sec = s.st_mtime,
        .stx_rdev_major = major(s.st_rdev),
        .stx_dev_major = major(s.st_dev),
        .stx_dev_minor = minor(s.st_dev),
    };
    return host_store(host, a[4], &status, sizeof status);
}

/* Preloaded into the assembler, compiler and linker in a confined build: see ../confine.h. */
#undef _FORTIFY_SOURCE
#undef _FILE_OFFSET_BITS
#undef _TIME_BITS
#include "cli/toolchain/guard.h"

#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

static const char *setting(const char *name)
{
    const char *value = getenv(name);
    if (!value)
        _exit(EXIT_FAILURE);
    return value;
}

static void cap(int resource, rlim_t most)
{
    struct rlimit limit;
    getrlimit(resource, &limit);
    if (limit.rlim_cur > most)
        limit.rlim_cur = most;
    if (setrlimit(resource, &limit) != 0)
        _exit(EXIT_FAILURE);
}

__attribute__((constructor)) static void begin(void)
{
    cap(RLIMIT_CPU, GUARD_CPU_SECONDS);
    cap(RLIMIT_AS, (rlim_t)GUARD_MEMORY_MIB << 20);
    cap(RLIMIT_FSIZE, (rlim_t)GUARD_FILE_MIB << 20);
    cap(RLIMIT_CORE, 0);
    dprintf(STDERR_FILENO, "%s\n", setting(GUARD_TAG));
}

static bool allowed(const char *path)
{
    struct stat status;
    char real[PATH_MAX];
    /* What is not there cannot leak, and a search for a header tries many such names. */
    if (stat(path, &status) != 0 || S_ISDIR(status.st_mode))
        return true;
    if (S_ISREG(status.st_mode) && realpath(path, real) &&
        guard_folders_hold(setting(GUARD_FOLDERS), real))
        return true;
    dprintf(STDERR_FILENO, "%s%s\n", setting(GUARD_TAG), path);
    errno = EACCES;
    return false;
}

/* NOLINTBEGIN(readability-inconsistent-declaration-parameter-name, clang-analyzer-valist*) */

#define NEXT(name) ((__typeof__(name) *)dlsym(RTLD_NEXT, #name))

#define GUARD_OPEN(name)                                                                           \
    int name(const char *path, int flags, ...)                                                     \
    {                                                                                              \
        va_list rest;                                                                              \
        va_start(rest, flags);                                                                     \
        mode_t mode = flags & O_CREAT ? va_arg(rest, mode_t) : 0;                                  \
        va_end(rest);                                                                              \
        return allowed(path) ? NEXT(name)(path, flags, mode) : -1;                                 \
    }

/* What _FORTIFY_SOURCE makes of a call to open. */
#define GUARD_FORTIFIED_OPEN(name)                                                                 \
    int name(const char *path, int flags);                                                         \
    int name(const char *path, int flags)                                                          \
    {                                                                                              \
        return allowed(path) ? NEXT(name)(path, flags) : -1;                                       \
    }

#define GUARD_FOPEN(name)                                                                          \
    FILE *name(const char *path, const char *mode)                                                 \
    {                                                                                              \
        return allowed(path) ? NEXT(name)(path, mode) : NULL;                                      \
    }

GUARD_OPEN(open)
GUARD_OPEN(open64)
GUARD_FORTIFIED_OPEN(__open_2)
GUARD_FORTIFIED_OPEN(__open64_2)
GUARD_FOPEN(fopen)
GUARD_FOPEN(fopen64)

/* NOLINTEND(readability-inconsistent-declaration-parameter-name, clang-analyzer-valist*) */

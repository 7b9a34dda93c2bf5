/* The calls that are answered, and what their handlers share. */
#ifndef LIBC_SHIM_HOST_LINUX_CALLS_H
#define LIBC_SHIM_HOST_LINUX_CALLS_H

#include "libc-shim/host/linux/linux.h"

/* X(name, the numbers that it answers), from Linux's arch/arm/tools/syscall.tbl. */
#define LINUX_CALLS(X)                                                                             \
    /* descriptors.c */                                                                            \
    X(read, 3)                                                                                     \
    X(write, 4)                                                                                    \
    X(close, 6)                                                                                    \
    X(lseek, 19)                                                                                   \
    X(dup, 41)                                                                                     \
    X(ioctl, 54)                                                                                   \
    X(fcntl, 55, 221)                                                                              \
    X(dup2, 63, 358)                                                                               \
    X(ftruncate, 93)                                                                               \
    X(fsync, 118, 148)                                                                             \
    X(llseek, 140)                                                                                 \
    X(readv, 145)                                                                                  \
    X(writev, 146)                                                                                 \
    X(poll, 168)                                                                                   \
    X(pread64, 180)                                                                                \
    X(pwrite64, 181)                                                                               \
    X(ftruncate64, 194)                                                                            \
    X(getdents64, 217)                                                                             \
    /* filenames.c */                                                                              \
    X(open, 5)                                                                                     \
    X(creat, 8)                                                                                    \
    X(unlink, 10)                                                                                  \
    X(chdir, 12)                                                                                   \
    X(access, 33)                                                                                  \
    X(rename, 38)                                                                                  \
    X(mkdir, 39)                                                                                   \
    X(rmdir, 40)                                                                                   \
    X(readlink, 85)                                                                                \
    X(stat, 106, 107)                                                                              \
    X(fstat, 108)                                                                                  \
    X(getcwd, 183)                                                                                 \
    X(stat64, 195, 196)                                                                            \
    X(fstat64, 197)                                                                                \
    X(openat, 322)                                                                                 \
    X(mkdirat, 323)                                                                                \
    X(fstatat64, 327)                                                                              \
    X(unlinkat, 328)                                                                               \
    X(renameat, 329)                                                                               \
    X(faccessat, 334, 439)                                                                         \
    X(statx, 397)                                                                                  \
    /* mappings.c */                                                                               \
    X(brk, 45)                                                                                     \
    X(munmap, 91)                                                                                  \
    X(mprotect, 125)                                                                               \
    X(mremap, 163)                                                                                 \
    X(mmap2, 192)                                                                                  \
    /* process.c */                                                                                \
    X(exit, 1, 248)                                                                                \
    X(time, 13)                                                                                    \
    X(getpid, 20, 65, 224, 256)                                                                    \
    X(getuid, 24, 47, 49, 50, 199, 200, 201, 202)                                                  \
    X(kill, 37, 238)                                                                               \
    X(times, 43)                                                                                   \
    X(umask, 60)                                                                                   \
    X(getppid, 64)                                                                                 \
    X(getrusage, 77)                                                                               \
    X(gettimeofday, 78)                                                                            \
    X(wait, 114, 280)                                                                              \
    X(sysinfo, 116)                                                                                \
    X(uname, 122)                                                                                  \
    X(nanosleep, 162)                                                                              \
    X(sigaction, 174)                                                                              \
    X(sigprocmask, 175)                                                                            \
    X(getrlimit, 191)                                                                              \
    X(futex, 240, 422)                                                                             \
    X(sched_getaffinity, 242)                                                                      \
    X(clock_gettime, 263)                                                                          \
    X(clock_nanosleep, 265)                                                                        \
    X(tgkill, 268)                                                                                 \
    X(getrandom, 384)                                                                              \
    X(clock_gettime64, 403)                                                                        \
    X(clock_getres64, 406)                                                                         \
    X(clock_nanosleep64, 407)                                                                      \
    X(set_tls, 0xf0005)                                                                            \
    /* sync, flock, msync, sched_yield, sigaltstack, madvise, fadvise and cacheflush */            \
    X(nothing_to_do, 36, 143, 144, 158, 186, 220, 270, 0xf0002)                                    \
    /* What glibc tries and does without: set_robust_list, prlimit64 and rseq */                   \
    X(absent, 338, 369, 398)

/* `a` holds the arguments, r0 to r6. */
#define X(name, ...) Result linux_##name(Host *host, const uint32_t *a);
LINUX_CALLS(X)
#undef X

enum { LINUX_SIGNALS = 64 };

typedef struct LinuxAction {
    uint32_t handler, flags, restorer, mask[2];
} LinuxAction;

/* What the kernel would remember. Unlike memory and descriptors, it does not go back in time. */
typedef struct Linux {
    char *directory; /* after chdir; NULL for the working directory */
    LinuxAction actions[LINUX_SIGNALS];
    uint64_t blocked, pending;
    GHashTable *refused; /* the calls that have been named */
} Linux;

static inline int64_t linux_wide_argument(const uint32_t *pair)
{
    return (int64_t)((uint64_t)pair[1] << 32 | pair[0]);
}

#endif

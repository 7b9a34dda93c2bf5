/* glibc's wrappers for the Linux system calls that newlib has no function for. */
#include "libc-shim/guest/shim.h"

#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

/* newlib's headers lack some of these, and only assembly calls those. */
#pragma GCC diagnostic ignored "-Wmissing-prototypes"

enum { PAGE_SIZE = 4096 };

PUBLIC void *mmap(void *address, size_t size, int protection, int flags, int file, off_t offset)
{
    if (offset % PAGE_SIZE == 0)
        return (void *)syscall(SYS_mmap2, address, size, protection, flags, file,
                               (uint32_t)offset / PAGE_SIZE);
    errno = EINVAL;
    return MAP_FAILED;
}

PUBLIC int munmap(void *address, size_t size)
{
    return syscall(SYS_munmap, address, size);
}

PUBLIC int mprotect(void *address, size_t size, int protection)
{
    return syscall(SYS_mprotect, address, size, protection);
}

PUBLIC int getpagesize(void)
{
    return PAGE_SIZE;
}

PUBLIC int brk(void *end)
{
    return sbrk((char *)end - (char *)sbrk(0)) == (void *)-1 ? -1 : 0;
}

PUBLIC char *getcwd(char *buffer, size_t size)
{
    return syscall(SYS_getcwd, buffer, size) < 0 ? NULL : buffer;
}

PUBLIC int fsync(int descriptor)
{
    return syscall(SYS_fsync, descriptor);
}

PUBLIC int ioctl(int descriptor, unsigned request, void *argument)
{
    return syscall(SYS_ioctl, descriptor, request, argument);
}

PUBLIC ssize_t getrandom(void *buffer, size_t size, unsigned flags)
{
    return syscall(SYS_getrandom, buffer, size, flags);
}

PUBLIC uid_t getuid(void)
{
    return syscall(SYS_getuid32);
}
ALIAS(geteuid, getuid);

PUBLIC gid_t getgid(void)
{
    return syscall(SYS_getgid32);
}
ALIAS(getegid, getgid);

PUBLIC pid_t getppid(void)
{
    return syscall(SYS_getppid);
}

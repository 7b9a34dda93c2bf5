/* The system calls that any program with a stream or a heap needs.
 *
 * They have newlib's reentrant names, which saves linking its wrapper for each. */
#include "libc-shim/guest/shim.h"

#include <unistd.h>

PUBLIC _ssize_t _read_r(struct _reent *reent UNUSED, int descriptor, void *buffer, size_t size)
{
    return shim_call(SHIM_READ, descriptor, WORD(buffer), size);
}

PUBLIC _ssize_t _write_r(struct _reent *reent UNUSED, int descriptor, const void *bytes,
                         size_t size)
{
    return shim_call(SHIM_WRITE, descriptor, WORD(bytes), size);
}

PUBLIC _off_t _lseek_r(struct _reent *reent UNUSED, int descriptor, _off_t offset, int whence)
{
    return shim_call(SHIM_SEEK, descriptor, offset, whence);
}

PUBLIC int _close_r(struct _reent *reent UNUSED, int descriptor)
{
    return shim_call(SHIM_CLOSE, descriptor, 0, 0);
}

PUBLIC void *_sbrk_r(struct _reent *reent, ptrdiff_t increment)
{
    uintptr_t old_break = (uint32_t)shim_trap(SHIM_SBRK, increment, 0, 0);
    if (old_break)
        return (void *)old_break;
    __errno_r(reent) = ENOMEM;
    return (void *)-1;
}

PUBLIC void _exit(int status)
{
    for (;;)
        shim_trap(SHIM_EXIT, status, 0, 0);
}

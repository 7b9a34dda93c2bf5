/* The plain system calls, also under the names that bare-metal programs know them by. */
#include "libc-shim/guest/shim.h"

#include <unistd.h>

PUBLIC _READ_WRITE_RETURN_TYPE read(int descriptor, void *buffer, size_t size)
{
    return _read_r(_REENT, descriptor, buffer, size);
}
ALIAS(_read, read);

PUBLIC _READ_WRITE_RETURN_TYPE write(int descriptor, const void *bytes, size_t size)
{
    return _write_r(_REENT, descriptor, bytes, size);
}
ALIAS(_write, write);

PUBLIC off_t lseek(int descriptor, off_t offset, int whence)
{
    return _lseek_r(_REENT, descriptor, offset, whence);
}
ALIAS(_lseek, lseek);

PUBLIC int close(int descriptor)
{
    return _close_r(_REENT, descriptor);
}
ALIAS(_close, close);

PUBLIC void *sbrk(ptrdiff_t increment)
{
    return _sbrk_r(_REENT, increment);
}
ALIAS(_sbrk, sbrk);

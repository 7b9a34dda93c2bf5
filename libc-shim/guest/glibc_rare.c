/* More of glibc's names: those that would bring much of newlib into every program that uses the
 * others. */
#include "libc-shim/guest/stream.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* Only a listing calls these, so no header declares them. */
#pragma GCC diagnostic ignored "-Wmissing-prototypes"

void __chk_fail(void) __attribute__((noreturn));

PUBLIC void __assert_fail(const char *claim, const char *file, int line, const char *function)
{
    __assert_func(file, line, function, claim);
}

PUBLIC char *__fgets_chk(char *buffer, size_t room, int size, FILE *stream)
{
    if (size > 0 && (size_t)size > room)
        __chk_fail();
    return fgets(buffer, size, stream);
}

PUBLIC size_t __fread_chk(void *items, size_t room, size_t size, size_t count, FILE *stream)
{
    if ((uint64_t)size * count > room)
        __chk_fail();
    return fread(items, size, count, stream);
}

PUBLIC ssize_t __read_chk(int descriptor, void *buffer, size_t size, size_t room)
{
    if (size > room)
        __chk_fail();
    return _read_r(_REENT, descriptor, buffer, size);
}

PUBLIC FILE *fopen64(const char *path, const char *mode)
{
    return _fopen_r(_REENT, path, mode);
}

PUBLIC long __isoc23_strtol(const char *text, char **end, int base)
{
    return strtol(text, end, base);
}

PUBLIC unsigned long __isoc23_strtoul(const char *text, char **end, int base)
{
    return strtoul(text, end, base);
}

PUBLIC long long __isoc23_strtoll(const char *text, char **end, int base)
{
    return strtoll(text, end, base);
}

PUBLIC unsigned long long __isoc23_strtoull(const char *text, char **end, int base)
{
    return strtoull(text, end, base);
}

/* For a _start that is written as glibc's own is. */
PUBLIC void __libc_start_main(int (*main)(int, char **, char **), int argc, char **argv)
{
    environ = argv + argc + 1;
    exit(main(argc, argv, environ));
}

PUBLIC char *__strdup(const char *text)
{
    return strdup(text);
}

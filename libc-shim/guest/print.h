/* The printf family asks the host to do the formatting; see host/format.h. */
#ifndef LIBC_SHIM_GUEST_PRINT_H
#define LIBC_SHIM_GUEST_PRINT_H

#include "libc-shim/guest/stream.h"

#include <limits.h>
#include <stdarg.h>

/* On ARM a va_list is the address of the next argument. */
INLINE uint32_t address_of_arguments(va_list arguments)
{
    union {
        va_list list;
        uint32_t address;
    } same = {arguments};
    return same.address;
}

/* The body of a variadic function that returns `call`, which uses `arguments`. */
#define WITH_ARGUMENTS_AFTER(last, call)                                                           \
    va_list arguments;                                                                             \
    va_start(arguments, last);                                                                     \
    int result = (call);                                                                           \
    va_end(arguments);                                                                             \
    return result

/* `target` is a descriptor, or SHIM_STRING with a buffer. `function` is for messages. */
INLINE int print_to(const char *function, int target, char *buffer, size_t size, const char *format,
                    va_list arguments)
{
    ShimFormat request = {WORD(function),   WORD(format), address_of_arguments(arguments),
                          target,           WORD(buffer), size,
                          __errno_r(_REENT)};
    return shim_call(SHIM_PRINT, WORD(&request), 0, 0);
}

int print_to_stream(const char *function, FILE *stream, const char *format, va_list arguments);
int print_to_heap(const char *function, char **text, const char *format, va_list arguments);

#endif

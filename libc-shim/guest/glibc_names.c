/* The names that glibc's headers put into a compiler's listing, for functions that newlib has. */
#include "libc-shim/guest/print.h"

/* Only a listing calls these, so no header declares them. */
#pragma GCC diagnostic ignored "-Wmissing-prototypes"

PUBLIC int *__errno_location(void)
{
    return &errno;
}

PUBLIC int __printf_chk(int level UNUSED, const char *format, ...)
{
    WITH_ARGUMENTS_AFTER(format, print_to_stream("printf", stdout, format, arguments));
}

PUBLIC int __fprintf_chk(FILE *stream, int level UNUSED, const char *format, ...)
{
    WITH_ARGUMENTS_AFTER(format, print_to_stream("fprintf", stream, format, arguments));
}

PUBLIC int __vprintf_chk(int level UNUSED, const char *format, va_list arguments)
{
    return print_to_stream("vprintf", stdout, format, arguments);
}

PUBLIC int __vfprintf_chk(FILE *stream, int level UNUSED, const char *format, va_list arguments)
{
    return print_to_stream("vfprintf", stream, format, arguments);
}

PUBLIC int __asprintf_chk(char **text, int level UNUSED, const char *format, ...)
{
    WITH_ARGUMENTS_AFTER(format, print_to_heap("asprintf", text, format, arguments));
}

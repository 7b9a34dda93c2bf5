#include "libc-shim/guest/print.h"

#include <stdlib.h>

int print_to_heap(const char *function, char **text, const char *format, va_list arguments)
{
    int length = print_to(function, SHIM_STRING, NULL, 0, format, arguments);
    if (length < 0 || !(*text = _malloc_r(_REENT, length + 1)))
        return -1;
    return print_to(function, SHIM_STRING, *text, length + 1, format, arguments);
}

static RARE int print_indirect(const char *function, FILE *stream, const char *format,
                               va_list arguments)
{
    char *text = NULL;
    int length = print_to_heap(function, &text, format, arguments);
    if (length > 0 && stream_write(stream, text, length) < (size_t)length)
        length = -1;
    _free_r(_REENT, text);
    return length;
}

int print_to_stream(const char *function, FILE *stream, const char *format, va_list arguments)
{
    int descriptor = stream_writer(stream);
    if (descriptor >= 0)
        return print_to(function, descriptor, NULL, 0, format, arguments);
    return descriptor == STREAM_INDIRECT ? print_indirect(function, stream, format, arguments) : -1;
}

/* The names with an i are newlib's, for formats without floating point. It uses them itself. */

PUBLIC int printf(const char *format, ...)
{
    FILE *stream = stdout;
    WITH_ARGUMENTS_AFTER(format, stream_ready_to_write(stream)
                                     ? print_to("printf", stream->_file, NULL, 0, format, arguments)
                                     : print_to_stream("printf", stream, format, arguments));
}
ALIAS(iprintf, printf);

PUBLIC int fprintf(FILE *stream, const char *format, ...)
{
    WITH_ARGUMENTS_AFTER(format, print_to_stream("fprintf", stream, format, arguments));
}
ALIAS(fiprintf, fprintf);

PUBLIC int sprintf(char *buffer, const char *format, ...)
{
    WITH_ARGUMENTS_AFTER(format,
                         print_to("sprintf", SHIM_STRING, buffer, INT_MAX, format, arguments));
}
ALIAS(siprintf, sprintf);

PUBLIC int snprintf(char *buffer, size_t size, const char *format, ...)
{
    WITH_ARGUMENTS_AFTER(format,
                         print_to("snprintf", SHIM_STRING, buffer, size, format, arguments));
}
ALIAS(sniprintf, snprintf);

/* The printf family's less common members. */
#include "libc-shim/guest/print.h"

PUBLIC int vprintf(const char *format, va_list arguments)
{
    return print_to_stream("vprintf", stdout, format, arguments);
}

PUBLIC int vfprintf(FILE *stream, const char *format, va_list arguments)
{
    return print_to_stream("vfprintf", stream, format, arguments);
}

PUBLIC int vsprintf(char *buffer, const char *format, va_list arguments)
{
    return print_to("vsprintf", SHIM_STRING, buffer, INT_MAX, format, arguments);
}

PUBLIC int vsnprintf(char *buffer, size_t size, const char *format, va_list arguments)
{
    return print_to("vsnprintf", SHIM_STRING, buffer, size, format, arguments);
}

PUBLIC int vdprintf(int descriptor, const char *format, va_list arguments)
{
    return print_to("dprintf", descriptor < 0 ? INT_MAX : descriptor, NULL, 0, format, arguments);
}

PUBLIC int dprintf(int descriptor, const char *format, ...)
{
    WITH_ARGUMENTS_AFTER(format, vdprintf(descriptor, format, arguments));
}

PUBLIC int vasprintf(char **text, const char *format, va_list arguments)
{
    return print_to_heap("vasprintf", text, format, arguments);
}

PUBLIC int asprintf(char **text, const char *format, ...)
{
    WITH_ARGUMENTS_AFTER(format, print_to_heap("asprintf", text, format, arguments));
}

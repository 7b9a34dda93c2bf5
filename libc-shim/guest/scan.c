/* The scanf family asks the host to do the scanning; see host/format.h. */
#include "libc-shim/guest/print.h"

#include <stdlib.h>

static void begin(ShimScan *scan, const char *function, const char *format, va_list arguments)
{
    scan->call.function = WORD(function);
    scan->call.format = WORD(format);
    scan->call.arguments = address_of_arguments(arguments);
    scan->block_count = 0;
}

INLINE int attempt(ShimScan *scan)
{
    scan->outcome = (ShimScanOutcome){0};
    return shim_trap(SHIM_SCAN, WORD(scan), 0, 0);
}

static RARE int conclude(ShimScan *scan, int result)
{
    while (result == SHIM_SCAN_NEEDS_BLOCK) {
        void *block;
        if (scan->block_count == SHIM_SCAN_BLOCKS ||
            !(block = _malloc_r(_REENT, scan->outcome.count)))
            return EOF;
        scan->blocks[scan->block_count++] = WORD(block);
        result = attempt(scan);
    }
    if (scan->outcome.error)
        __errno_r(_REENT) = scan->outcome.error;
    return result == SHIM_END ? EOF : result;
}

static int scan_text(ShimScan *scan, int kind, const void *text, size_t size)
{
    scan->call.descriptor = kind;
    scan->call.text = WORD(text);
    scan->call.size = size;
    return conclude(scan, attempt(scan));
}

/* The host cannot read such a stream, so it is given more and more of it, and what it leaves is
 * pushed back. */
static RARE int scan_indirect(ShimScan *scan, FILE *stream)
{
    unsigned char *text = NULL;
    size_t size = 0;
    int result = SHIM_SCAN_NEEDS_INPUT;
    for (size_t wanted = 16; result == SHIM_SCAN_NEEDS_INPUT; wanted *= 2) {
        unsigned char *grown = _realloc_r(_REENT, text, wanted);
        if (!grown) {
            scan->outcome = (ShimScanOutcome){0};
            result = EOF;
            break;
        }
        text = grown;
        size += stream_read(stream, text + size, wanted - size);
        result = scan_text(scan, size < wanted ? SHIM_BYTES : SHIM_PARTIAL, text, size);
    }
    stream->_flags &= ~__SEOF;
    while (size > scan->outcome.count)
        _ungetc_r(_REENT, text[--size], stream);
    _free_r(_REENT, text);
    return result;
}

static int scan_stream(const char *function, FILE *stream, const char *format, va_list arguments)
{
    ShimScan scan;
    begin(&scan, function, format, arguments);
    int result, descriptor = scan.call.descriptor = stream_reader(stream);
    if (descriptor >= 0) {
        result = attempt(&scan);
        if (!scan.outcome.error && !scan.outcome.ended && result < SHIM_SCAN_NEEDS_BLOCK)
            return result;
        result = conclude(&scan, result);
    } else if (descriptor == STREAM_INDIRECT) {
        result = scan_indirect(&scan, stream);
    } else {
        return scan_text(&scan, SHIM_BYTES, NULL, 0);
    }
    stream->_flags |= (scan.outcome.ended ? __SEOF : 0) | (scan.outcome.failed ? __SERR : 0);
    return result;
}

static int scan_string(const char *function, const char *text, const char *format,
                       va_list arguments)
{
    ShimScan scan;
    begin(&scan, function, format, arguments);
    return scan_text(&scan, SHIM_STRING, text, 0);
}

/* glibc's headers rename each of these after the C standard in force. */
#define STANDARD_NAMES(name)                                                                       \
    ALIAS(__isoc99_##name, name);                                                                  \
    ALIAS(__isoc23_##name, name)

PUBLIC int scanf(const char *format, ...)
{
    WITH_ARGUMENTS_AFTER(format, scan_stream("scanf", stdin, format, arguments));
}
STANDARD_NAMES(scanf);

PUBLIC int fscanf(FILE *stream, const char *format, ...)
{
    WITH_ARGUMENTS_AFTER(format, scan_stream("fscanf", stream, format, arguments));
}
STANDARD_NAMES(fscanf);

PUBLIC int sscanf(const char *text, const char *format, ...)
{
    WITH_ARGUMENTS_AFTER(format, scan_string("sscanf", text, format, arguments));
}
STANDARD_NAMES(sscanf);
ALIAS(siscanf, sscanf);

PUBLIC int vscanf(const char *format, va_list arguments)
{
    return scan_stream("vscanf", stdin, format, arguments);
}
STANDARD_NAMES(vscanf);

PUBLIC int vfscanf(FILE *stream, const char *format, va_list arguments)
{
    return scan_stream("vfscanf", stream, format, arguments);
}
STANDARD_NAMES(vfscanf);

PUBLIC int vsscanf(const char *text, const char *format, va_list arguments)
{
    return scan_string("vsscanf", text, format, arguments);
}
STANDARD_NAMES(vsscanf);

/* Unformatted output. */
#include "libc-shim/guest/stream.h"

INLINE int put_direct(int character, FILE *stream)
{
    int32_t result = shim_trap(SHIM_PUT_CHAR, stream->_file, character, 0);
    return __builtin_expect(result < 0, 0) ? stream_fail(stream, result) : result;
}

static RARE int put_unready(int character, FILE *stream)
{
    unsigned char byte = character;
    if (stream_prepare_write(stream) >= 0)
        return put_direct(character, stream);
    return stream_write(stream, &byte, 1) ? byte : EOF;
}

INLINE int put_char(int character, FILE *stream)
{
    return stream_ready_to_write(stream) ? put_direct(character, stream)
                                         : put_unready(character, stream);
}

PUBLIC int fputc(int character, FILE *stream)
{
    return put_char(character, stream);
}
ALIAS(putc, fputc);
ALIAS(putc_unlocked, fputc);
ALIAS(fputc_unlocked, fputc);
ALIAS(_IO_putc, fputc);

PUBLIC int(putchar)(int character)
{
    return put_char(character, stdout);
}
ALIAS(putchar_unlocked, putchar);

/* What the macros of stdio.h call when a buffer is full, as it always is. */
PUBLIC int __swbuf_r(struct _reent *reent UNUSED, int character, FILE *stream)
{
    stream->_w = 0;
    return put_char(character, stream);
}

static int put_string(const char *text, FILE *stream, bool newline)
{
    int descriptor = stream_writer(stream);
    if (descriptor >= 0) {
        int32_t result = shim_trap(SHIM_PUT_STRING, descriptor, WORD(text), newline);
        return result < 0 ? stream_fail(stream, result) : result;
    }
    size_t length = 0;
    while (text[length])
        length++;
    size_t done = stream_write(stream, text, length) + stream_write(stream, "\n", newline);
    return descriptor == STREAM_INDIRECT && done == length + newline ? (int)done : EOF;
}

PUBLIC int puts(const char *text)
{
    return put_string(text, stdout, true);
}

PUBLIC int fputs(const char *text, FILE *stream)
{
    return put_string(text, stream, false) < 0 ? EOF : 1;
}
ALIAS(fputs_unlocked, fputs);

PUBLIC size_t fwrite(const void *items, size_t size, size_t count, FILE *stream)
{
    size_t done = stream_write(stream, items, size * count);
    return !done ? 0 : done == size * count ? count : done / size;
}
ALIAS(fwrite_unlocked, fwrite);

/* Unformatted input. */
#include "libc-shim/guest/stream.h"

#include <limits.h>

INLINE int get_direct(FILE *stream)
{
    int32_t result = shim_trap(SHIM_GET_CHAR, stream->_file, 0, 0);
    if (__builtin_expect((uint32_t)result <= UCHAR_MAX, 1))
        return result;
    if (result != SHIM_END)
        return stream_fail(stream, result);
    stream->_flags |= __SEOF;
    return EOF;
}

static RARE int get_unready(FILE *stream)
{
    unsigned char byte;
    if (stream_prepare_read(stream) >= 0)
        return get_direct(stream);
    return stream_read(stream, &byte, 1) ? byte : EOF;
}

INLINE int get_char(FILE *stream)
{
    return stream_ready_to_read(stream) ? get_direct(stream) : get_unready(stream);
}

PUBLIC int fgetc(FILE *stream)
{
    return get_char(stream);
}
ALIAS(getc, fgetc);
ALIAS(getc_unlocked, fgetc);
ALIAS(fgetc_unlocked, fgetc);
ALIAS(_IO_getc, fgetc);

PUBLIC int(getchar)(void)
{
    return get_char(stdin);
}
ALIAS(getchar_unlocked, getchar);

/* What the macros of stdio.h call when a buffer is empty. */
PUBLIC int __srget_r(struct _reent *reent UNUSED, FILE *stream)
{
    stream->_r = 0;
    return get_char(stream);
}

PUBLIC size_t fread(void *items, size_t size, size_t count, FILE *stream)
{
    size_t done = stream_read(stream, items, size * count);
    return !done ? 0 : done == size * count ? count : done / size;
}
ALIAS(fread_unlocked, fread);

static int read_line_indirect(FILE *stream, const ShimLine *line)
{
    unsigned char *buffer = (unsigned char *)line->buffer;
    size_t count = 0;
    bool whole = false;
    while (!whole && count + 1 < line->size && stream_read(stream, buffer + count, 1))
        whole = buffer[count++] == line->delimiter;
    if (count)
        buffer[count - (whole && line->drop_delimiter)] = '\0';
    return count;
}

int stream_read_line(FILE *stream, ShimLine *line)
{
    line->descriptor = stream_reader(stream);
    if (line->descriptor < 0)
        return read_line_indirect(stream, line);
    int32_t result = shim_trap(SHIM_GET_LINE, WORD(line), 0, 0);
    if (line->ended)
        stream->_flags |= __SEOF;
    return result < 0 ? stream_fail(stream, result) : result;
}

PUBLIC char *fgets(char *buffer, int size, FILE *stream)
{
    if (size == 1)
        *buffer = '\0';
    if (size <= 1)
        return size == 1 ? buffer : NULL;
    ShimLine line = {WORD("fgets"), .buffer = WORD(buffer), .size = size, .delimiter = '\n'};
    return stream_read_line(stream, &line) > 0 ? buffer : NULL;
}
ALIAS(fgets_unlocked, fgets);

PUBLIC char *gets(char *buffer)
{
    ShimLine line = {WORD("gets"), .buffer = WORD(buffer), .size = INT_MAX, .delimiter = '\n',
                     .drop_delimiter = true};
    return stream_read_line(stdin, &line) > 0 ? buffer : NULL;
}

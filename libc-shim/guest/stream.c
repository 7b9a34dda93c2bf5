#include "libc-shim/guest/stream.h"

#include <limits.h>
#include <stdlib.h>

void __sinit(struct _reent *reent);

/* Turns the stream to __SRD or __SWR, if it is open for that. */
static bool turn(FILE *stream, int direction)
{
    if (!stream->_flags)
        __sinit(_REENT);
    if (!(stream->_flags & (direction | __SRW))) {
        stream_fail(stream, -EBADF);
        return false;
    }
    stream->_flags = (stream->_flags & ~(__SRD | __SWR | __SOFF)) | direction;
    return true;
}

/* What ungetc has pushed back goes to the host, ahead of the input that it holds. */
static int hand_over(FILE *stream)
{
    if (stream->_file < 0)
        return STREAM_INDIRECT;
    if (stream->_ub._base && stream->_ur > 0)
        shim_trap(SHIM_UNGET, stream->_file, WORD(stream->_up), stream->_ur);
    if (stream->_r > 0) {
        shim_trap(SHIM_UNGET, stream->_file, WORD(stream->_p), stream->_r);
        stream->_p += stream->_r;
    }
    stream->_r = stream->_ur = 0;
    return stream->_file;
}

int stream_prepare_write(FILE *stream)
{
    if (!turn(stream, __SWR))
        return STREAM_CLOSED;
    stream->_flags &= ~__SEOF;
    return hand_over(stream);
}

int stream_prepare_read(FILE *stream)
{
    return turn(stream, __SRD) && !(stream->_flags & __SEOF) ? hand_over(stream) : STREAM_CLOSED;
}

size_t stream_write(FILE *stream, const void *bytes, size_t size)
{
    int descriptor = stream_writer(stream);
    size_t done = 0;
    while (done < size && descriptor != STREAM_CLOSED) {
        const char *rest = (const char *)bytes + done;
        int piece = size - done < INT_MAX ? size - done : INT_MAX;
        int count = descriptor >= 0 ? shim_call(SHIM_WRITE, descriptor, WORD(rest), piece)
                                    : stream->_write(_REENT, stream->_cookie, rest, piece);
        if (count <= 0) {
            stream->_flags |= __SERR;
            break;
        }
        done += count;
    }
    return done;
}

static int read_indirect(FILE *stream, char *buffer, int size)
{
    if (stream->_r <= 0 && stream->_ub._base && stream->_ur > 0) {
        stream->_p = stream->_up;
        stream->_r = stream->_ur;
        stream->_ur = 0;
        if (stream->_ub._base != stream->_ubuf)
            _free_r(_REENT, stream->_ub._base);
        stream->_ub._base = NULL;
    }
    if (stream->_r <= 0)
        return stream->_read(_REENT, stream->_cookie, buffer, size);
    stream->_r--;
    *buffer = *stream->_p++;
    return 1;
}

size_t stream_read(FILE *stream, void *buffer, size_t size)
{
    int descriptor = stream_reader(stream);
    size_t done = 0;
    while (done < size && descriptor != STREAM_CLOSED) {
        char *rest = (char *)buffer + done;
        int piece = size - done < INT_MAX ? size - done : INT_MAX;
        int count = descriptor >= 0 ? shim_call(SHIM_GET_BLOCK, descriptor, WORD(rest), piece)
                                    : read_indirect(stream, rest, piece);
        if (count <= 0) {
            stream->_flags |= count ? __SERR : __SEOF;
            break;
        }
        done += count;
    }
    return done;
}

/* newlib calls this before it first uses a stream itself, as its wide-character functions do. */
void __smakebuf_r(struct _reent *reent, FILE *stream);

PUBLIC void __smakebuf_r(struct _reent *reent UNUSED, FILE *stream)
{
    stream->_flags = (stream->_flags & ~__SLBF) | __SNBF;
    stream->_bf._base = stream->_nbuf;
    stream->_bf._size = 1;
    if (stream->_r <= 0 && !stream->_ub._base)
        stream->_p = stream->_nbuf;
}

PUBLIC int setvbuf(FILE *stream UNUSED, char *buffer UNUSED, int mode, size_t size UNUSED)
{
    return mode == _IOFBF || mode == _IOLBF || mode == _IONBF ? 0 : EOF;
}

/* newlib's FILEs, with no buffers.
 *
 * A stream on a descriptor is "direct": the glue goes straight to the host, which buffers both
 * ways. So a fault loses nothing, and every way of reading or writing keeps its order. Other
 * streams, such as fmemopen's, are reached through their own functions. */
#ifndef LIBC_SHIM_GUEST_STREAM_H
#define LIBC_SHIM_GUEST_STREAM_H

#include "libc-shim/guest/shim.h"

#include <stdio.h>

enum { STREAM_INDIRECT = -1, STREAM_CLOSED = -2 };

/* These two return a direct stream's descriptor, STREAM_INDIRECT, or STREAM_CLOSED if there is
 * nothing to be done: the stream is not open that way, or its input has ended. */
int stream_prepare_write(FILE *stream);
int stream_prepare_read(FILE *stream);

/* Whether a direct stream needs no preparing. __SOFF says that newlib knows the position, which
 * going straight to the host would make false. */

INLINE bool stream_ready_to_write(const FILE *stream)
{
    return stream->_flags & __SWR && !(stream->_flags & __SOFF) && stream->_file >= 0;
}

INLINE bool stream_ready_to_read(const FILE *stream)
{
    return (stream->_flags & (__SRD | __SOFF | __SEOF)) == __SRD && stream->_r <= 0 &&
           stream->_file >= 0;
}

INLINE int stream_writer(FILE *stream)
{
    return stream_ready_to_write(stream) ? stream->_file : stream_prepare_write(stream);
}

INLINE int stream_reader(FILE *stream)
{
    return stream_ready_to_read(stream) ? stream->_file : stream_prepare_read(stream);
}

/* Records the failure that the host returned, and returns EOF. */
INLINE int stream_fail(FILE *stream, int32_t result)
{
    __errno_r(_REENT) = -result;
    stream->_flags |= __SERR;
    return EOF;
}

/* Both return how many bytes they moved. */
size_t stream_write(FILE *stream, const void *bytes, size_t size);
size_t stream_read(FILE *stream, void *buffer, size_t size);

/* Reads as fgets does, and returns how many bytes it used: 0 at the end, and EOF on failure. */
int stream_read_line(FILE *stream, ShimLine *line);

#endif

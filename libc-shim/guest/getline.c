/* Lines of any length. */
#include "libc-shim/guest/stream.h"

#include <stdlib.h>

static bool make_room(char **text, size_t *capacity, size_t length)
{
    enum { FIRST_CAPACITY = 120 };
    if (*text && length + 1 < *capacity)
        return true;
    size_t wanted = length < FIRST_CAPACITY / 2 ? FIRST_CAPACITY : 2 * (length + 1);
    char *grown = realloc(*text, wanted);
    if (grown) {
        *text = grown;
        *capacity = wanted;
    }
    return grown;
}

PUBLIC ssize_t __getdelim(char **text, size_t *capacity, int delimiter, FILE *stream)
{
    if (!text || !capacity) {
        errno = EINVAL;
        return -1;
    }
    size_t length = 0;
    while (make_room(text, capacity, length)) {
        ShimLine line = {WORD("getline"), .buffer = WORD(*text + length),
                         .size = *capacity - length, .delimiter = delimiter};
        int count = stream_read_line(stream, &line);
        length += count > 0 ? count : 0;
        if (count <= 0 || (unsigned char)(*text)[length - 1] == line.delimiter)
            return length ? (ssize_t)length : -1;
    }
    return -1;
}
ALIAS(getdelim, __getdelim);

PUBLIC ssize_t __getline(char **text, size_t *capacity, FILE *stream)
{
    return __getdelim(text, capacity, '\n', stream);
}
ALIAS(getline, __getline);

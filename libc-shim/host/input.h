/* All that the guest reads passes through here.
 *
 * Input is buffered on the host, in one place for each file. So scanf, fgets and a raw read agree
 * on what comes next, and the guest runs the same instructions however a pipe delivers its bytes.
 */
#ifndef LIBC_SHIM_HOST_INPUT_H
#define LIBC_SHIM_HOST_INPUT_H

#include "libc-shim/host/files.h"

#include <stdio.h>

/* Looks ahead in a file without using anything up, until reader_commit. */
typedef struct Reader {
    Host *host;
    File *file;
    size_t count;   /* of bytes passed so far */
    bool ended;     /* it looked past the last byte */
    Result failure; /* 0, or why it ended early */
    /* Adds to file->ahead. Returns how many bytes, or 0 at the end. */
    Result (*fetch)(struct Reader *reader, size_t wanted);
} Reader;

Reader reader_start(Host *host, uint32_t descriptor);

/* Fetches more, and returns false if there is none. */
bool reader_fetch(Reader *reader, size_t wanted);

static inline size_t input_unused(const File *file)
{
    return file->ahead->len - file->used;
}

/* Where the reader started. Fetching moves it. */
static inline const char *reader_text(const Reader *reader)
{
    return reader->file->ahead->str + reader->file->used;
}

/* The next byte, or EOF. */
static inline int reader_peek(Reader *reader)
{
    if (reader->ended || (reader->count == input_unused(reader->file) && !reader_fetch(reader, 0)))
        return EOF;
    return (unsigned char)reader_text(reader)[reader->count];
}

/* Passes bytes up to and including a delimiter, but no more than `limit`. True if it was found. */
bool reader_pass_line(Reader *reader, int delimiter, size_t limit);

void reader_commit(Reader *reader);

/* Stores the first bytes that a reader has passed, and a zero. False if the machine has stopped. */
bool input_store_line(const Reader *reader, const char *function, uint32_t address, size_t length);

/* As read(2), into the guest's memory. A stream fetches ahead, and waits for all it asks for. */
Result input_read(Host *host, uint32_t descriptor, uint32_t address, uint32_t size);
Result input_read_stream(Host *host, uint32_t descriptor, uint32_t address, uint32_t size);

/* One byte, or INPUT_END. */
enum { INPUT_END = 0x100 };
Result input_read_byte(Host *host, uint32_t descriptor);

/* Makes these the next bytes to be read. */
Result input_push_back(Host *host, uint32_t descriptor, uint32_t address, uint32_t size);

/* Both forget what was fetched ahead. Giving it back also moves the file's position. */
void input_discard(File *file);
void input_give_back(File *file);

#endif

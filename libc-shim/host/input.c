#include "libc-shim/host/input.h"

#include "libc-shim/host/clock.h"
#include "libc-shim/host/output.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

enum {
    FETCH_SIZE = 16 << 10,
    PIECE_SIZE = 64 << 10, /* of a long read, and the most that is kept for a file between calls */
};

static ssize_t read_source(Host *host, File *file, char *buffer, size_t size)
{
    const Console *console = &host->config.console;
    switch (file->kind) {
    case FILE_DISK:
        host->work += COST_SYSTEM_CALL + size / BYTES_PER_COST;
        file->offset_known = false;
        return read(file->descriptor, buffer, size);
    case FILE_CONSOLE:
        if (host->m->memory.lent.count && !console_has_input(console))
            host_prepare_to_wait(host);
        return console->read(console->context, buffer, size);
    case FILE_ZEROS:
        memset(buffer, 0, size);
        return (ssize_t)size;
    case FILE_RANDOM:
        random_fill(host, buffer, size);
        return (ssize_t)size;
    default:
        return 0;
    }
}

static Result fetch_from_file(Reader *reader, size_t wanted)
{
    Host *host = reader->host;
    File *file = reader->file;
    /* A prompt shows before its answer is read. */
    if (!output_settle_files(host) || (file->kind == FILE_CONSOLE && !output_settle_console(host)))
        return STOPPED;
    size_t size = wanted ? wanted : FETCH_SIZE, kept = input_unused(file);
    g_string_erase(file->ahead, 0, (gssize)file->used);
    file->used = 0;
    g_string_set_size(file->ahead, kept + size);
    ssize_t count = read_source(host, file, file->ahead->str + kept, size);
    file->plentiful = count == (ssize_t)size;
    Result result = count < 0 ? -errno : count;
    g_string_truncate(file->ahead, kept + MAX(count, 0));
    if (result != -EINTR)
        return result;
    machine_stop(host->m, (Stop){.reason = STOP_INTERRUPTED});
    return STOPPED;
}

Reader reader_start(Host *host, uint32_t descriptor)
{
    File *file = file_at(host, descriptor);
    if (!file || !file->readable)
        return (Reader){.host = host, .file = host->console[0], .ended = true, .failure = -EBADF};
    return (Reader){.host = host, .file = file, .fetch = fetch_from_file};
}

bool reader_fetch(Reader *reader, size_t wanted)
{
    if (reader->ended)
        return false;
    Result count = reader->count < HOST_TEXT_LIMIT ? reader->fetch(reader, wanted)
                                                   : host_text_limit(reader->host);
    reader->ended = count <= 0;
    reader->failure = MIN(count, 0);
    return count > 0;
}

bool reader_pass_line(Reader *reader, int delimiter, size_t limit)
{
    while (reader->count < limit && reader_peek(reader) != EOF) {
        size_t end = MIN(input_unused(reader->file), limit);
        const char *text = reader_text(reader);
        const char *found = memchr(text + reader->count, delimiter, end - reader->count);
        reader->count = found ? (size_t)(found - text) + 1 : end;
        if (found)
            return true;
    }
    return false;
}

void reader_commit(Reader *reader)
{
    reader->host->work += reader->count / BYTES_PER_COST;
    reader->file->used += reader->count;
    reader->count = 0;
    File *file = reader->file;
    if (file->used > 2 * PIECE_SIZE) {
        GString *rest = g_string_new_len(reader_text(reader), (gssize)input_unused(file));
        g_string_free(file->ahead, TRUE);
        file->ahead = rest;
        file->used = 0;
    }
}

static bool check_room(Host *host, const char *function, uint32_t address, uint32_t size)
{
    Label label;
    return !host_serves_hand(host) || !host_overruns_label(host, address, size, &label) ||
           host_report_overrun(host, function, address, size, &label);
}

static bool store(Host *host, const char *function, uint32_t address, const char *bytes,
                  uint32_t size)
{
    return host_store(host, address, bytes, size) != STOPPED ||
           host_explain(host, "check the buffer's address and its size",
                        "%s stores %u bytes of input at 0x%08x", function, size,
                        address) != STOPPED;
}

bool input_store_line(const Reader *reader, const char *function, uint32_t address, size_t length)
{
    Host *host = reader->host;
    GString *line = g_string_truncate(host->text, 0);
    g_string_append_len(line, reader_text(reader), (gssize)length);
    return check_room(host, function, address, length + 1) &&
           store(host, function, address, line->str, length + 1);
}

static Result read_piece(Host *host, uint32_t descriptor, uint32_t address, uint32_t size,
                         bool stream)
{
    Reader reader = reader_start(host, descriptor);
    if (reader.failure)
        return reader.failure;
    File *file = reader.file;
    bool console = file->kind == FILE_CONSOLE;
    if (stream && file->end_due && !input_unused(file)) {
        file->end_due = false;
        return 0;
    }
    while ((reader.count = MIN(input_unused(file), size)) < size) {
        if (console && !stream && reader.count && !file->plentiful)
            break;
        size_t missing = size - reader.count;
        bool ahead = console || (stream && missing < FETCH_SIZE);
        if (!reader_fetch(&reader, ahead ? 0 : missing))
            break;
    }
    uint32_t count = reader.count;
    if (reader.failure == STOPPED || !count)
        return reader.failure;
    /* A file's record may rightly fill several labels. */
    if ((console && !check_room(host, "this read", address, count)) ||
        !store(host, "this read", address, reader_text(&reader), count))
        return STOPPED;
    file->end_due = console && stream && reader.ended && !reader.failure;
    reader_commit(&reader);
    return count;
}

static Result read_block(Host *host, uint32_t descriptor, uint32_t address, uint32_t size,
                         bool stream)
{
    uint32_t done = 0;
    Result count;
    do {
        count = read_piece(host, descriptor, address + done, MIN(size - done, PIECE_SIZE), stream);
        done += MAX(count, 0);
    } while (count == PIECE_SIZE && done < size);
    if (count == STOPPED && host->m->stop.reason == STOP_INTERRUPTED && done)
        host->m->stop = (Stop){.reason = STOP_NONE}; /* running again would lose what was read */
    else if (count == STOPPED || !done)
        return count;
    return done;
}

Result input_read(Host *host, uint32_t descriptor, uint32_t address, uint32_t size)
{
    return read_block(host, descriptor, address, size, false);
}

Result input_read_stream(Host *host, uint32_t descriptor, uint32_t address, uint32_t size)
{
    return read_block(host, descriptor, address, size, true);
}

Result input_read_byte(Host *host, uint32_t descriptor)
{
    Reader reader = reader_start(host, descriptor);
    int byte = reader_peek(&reader);
    if (byte == EOF)
        return reader.failure ? reader.failure : INPUT_END;
    reader.file->used++;
    return byte;
}

Result input_push_back(Host *host, uint32_t descriptor, uint32_t address, uint32_t size)
{
    File *file = file_at(host, descriptor);
    if (!file || !file->readable)
        return -EBADF;
    if (input_unused(file) + size > 4 * PIECE_SIZE)
        return host_stop(host, STOP_HOST_LIMIT, "look for a loop that never stops calling ungetc",
                         "at most %d KiB can be pushed back onto a stream", 4 * PIECE_SIZE >> 10);
    if (!guest_check(host->m, address, size, ACCESS_READ))
        return STOPPED;
    if (size > file->used) {
        size_t unused = input_unused(file);
        g_string_set_size(file->ahead, size + unused);
        memmove(file->ahead->str + size, file->ahead->str + file->used, unused);
        file->used = size;
    }
    file->used -= size;
    host->work += size;
    mem_peek(&host->m->memory, address, file->ahead->str + file->used, size);
    return 0;
}

void input_discard(File *file)
{
    g_string_truncate(file->ahead, 0);
    file->used = 0;
    file->offset_known = false; /* a seek comes with this */
}

void input_give_back(File *file)
{
    if (file->kind == FILE_DISK)
        lseek(file->descriptor, -(off_t)input_unused(file), SEEK_CUR);
    input_discard(file);
}

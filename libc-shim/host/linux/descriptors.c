/* Calls on files that are already open. */
#include "libc-shim/host/clock.h"
#include "libc-shim/host/input.h"
#include "libc-shim/host/linux/calls.h"
#include "libc-shim/host/output.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <unistd.h>

enum { MOST_PIECES = 1024 };

typedef struct Piece {
    uint32_t address, size;
} Piece;

/* A terminal's three descriptors each go both ways, so assembly that mixes up 0 and 1 works. */
static uint32_t console_stream(const Host *host, uint32_t descriptor, bool reading)
{
    const File *file = descriptor <= STDERR_FILENO ? file_at(host, descriptor) : NULL;
    bool wrong_way = file && file->kind == FILE_CONSOLE && file->readable != reading;
    if (!wrong_way || !host_serves_hand(host))
        return descriptor;
    return reading ? STDIN_FILENO : STDOUT_FILENO;
}

Result linux_read(Host *host, const uint32_t *a)
{
    return input_read(host, console_stream(host, a[0], true), a[1], a[2]);
}

Result linux_write(Host *host, const uint32_t *a)
{
    return output_write(host, console_stream(host, a[0], false), a[1], a[2]);
}

Result linux_close(Host *host, const uint32_t *a)
{
    return file_close(host, a[0]);
}

Result linux_lseek(Host *host, const uint32_t *a)
{
    Result position = file_seek(host, a[0], (int32_t)a[1], (int)a[2]);
    return position > INT32_MAX ? -EOVERFLOW : position;
}

Result linux_llseek(Host *host, const uint32_t *a)
{
    if (!guest_check(host->m, a[3], sizeof(int64_t), ACCESS_WRITE))
        return STOPPED;
    Result position =
        file_seek(host, a[0], linux_wide_argument((uint32_t[]){a[2], a[1]}), (int)a[4]);
    return position < 0 ? position : host_store(host, a[3], &position, sizeof position);
}

Result linux_dup(Host *host, const uint32_t *a)
{
    return file_duplicate(host, a[0], 0);
}

Result linux_dup2(Host *host, const uint32_t *a)
{
    return file_duplicate_to(host, a[0], a[1]);
}

Result linux_ioctl(Host *host, const uint32_t *a)
{
    enum { GET_MODES = 0x5401, SET_MODES = 0x5402, SET_MODES_FLUSHING = 0x5404, GET_SIZE = 0x5413 };
    /* A terminal as it is at login: lines, echo and signals, at 38400 baud. */
    static const uint32_t modes[9] = {0x500, 0x5, 0xbf, 0x8a3b, 0x7f1c0300, 0x01000415};
    static const uint16_t size[4] = {24, 80};
    const File *file = file_at(host, a[0]);
    if (!file)
        return -EBADF;
    if (file->kind != FILE_CONSOLE || !host->config.console.interactive)
        return -ENOTTY;
    if (a[1] == GET_MODES)
        return host_store(host, a[2], modes, sizeof modes);
    if (a[1] == GET_SIZE)
        return host_store(host, a[2], size, sizeof size);
    /* The real terminal is left alone, so that no program can leave it unusable. */
    return a[1] >= SET_MODES && a[1] <= SET_MODES_FLUSHING ? 0 : -ENOTTY;
}

Result linux_fcntl(Host *host, const uint32_t *a)
{
    enum { DUPLICATE, GET_FD, SET_FD, GET_STATUS, SET_STATUS, DUPLICATE_CLOSING = 1030 };
    enum { APPEND = 02000 };
    const File *file = file_at(host, a[0]);
    if (!file)
        return -EBADF;
    switch (a[1]) {
    case DUPLICATE:
    case DUPLICATE_CLOSING:
        return file_duplicate(host, a[0], a[2]);
    case GET_FD:
    case SET_FD:
        return 0;
    case GET_STATUS:
        return (file->writable ? (file->readable ? O_RDWR : O_WRONLY) : O_RDONLY) |
               (file->kind == FILE_DISK && fcntl(file->descriptor, F_GETFL) & O_APPEND ? APPEND
                                                                                       : 0);
    case SET_STATUS:
        if (!output_settle_files(host))
            return STOPPED;
        if (file->kind == FILE_DISK)
            fcntl(file->descriptor, F_SETFL, a[2] & APPEND ? O_APPEND : 0);
        return 0;
    default:
        return -EINVAL;
    }
}

Result linux_ftruncate(Host *host, const uint32_t *a)
{
    return file_truncate(host, a[0], (int32_t)a[1]);
}

Result linux_ftruncate64(Host *host, const uint32_t *a)
{
    return file_truncate(host, a[0], linux_wide_argument(a + 2));
}

Result linux_fsync(Host *host, const uint32_t *a)
{
    if (!file_at(host, a[0]))
        return -EBADF;
    return output_settle_files(host) ? 0 : STOPPED;
}

/* Checks every piece before any is used, so that a call which stops has done nothing. */
static Result read_pieces(Host *host, const uint32_t *a, Piece *pieces, Access access)
{
    if (a[2] > MOST_PIECES)
        return -EINVAL;
    if (!guest_read(host->m, a[1], pieces, a[2] * sizeof *pieces))
        return STOPPED;
    uint64_t total = 0;
    for (uint32_t i = 0; i < a[2]; i++) {
        total += pieces[i].size;
        if (total > HOST_TEXT_LIMIT)
            return host_text_limit(host);
        if (!guest_check(host->m, pieces[i].address, pieces[i].size, access))
            return STOPPED;
    }
    host->work += a[2] * COST_TRAP + total / BYTES_PER_COST;
    return (Result)total;
}

Result linux_readv(Host *host, const uint32_t *a)
{
    Piece pieces[MOST_PIECES];
    Result checked = read_pieces(host, a, pieces, ACCESS_WRITE), total = 0;
    for (uint32_t i = 0; checked > 0 && i < a[2]; i++) {
        Result count = input_read(host, a[0], pieces[i].address, pieces[i].size);
        if (count < 0)
            return total ? total : count;
        total += count;
        const File *file = file_at(host, a[0]);
        if (count < pieces[i].size || (total && file->kind == FILE_CONSOLE && !input_unused(file)))
            break;
    }
    return checked < 0 ? checked : total;
}

Result linux_writev(Host *host, const uint32_t *a)
{
    Piece pieces[MOST_PIECES];
    Result total = read_pieces(host, a, pieces, ACCESS_READ);
    if (total < 0)
        return total;
    char *next = g_string_set_size(host->text, total)->str;
    for (uint32_t i = 0; i < a[2]; i++)
        next += mem_peek(&host->m->memory, pieces[i].address, next, pieces[i].size);
    return output_write_bytes(host, a[0], host->text->str, total);
}

static Result at_offset(Host *host, const uint32_t *a, Result (*transfer)(Host *, const uint32_t *))
{
    Result here = file_seek(host, a[0], 0, SEEK_CUR);
    Result moved = here < 0 ? here : file_seek(host, a[0], linux_wide_argument(a + 4), SEEK_SET);
    if (moved < 0)
        return moved;
    Result count = transfer(host, a);
    return file_seek(host, a[0], here, SEEK_SET) == STOPPED ? STOPPED : count;
}

Result linux_pread64(Host *host, const uint32_t *a)
{
    return at_offset(host, a, linux_read);
}

Result linux_pwrite64(Host *host, const uint32_t *a)
{
    return at_offset(host, a, linux_write);
}

/* Every open file is ready: a read then waits, so a run does not depend on when input comes. */
Result linux_poll(Host *host, const uint32_t *a)
{
    struct pollfd files[FILE_LIMIT];
    if (a[1] > FILE_LIMIT)
        return -EINVAL;
    if (!guest_read(host->m, a[0], files, a[1] * sizeof *files))
        return STOPPED;
    Result ready = 0;
    for (struct pollfd *file = files; file < files + a[1]; file++) {
        int state = file_at(host, file->fd) ? file->events & (POLLIN | POLLOUT) : POLLNVAL;
        file->revents = (short)(file->fd < 0 ? 0 : state);
        ready += file->revents != 0;
    }
    if (!ready && (int32_t)a[2] > 0 &&
        clock_sleep(host, a[2] / 1000, a[2] % 1000 * 1000000) == STOPPED)
        return STOPPED;
    return host_store(host, a[0], files, a[1] * sizeof *files) == STOPPED ? STOPPED : ready;
}

static int compare_entries(const void *first, const void *second)
{
    return strcmp((*(struct dirent64 *const *)first)->d_name,
                  (*(struct dirent64 *const *)second)->d_name);
}

/* In order of name, which is the same on every disk, and with numbers that fit in 32 bits. */
static Result fetch_entries(Host *host, File *file)
{
    g_autoptr(GPtrArray) entries = g_ptr_array_new_with_free_func(g_free);
    _Alignas(struct dirent64) char buffer[4096];
    ssize_t size;
    while ((size = getdents64(file->descriptor, buffer, sizeof buffer)) > 0) {
        for (const char *at = buffer; at < buffer + size;) {
            const struct dirent64 *entry = (const struct dirent64 *)at;
            g_ptr_array_add(entries, g_memdup2(entry, entry->d_reclen));
            at += entry->d_reclen;
        }
    }
    if (size < 0)
        return -errno;
    g_ptr_array_sort(entries, compare_entries);
    input_discard(file);
    for (unsigned i = 0; i < entries->len; i++) {
        struct dirent64 *entry = entries->pdata[i];
        entry->d_ino = entry->d_off = i + 1;
        char *end = strchr(entry->d_name, '\0');
        memset(end, 0, (char *)entry + entry->d_reclen - end);
        g_string_append_len(file->ahead, (const char *)entry, entry->d_reclen);
    }
    host->work += COST_SYSTEM_CALL * (entries->len + 1);
    return 0;
}

Result linux_getdents64(Host *host, const uint32_t *a)
{
    File *file = file_at(host, a[0]);
    struct stat status;
    Result result = file_stat(host, a[0], &status);
    if (result == 0 && !S_ISDIR(status.st_mode))
        result = -ENOTDIR;
    if (result == 0 && !input_unused(file))
        result = fetch_entries(host, file);
    if (result < 0)
        return result;

    const char *entries = file->ahead->str + file->used;
    size_t size = 0, room = MIN(a[2], input_unused(file));
    for (uint16_t length; size + offsetof(struct dirent64, d_name) < room; size += length) {
        memcpy(&length, entries + size + offsetof(struct dirent64, d_reclen), sizeof length);
        if (!length || size + length > room)
            break;
    }
    if (!size && input_unused(file))
        return -EINVAL;
    if (host_store(host, a[1], entries, size) == STOPPED)
        return STOPPED;
    file->used += size;
    return (Result)size;
}

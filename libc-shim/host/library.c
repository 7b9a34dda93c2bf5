/* The calls of abi.h, which the C library of a program that armlet built makes. */
#include "libc-shim/host/allocator.h"
#include "libc-shim/host/break.h"
#include "libc-shim/host/clock.h"
#include "libc-shim/host/format.h"
#include "libc-shim/host/input.h"
#include "libc-shim/host/linux/linux.h"
#include "libc-shim/host/newlib.h"
#include "libc-shim/host/output.h"
#include "libc-shim/host/paths.h"
#include "sim/checks/checks.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <string.h>

static Result move_break(Host *host, int32_t increment)
{
    uint32_t old = break_get(host);
    Result moved = break_set(host, (uint64_t)((int64_t)old + increment));
    return moved == STOPPED ? STOPPED : moved < 0 ? 0 : old;
}

static Result store_time(Host *host, ShimClock clock, uint32_t address)
{
    int64_t now = clock == SHIM_CLOCK_CALENDAR ? clock_calendar(host) : clock_running(host);
    ShimTime time = {now / NANOSECONDS, now % NANOSECONDS};
    return host_store(host, address, &time, sizeof time);
}

/* Assembly cannot use fcntl.h, so it has the numbers of the Linux that it was written for; unless
 * it is a listing of newlib's, whose numbers for creating a file make no sense as Linux's. */
static int open_flags(const Host *host, ShimCall call, uint32_t flags)
{
    enum { LINUX_CREAT = 0100 };
    int as_newlib = newlib_open_flags_to_host(flags);
    bool newlibs =
        !(flags & LINUX_CREAT) && as_newlib & O_CREAT && as_newlib & (O_TRUNC | O_APPEND);
    if (call != SHIM_OPEN_DIRECTLY || newlibs || !check_library_call(host->m))
        return as_newlib;
    return linux_open_flags_to_host(flags);
}

static Result store_status(Host *host, Result found, const struct stat *status, uint32_t address)
{
    if (found < 0)
        return found;
    ShimStat summary = {status->st_mode, MIN(status->st_size, INT32_MAX), status->st_ino,
                        status->st_mtime};
    return host_store(host, address, &summary, sizeof summary);
}

G_GNUC_NO_INLINE static Result call_with_path(Host *host, ShimCall call, const uint32_t *r)
{
    char path[PATH_MAX], new_path[PATH_MAX];
    struct stat status;
    Result named = host_read_path(host, r[1], path);
    if (named < 0)
        return named;
    switch (call) {
    case SHIM_STAT:
        return store_status(host, path_stat(host, path, &status), &status, r[2]);
    case SHIM_UNLINK:
        return path_unlink(host, path);
    case SHIM_RENAME:
        named = host_read_path(host, r[2], new_path);
        return named < 0 ? named : path_rename(host, path, new_path);
    case SHIM_MKDIR:
        return path_mkdir(host, path, r[2]);
    case SHIM_RMDIR:
        return path_rmdir(host, path);
    default:
        return file_open(host, path, open_flags(host, call, r[2]), r[3], 0);
    }
}

static Result is_terminal(const Host *host, uint32_t descriptor)
{
    const File *file = file_at(host, descriptor);
    if (!file)
        return -EBADF;
    return file->kind == FILE_CONSOLE && host->config.console.interactive ? 1 : -ENOTTY;
}

static Result put_char(Host *host, uint32_t descriptor, uint8_t character)
{
    if (!check_argument_register(host->m, 0))
        return STOPPED;
    Result written = output_write_bytes(host, descriptor, &character, 1);
    return written < 0 ? written : character;
}

static Result get_char(Host *host, uint32_t descriptor)
{
    Result byte = input_read_byte(host, descriptor);
    return byte == INPUT_END ? SHIM_END : byte;
}

static Result get_line(Host *host, uint32_t request)
{
    ShimLine line;
    if (!guest_read(host->m, request, &line, sizeof line))
        return STOPPED;
    Reader reader = reader_start(host, line.descriptor);
    bool whole = reader_pass_line(&reader, line.delimiter, line.size - 1);
    if (reader.failure)
        return reader.failure;
    Result count = (Result)reader.count;
    char function[16];
    host_read_name(host, line.function, function, sizeof function);
    if (count &&
        !input_store_line(&reader, function, line.buffer, count - (whole && line.drop_delimiter)))
        return STOPPED;
    if (reader.ended && !guest_write(host->m, request + offsetof(ShimLine, ended), "\1", 1))
        return STOPPED;
    reader_commit(&reader);
    return count;
}

static Result answer(Host *host, const uint32_t *r)
{
    struct stat status;
    switch (r[0]) {
    case SHIM_EXIT:
        return host_exit(host, r[1]);
    case SHIM_SIGNAL:
        return r[1] < 32 ? host_signal(host, newlib_signal_to_host(r[1])) : -EINVAL;
    case SHIM_SBRK:
        return move_break(host, (int32_t)r[1]);
    case SHIM_CLOCK:
        return store_time(host, r[1], r[2]);
    case SHIM_SLEEP:
        return clock_sleep(host, r[1], r[2]);
    case SHIM_RANDOM:
        return random_store(host, r[1], r[2]);

    case SHIM_OPEN:
    case SHIM_OPEN_DIRECTLY:
    case SHIM_STAT:
    case SHIM_UNLINK:
    case SHIM_RENAME:
    case SHIM_MKDIR:
    case SHIM_RMDIR:
        return call_with_path(host, r[0], r);
    case SHIM_OPEN_TEMPORARY:
        return file_open_temporary(host);
    case SHIM_CLOSE:
        return file_close(host, r[1]);
    case SHIM_DUPLICATE:
        return file_duplicate(host, r[1], 0);
    case SHIM_DUPLICATE_TO:
        return file_duplicate_to(host, r[1], r[2]);
    case SHIM_READ:
        return input_read(host, r[1], r[2], r[3]);
    case SHIM_WRITE:
        return output_write(host, r[1], r[2], r[3]);
    case SHIM_SEEK: {
        Result position = file_seek(host, r[1], (int32_t)r[2], (int)r[3]);
        return position > INT32_MAX ? -EOVERFLOW : position;
    }
    case SHIM_TRUNCATE:
        return file_truncate(host, r[1], (int32_t)r[2]);
    case SHIM_IS_TERMINAL:
        return is_terminal(host, r[1]);
    case SHIM_FSTAT:
        return store_status(host, file_stat(host, r[1], &status), &status, r[2]);

    case SHIM_PUT_CHAR:
        return put_char(host, r[1], (uint8_t)r[2]);
    case SHIM_PUT_STRING:
        return output_write_string(host, r[1], r[2], r[3] ? "\n" : "");
    case SHIM_GET_CHAR:
        return get_char(host, r[1]);
    case SHIM_GET_BLOCK:
        return input_read_stream(host, r[1], r[2], r[3]);
    case SHIM_GET_LINE:
        return get_line(host, r[1]);
    case SHIM_UNGET:
        return input_push_back(host, r[1], r[2], r[3]);
    case SHIM_PRINT:
        return format_print(host, r[1]);
    case SHIM_SCAN:
        return format_scan(host, r[1]);

    case SHIM_ALLOCATE:
        return heap_allocate(host, r[1], r[2]);
    case SHIM_ALLOCATE_ZEROS:
        return heap_allocate_zeros(host, r[1]);
    case SHIM_REALLOCATE:
        return heap_reallocate(host, r[1], r[2]);
    case SHIM_FREE:
        return heap_free(host, r[1]);
    case SHIM_BLOCK_SIZE:
        return heap_block_size(host, r[1]);
    default:
        return semihosting_refuse(host, r[0]);
    }
}

bool library_call(Host *host)
{
    uint32_t *r = host->m->cpu.r;
    Result result = answer(host, r);
    if (result == STOPPED)
        return false;
    r[0] = (uint32_t)(result < 0 ? -newlib_error_from_host((int)-result) : result);
    r[1] = r[2] = r[3] = r[REG_IP] = HOST_JUNK;
    return true;
}

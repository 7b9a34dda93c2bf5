#include "libc-shim/host/output.h"

#include "libc-shim/host/files.h"
#include "libc-shim/host/input.h"
#include "sim/checks/checks.h"

#include <errno.h>
#include <inttypes.h>
#include <limits.h>
#include <signal.h>
#include <string.h>
#include <unistd.h>

enum { HELD_BYTES = 64 << 10 };

/* Returns 0 or an errno value. After EINTR the rest is still held; otherwise nothing is. */
static int drain(Host *host, Pending *pending)
{
    const Console *console = &host->config.console;
    File *file = pending->file;
    GString *bytes = pending->bytes;
    size_t done = 0;
    int failure = pending->failure;
    if (host->console_bytes > PIPE_BUF && bytes->len)
        host_prepare_to_wait(host);
    while (done < bytes->len && !failure) {
        const char *rest = bytes->str + done;
        ssize_t count =
            file->kind == FILE_CONSOLE
                ? console->write(console->context, file->descriptor, rest, bytes->len - done)
                : write(file->descriptor, rest, bytes->len - done);
        file->offset_known = false;
        if (count <= 0)
            failure = count < 0 ? errno : EIO;
        else
            done += count;
    }
    g_string_erase(bytes, 0, (gssize)(failure == EINTR ? done : bytes->len));
    pending->failure = failure == EINTR ? 0 : failure;
    return failure;
}

#define CANNOT_WRITE "cannot write the program's output to %s: %s"

static bool report(Host *host, const Pending *pending, int failure)
{
    if (!failure)
        return true;
    if (failure == EINTR)
        return machine_stop(host->m, (Stop){.reason = STOP_INTERRUPTED});
    const char *hint = failure == ENOSPC || failure == EDQUOT ? "make room and run it again" : NULL;
    host_stop(host, failure == EPIPE ? STOP_SIGNAL : STOP_HOST_ERROR, hint, CANNOT_WRITE,
              pending->file->name, g_strerror(failure));
    host->m->stop.value = failure == EPIPE ? SIGPIPE : 0;
    return false;
}

static bool settle(Host *host, Pending *pending)
{
    return (!pending->bytes->len && !pending->failure) ||
           report(host, pending, drain(host, pending));
}

bool output_settle_console(Host *host)
{
    return settle(host, &host->to_console);
}

bool output_settle_files(Host *host)
{
    return settle(host, &host->to_file);
}

bool host_flush(Host *host, GError **error)
{
    Pending *all[] = {&host->to_file, &host->to_console};
    bool flushed = true;
    for (size_t i = 0; i < G_N_ELEMENTS(all); i++) {
        int failure = drain(host, all[i]);
        if (failure && flushed)
            g_set_error(error, G_FILE_ERROR, g_file_error_from_errno(failure), CANNOT_WRITE,
                        all[i]->file->name, g_strerror(failure));
        flushed = flushed && !failure;
    }
    return flushed;
}

static Result stop_at_limit(Host *host, bool console)
{
    const HostLimits *limits = &host->config.limits;
    return host_stop(host, STOP_HOST_LIMIT, "look for a loop that never stops writing",
                     "the program %s more than the limit of %" PRIu64 " bytes",
                     console ? "printed" : "wrote to files",
                     console ? limits->output_bytes : limits->file_bytes);
}

/* Counts `size` bytes against a limit, and returns how many of them are within it. */
static uint64_t admit(uint64_t *count, uint64_t limit, uint64_t size)
{
    uint64_t admitted = limit ? MIN(size, limit - *count) : size;
    *count += admitted;
    return admitted;
}

bool output_count_file_bytes(Host *host, uint64_t size)
{
    return admit(&host->file_bytes, host->config.limits.file_bytes, size) == size ||
           stop_at_limit(host, false) != STOPPED;
}

static Pending *pending_for(Host *host, const File *file)
{
    return file->kind == FILE_CONSOLE ? &host->to_console : &host->to_file;
}

/* Makes room before anything is accepted, so that an interrupted write can simply run again. */
static Result begin(Host *host, File *file)
{
    if (!file || !file->writable)
        return -EBADF;
    Pending *pending = pending_for(host, file);
    if (pending->file != file)
        host->work += COST_SYSTEM_CALL / 2;
    if ((pending->file != file || pending->bytes->len >= HELD_BYTES) && !settle(host, pending))
        return STOPPED;
    pending->file = file;
    if (input_unused(file))
        input_give_back(file);
    return 0;
}

static bool append(Host *host, const File *file, const void *bytes, size_t size)
{
    host->work += size / BYTES_PER_COST;
    bool console = file->kind == FILE_CONSOLE;
    if (!console && file->kind != FILE_DISK)
        return true;
    const HostLimits *limits = &host->config.limits;
    uint64_t admitted = console ? admit(&host->console_bytes, limits->output_bytes, size)
                                : admit(&host->file_bytes, limits->file_bytes, size);
    Pending *pending = pending_for(host, file);
    memcpy(text_extend(pending->bytes, admitted), bytes, admitted);
    if (admitted < size)
        return stop_at_limit(host, console) != STOPPED;
    if (pending->bytes->len < 2 * HELD_BYTES && !(console && host->config.console.interactive))
        return true;
    int failure = drain(host, pending);
    return failure == EINTR || report(host, pending, failure);
}

Result output_write_bytes(Host *host, uint32_t descriptor, const void *bytes, size_t size)
{
    File *file = file_at(host, descriptor);
    Result ready = begin(host, file);
    if (ready < 0)
        return ready;
    return append(host, file, bytes, size) ? (Result)size : STOPPED;
}

/* Only the console is judged: a file may rightly be given a structure's padding. */
static bool check_printed(Host *host, const File *file, uint32_t address, uint32_t size)
{
    return !file || file->kind != FILE_CONSOLE || check_argument_memory(host->m, address, size);
}

Result output_write(Host *host, uint32_t descriptor, uint32_t address, uint32_t size)
{
    File *file = file_at(host, descriptor);
    Result ready = begin(host, file);
    if (ready < 0)
        return ready;
    if (!guest_check(host->m, address, size, ACCESS_READ))
        return host_explain(host, "check the buffer's address and its length",
                            "the program asked to write %u bytes from 0x%08x", size, address);
    if (!check_printed(host, file, address, size))
        return STOPPED;
    for (uint32_t done = 0; done < size;) {
        char piece[HELD_BYTES / 4];
        uint32_t count = MIN(size - done, sizeof piece);
        mem_peek(&host->m->memory, address + done, piece, count);
        if (!append(host, file, piece, count))
            return STOPPED;
        done += count;
    }
    return size;
}

Result output_write_string(Host *host, uint32_t descriptor, uint32_t address, const char *end)
{
    GString *text = host->text;
    if (!host_read_string(host, address, UINT32_MAX, text))
        return host_explain(host, "pass the address of a string that ends with a zero (.asciz)",
                            "0x%08x was given as a string to print", address);
    if (!check_printed(host, file_at(host, descriptor), address, text->len + 1))
        return STOPPED;
    g_string_append(text, end);
    return output_write_bytes(host, descriptor, text->str, text->len);
}

/* Semihosting 2.0, from Arm's "Semihosting for AArch32 and AArch64". A handle is a descriptor. */
#include "libc-shim/host/clock.h"
#include "libc-shim/host/files.h"
#include "libc-shim/host/input.h"
#include "libc-shim/host/newlib.h"
#include "libc-shim/host/output.h"
#include "libc-shim/host/paths.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <signal.h>
#include <string.h>

enum {
    FIRST_HANDLE = 3, /* 0 is not a valid handle, and C libraries give 1 and 2 their own meaning */
    STOPPED_FIRST_REASON = 0x20000,
    STOPPED_RUN_TIME_ERROR = 0x20023,
    STOPPED_APPLICATION_EXIT = 0x20026,
    STOPPED_LAST_REASON = 0x20029,
    READS_PAST_END_LIMIT = 1000,
};

/* Keeps the error of a transfer, whose result is the number of bytes that it did not move. */
static Result bytes_left(Host *host, Result moved, uint32_t size)
{
    if (moved == STOPPED)
        return STOPPED;
    if (moved < 0)
        host->semihosting_error = (int)-moved;
    return size - MAX(moved, 0);
}

static Result read_name(Host *host, uint32_t address, uint32_t length, char *path)
{
    if (length >= PATH_MAX)
        return -ENAMETOOLONG;
    path[length] = '\0';
    return guest_read(host->m, address, path, length) ? 0 : STOPPED;
}

static Result sys_open(Host *host, const uint32_t *block)
{
    /* Both extensions: SYS_EXIT_EXTENDED, and stdout apart from stderr. */
    static const char features[] = "SHFB\3";
    static const int creation[] = {0, O_CREAT | O_TRUNC, O_CREAT | O_APPEND};
    char path[PATH_MAX];
    Result named = read_name(host, block[0], block[2], path);
    if (named < 0)
        return named;
    uint32_t mode = block[1], family = mode / 4; /* r, w or a */
    if (family >= G_N_ELEMENTS(creation))
        return -EINVAL;
    if (strcmp(path, ":tt") == 0)
        return file_open_console(host, (int)family, FIRST_HANDLE);
    if (strcmp(path, ":semihosting-features") == 0)
        return mode < 2 ? file_open_constant(host, path, features, FIRST_HANDLE) : -EACCES;
    int access = mode & 2 ? O_RDWR : family ? O_WRONLY : O_RDONLY;
    return file_open(host, path, access | creation[family], 0666, FIRST_HANDLE);
}

static Result sys_close(Host *host, const uint32_t *block)
{
    return file_close(host, block[0]);
}

/* These two have no result, and r0 is left as it was. */
static Result sys_writec(Host *host, const uint32_t *r1)
{
    return output_write(host, 1, *r1, 1) == STOPPED ? STOPPED : host->m->cpu.r[0];
}

static Result sys_write0(Host *host, const uint32_t *r1)
{
    return output_write_string(host, 1, *r1, "") == STOPPED ? STOPPED : host->m->cpu.r[0];
}

static Result sys_write(Host *host, const uint32_t *block)
{
    return bytes_left(host, output_write(host, block[0], block[1], block[2]), block[2]);
}

static Result sys_read(Host *host, const uint32_t *block)
{
    return bytes_left(host, input_read(host, block[0], block[1], block[2]), block[2]);
}

/* The specification gives it no way to report the end. picolibc takes -1 for the byte 0xff, unless
 * the loader could mend it. */
static Result sys_readc(Host *host, const uint32_t *r1 G_GNUC_UNUSED)
{
    enum { PICOLIBC_END = -2 }; /* _FDEV_EOF */
    Result byte = input_read_byte(host, 0);
    if (byte != INPUT_END) {
        host->reads_past_end = 0;
        return byte;
    }
    if (host->config.picolibc_sees_end)
        return (uint32_t)PICOLIBC_END;
    if (++host->reads_past_end < READS_PAST_END_LIMIT)
        return UINT32_MAX;
    return host_stop(
        host, STOP_HOST_LIMIT,
        "this library's getchar never returns EOF: end the input with a marker, or give "
        "armlet the source files",
        "the program keeps reading after its input has ended, which semihosting's "
        "SYS_READC cannot tell it");
}

static Result sys_iserror(Host *host G_GNUC_UNUSED, const uint32_t *block)
{
    return (int32_t)block[0] < 0;
}

/* newlib shows a prompt before reading only if the console is a terminal, so it always is. */
static Result sys_istty(Host *host, const uint32_t *block)
{
    const File *file = file_at(host, block[0]);
    return file ? file->kind == FILE_CONSOLE : -EBADF;
}

static Result sys_seek(Host *host, const uint32_t *block)
{
    Result position = file_seek(host, block[0], (int32_t)block[1], SEEK_SET);
    return MIN(position, 0);
}

static Result sys_flen(Host *host, const uint32_t *block)
{
    struct stat status;
    Result result = file_stat(host, block[0], &status);
    return result < 0 ? result : status.st_size > INT32_MAX ? -EOVERFLOW : status.st_size;
}

static Result store_string(Host *host, uint32_t address, uint32_t size, const GString *text)
{
    return text->len < size ? host_store(host, address, text->str, text->len + 1) : -E2BIG;
}

static Result sys_tmpnam(Host *host, const uint32_t *block)
{
    if (block[1] > 255)
        return -EINVAL;
    g_string_printf(host->text, "armlet-%03u.tmp", block[1]);
    return store_string(host, block[0], block[2], host->text);
}

static Result sys_remove(Host *host, const uint32_t *block)
{
    char path[PATH_MAX];
    Result result = read_name(host, block[0], block[1], path);
    return result < 0 ? result : path_unlink(host, path);
}

static Result sys_rename(Host *host, const uint32_t *block)
{
    char from[PATH_MAX], to[PATH_MAX];
    Result result = read_name(host, block[0], block[1], from);
    if (result == 0)
        result = read_name(host, block[2], block[3], to);
    return result < 0 ? result : path_rename(host, from, to);
}

static Result sys_clock(Host *host, const uint32_t *r1 G_GNUC_UNUSED)
{
    return clock_running(host) / (NANOSECONDS / 100);
}

static Result sys_time(Host *host, const uint32_t *r1 G_GNUC_UNUSED)
{
    return clock_calendar(host) / NANOSECONDS;
}

static Result sys_system(Host *host G_GNUC_UNUSED, const uint32_t *block G_GNUC_UNUSED)
{
    return -EPERM;
}

static Result sys_errno(Host *host, const uint32_t *r1 G_GNUC_UNUSED)
{
    return newlib_error_from_host(host->semihosting_error);
}

/* newlib splits at spaces, and a word that starts with a quote runs to the matching one. */
static Result sys_get_cmdline(Host *host, const uint32_t *block)
{
    GString *line = g_string_truncate(host->text, 0);
    for (char *const *word = host->config.argv; word && *word; word++) {
        bool plain = !strchr("\"'", **word) && !strchr(*word, ' ');
        const char *quote = plain ? "" : strchr(*word, '"') ? "'" : "\"";
        g_string_append_printf(line, "%s%s%s%s", line->len ? " " : "", quote, *word, quote);
    }
    uint32_t length = line->len;
    Result stored = store_string(host, block[0], block[1], line);
    return stored < 0 ? stored : host_store(host, host->m->cpu.r[1] + 4, &length, sizeof length);
}

static Result sys_heapinfo(Host *host, const uint32_t *block)
{
    const HostConfig *config = &host->config;
    uint32_t bounds[] = {config->heap_start, config->heap_end, config->initial_sp,
                         config->stack_start};
    return host_store(host, block[0], bounds, sizeof bounds);
}

static Result stop_for_reason(Host *host, uint32_t reason, uint32_t status)
{
    if (reason == STOPPED_RUN_TIME_ERROR)
        return host_signal(host, SIGABRT);
    /* Assembly that was written for ARMSim# leaves the reason to chance. */
    bool failed = reason >= STOPPED_FIRST_REASON && reason <= STOPPED_LAST_REASON &&
                  reason != STOPPED_APPLICATION_EXIT;
    return host_exit(host, failed ? 1 : status);
}

static Result sys_exit(Host *host, const uint32_t *r1)
{
    return stop_for_reason(host, *r1, 0);
}

static Result sys_exit_extended(Host *host, const uint32_t *block)
{
    return stop_for_reason(host, block[0], block[1]);
}

static Result sys_elapsed(Host *host, const uint32_t *r1)
{
    int64_t ticks = clock_running(host);
    return host_store(host, *r1, &ticks, sizeof ticks);
}

static Result sys_tickfreq(Host *host G_GNUC_UNUSED, const uint32_t *r1 G_GNUC_UNUSED)
{
    return NANOSECONDS;
}

typedef struct Operation {
    const char *name;
    unsigned words; /* in the block that r1 points at; with none, `answer` gets r1 itself */
    Result (*answer)(Host *host, const uint32_t *arguments);
} Operation;

static const Operation operations[] = {
    [0x01] = {"SYS_OPEN", 3, sys_open},
    [0x02] = {"SYS_CLOSE", 1, sys_close},
    [0x03] = {"SYS_WRITEC", 0, sys_writec},
    [0x04] = {"SYS_WRITE0", 0, sys_write0},
    [0x05] = {"SYS_WRITE", 3, sys_write},
    [0x06] = {"SYS_READ", 3, sys_read},
    [0x07] = {"SYS_READC", 0, sys_readc},
    [0x08] = {"SYS_ISERROR", 1, sys_iserror},
    [0x09] = {"SYS_ISTTY", 1, sys_istty},
    [0x0a] = {"SYS_SEEK", 2, sys_seek},
    [0x0c] = {"SYS_FLEN", 1, sys_flen},
    [0x0d] = {"SYS_TMPNAM", 3, sys_tmpnam},
    [0x0e] = {"SYS_REMOVE", 2, sys_remove},
    [0x0f] = {"SYS_RENAME", 4, sys_rename},
    [0x10] = {"SYS_CLOCK", 0, sys_clock},
    [0x11] = {"SYS_TIME", 0, sys_time},
    [0x12] = {"SYS_SYSTEM", 2, sys_system},
    [0x13] = {"SYS_ERRNO", 0, sys_errno},
    [0x15] = {"SYS_GET_CMDLINE", 2, sys_get_cmdline},
    [0x16] = {"SYS_HEAPINFO", 1, sys_heapinfo},
    [0x18] = {"SYS_EXIT", 0, sys_exit},
    [0x20] = {"SYS_EXIT_EXTENDED", 2, sys_exit_extended},
    [0x30] = {"SYS_ELAPSED", 0, sys_elapsed},
    [0x31] = {"SYS_TICKFREQ", 0, sys_tickfreq},
};

Result semihosting_refuse(Host *host, uint32_t operation)
{
    return host_stop(host, STOP_UNSUPPORTED, "put the operation's number in r0 before the call",
                     "semihosting has no operation 0x%x", operation);
}

static Result perform(Host *host, uint32_t number, uint32_t r1)
{
    if (number >= G_N_ELEMENTS(operations) || !operations[number].name)
        return semihosting_refuse(host, number);
    const Operation *operation = &operations[number];
    uint32_t arguments[4] = {r1};
    if (operation->words && !guest_read(host->m, r1, arguments, 4 * operation->words))
        return host_explain(host, "put the address of the block in r1",
                            "%s takes its arguments in a block of %u words", operation->name,
                            operation->words);
    return operation->answer(host, arguments);
}

bool semihosting_call(Host *host)
{
    uint32_t *r = host->m->cpu.r;
    Result result = perform(host, r[0], r[1]);
    if (result == STOPPED)
        return false;
    if (result < 0)
        host->semihosting_error = (int)-result;
    r[0] = result < 0 ? UINT32_MAX : (uint32_t)result;
    return true;
}

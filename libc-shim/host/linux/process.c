/* The guest is the only process, with one thread, and learns nothing about the real machine. */
#include "libc-shim/host/clock.h"
#include "libc-shim/host/files.h"
#include "libc-shim/host/linux/calls.h"

#include <errno.h>
#include <signal.h>
#include <time.h>

#define UNUSED G_GNUC_UNUSED

enum { PROCESS_ID = 1000, USER_ID = 1000 };
enum { HANDLER_DEFAULT, HANDLER_IGNORE };

Result linux_exit(Host *host, const uint32_t *a)
{
    return host_exit(host, a[0]);
}

Result linux_getpid(UNUSED Host *host, UNUSED const uint32_t *a)
{
    return PROCESS_ID;
}

Result linux_getppid(UNUSED Host *host, UNUSED const uint32_t *a)
{
    return 1;
}

Result linux_getuid(UNUSED Host *host, UNUSED const uint32_t *a)
{
    return USER_ID;
}

Result linux_umask(UNUSED Host *host, UNUSED const uint32_t *a)
{
    return 022;
}

Result linux_wait(UNUSED Host *host, UNUSED const uint32_t *a)
{
    return -ECHILD;
}

Result linux_set_tls(Host *host, const uint32_t *a)
{
    host->m->cpu.system.thread_id_read_only = a[0];
    return 0;
}

Result linux_futex(Host *host, const uint32_t *a)
{
    enum { COMMAND = 0x7f, WAIT = 0, WAIT_BITSET = 9 };
    uint32_t value;
    if ((a[1] & COMMAND) != WAIT && (a[1] & COMMAND) != WAIT_BITSET)
        return 0;
    if (!guest_read(host->m, a[0], &value, sizeof value))
        return STOPPED;
    if (value != a[2] || a[3])
        return value != a[2] ? -EAGAIN : -ETIMEDOUT;
    return host_stop(host, STOP_HOST_LIMIT, "look for a lock that is taken twice",
                     "the program waits for another thread, and there is none");
}

Result linux_uname(Host *host, const uint32_t *a)
{
    static const char names[6][65] = {"Linux", "armlet", "6.1.0", ARMLET_VERSION, "armv7l"};
    return host_store(host, a[0], names, sizeof names);
}

Result linux_sysinfo(Host *host, const uint32_t *a)
{
    enum { TOTAL = 4, FREE = 5, PROCESSES = 10, UNIT = 13 };
    uint32_t heap = host->config.heap_end - host->config.heap_start;
    uint32_t words[16] = {[TOTAL] = heap, [FREE] = heap, [PROCESSES] = 1, [UNIT] = 1};
    return host_store(host, a[0], words, sizeof words);
}

Result linux_sched_getaffinity(Host *host, const uint32_t *a)
{
    uint32_t processors = 1;
    if (a[1] < sizeof processors)
        return -EINVAL;
    return host_store(host, a[2], &processors, sizeof processors) ? STOPPED
                                                                  : (Result)sizeof processors;
}

Result linux_getrlimit(Host *host, const uint32_t *a)
{
    enum { STACK = 3, OPEN_FILES = 7 };
    uint32_t stack = host->config.stack_end - host->config.stack_start;
    uint32_t limit = a[0] == STACK ? stack : a[0] == OPEN_FILES ? FILE_LIMIT : UINT32_MAX;
    return host_store(host, a[1], (uint32_t[]){limit, limit}, 2 * sizeof limit);
}

Result linux_getrandom(Host *host, const uint32_t *a)
{
    return random_store(host, a[0], a[1]);
}

/* Time. */

static int64_t read_clock(const Host *host, uint32_t clock)
{
    bool calendar = clock == CLOCK_REALTIME || clock == CLOCK_REALTIME_COARSE || clock == CLOCK_TAI;
    return calendar ? clock_calendar(host) : clock_running(host);
}

/* Seconds, and the rest in units of so many nanoseconds. An address of 0 asks for nothing. */
static Result store_time(Host *host, uint32_t address, int64_t time, int64_t unit)
{
    uint32_t words[] = {time / NANOSECONDS, time % NANOSECONDS / unit};
    return address ? host_store(host, address, words, sizeof words) : 0;
}

static Result store_time64(Host *host, uint32_t address, int64_t time)
{
    int64_t parts[] = {time / NANOSECONDS, time % NANOSECONDS};
    return address ? host_store(host, address, parts, sizeof parts) : 0;
}

Result linux_time(Host *host, const uint32_t *a)
{
    uint32_t seconds = clock_calendar(host) / NANOSECONDS;
    return a[0] && host_store(host, a[0], &seconds, sizeof seconds) ? STOPPED : (Result)seconds;
}

Result linux_gettimeofday(Host *host, const uint32_t *a)
{
    return store_time(host, a[0], clock_calendar(host), 1000);
}

Result linux_clock_gettime(Host *host, const uint32_t *a)
{
    return store_time(host, a[1], read_clock(host, a[0]), 1);
}

Result linux_clock_gettime64(Host *host, const uint32_t *a)
{
    return store_time64(host, a[1], read_clock(host, a[0]));
}

Result linux_clock_getres64(Host *host, const uint32_t *a)
{
    return store_time64(host, a[1], 1);
}

Result linux_times(Host *host, const uint32_t *a)
{
    uint32_t ticks[4] = {clock_running(host) / (NANOSECONDS / 100)};
    return a[0] && host_store(host, a[0], ticks, sizeof ticks) ? STOPPED : (Result)ticks[0];
}

Result linux_getrusage(Host *host, const uint32_t *a)
{
    int64_t time = clock_running(host);
    uint32_t words[18] = {time / NANOSECONDS, time % NANOSECONDS / 1000};
    return host_store(host, a[1], words, sizeof words);
}

static Result sleep_on(Host *host, const uint32_t *a, int64_t seconds, uint32_t nanoseconds)
{
    if (seconds < 0 || seconds > UINT32_MAX || nanoseconds >= NANOSECONDS)
        return -EINVAL;
    int64_t time = seconds * NANOSECONDS + nanoseconds;
    if (a[1] & TIMER_ABSTIME)
        time = MAX(time - read_clock(host, a[0]), 0);
    return clock_sleep(host, time / NANOSECONDS, time % NANOSECONDS);
}

Result linux_clock_nanosleep(Host *host, const uint32_t *a)
{
    uint32_t time[2];
    return guest_read(host->m, a[2], time, sizeof time)
               ? sleep_on(host, a, (int32_t)time[0], time[1])
               : STOPPED;
}

Result linux_clock_nanosleep64(Host *host, const uint32_t *a)
{
    uint32_t time[4];
    return guest_read(host->m, a[2], time, sizeof time)
               ? sleep_on(host, a, linux_wide_argument(time), time[2])
               : STOPPED;
}

Result linux_nanosleep(Host *host, const uint32_t *a)
{
    return linux_clock_nanosleep(host, (uint32_t[]){CLOCK_MONOTONIC, 0, a[0]});
}

/* Signals. They come only from the program itself. */

static uint64_t bit_of(unsigned signal)
{
    return UINT64_C(1) << (signal - 1);
}

static Result deliver(Host *host, unsigned signal)
{
    uint32_t handler = host->kernel->actions[signal - 1].handler;
    bool harmless =
        signal == SIGCHLD || signal == SIGCONT || signal == SIGURG || signal == SIGWINCH;
    if (handler == HANDLER_IGNORE || (handler == HANDLER_DEFAULT && harmless))
        return 0;
    if (handler == HANDLER_DEFAULT || signal == SIGABRT)
        return host_signal(host, signal);
    return host_stop(host, STOP_UNSUPPORTED, "call the handler directly",
                     "the program sent itself signal %u (%s), and armlet runs no signal handlers",
                     signal, g_strsignal((int)signal));
}

Result linux_kill(Host *host, const uint32_t *a)
{
    if (a[0] != PROCESS_ID && a[0] != 0)
        return -ESRCH;
    if (a[1] == 0 || a[1] > LINUX_SIGNALS)
        return a[1] ? -EINVAL : 0;
    if (!(host->kernel->blocked & bit_of(a[1])))
        return deliver(host, a[1]);
    host->kernel->pending |= bit_of(a[1]);
    return 0;
}

Result linux_tgkill(Host *host, const uint32_t *a)
{
    return linux_kill(host, a + 1);
}

Result linux_sigaction(Host *host, const uint32_t *a)
{
    if (a[0] == 0 || a[0] > LINUX_SIGNALS || (a[1] && (a[0] == SIGKILL || a[0] == SIGSTOP)))
        return -EINVAL;
    LinuxAction *action = &host->kernel->actions[a[0] - 1], wanted = *action;
    if ((a[1] && !guest_read(host->m, a[1], &wanted, sizeof wanted)) ||
        (a[2] && host_store(host, a[2], action, sizeof *action) == STOPPED))
        return STOPPED;
    *action = wanted;
    return 0;
}

Result linux_sigprocmask(Host *host, const uint32_t *a)
{
    enum { BLOCK, UNBLOCK, SET };
    Linux *kernel = host->kernel;
    uint64_t given = 0, blocked = kernel->blocked;
    if (a[1] && a[0] > SET)
        return -EINVAL;
    if (a[1] && !guest_read(host->m, a[1], &given, sizeof given))
        return STOPPED;
    if (a[1])
        blocked = a[0] == BLOCK ? blocked | given : a[0] == UNBLOCK ? blocked & ~given : given;
    for (unsigned signal = 1; signal <= LINUX_SIGNALS; signal++)
        if (kernel->pending & ~blocked & bit_of(signal) && deliver(host, signal) == STOPPED)
            return STOPPED;
    if (a[2] && host_store(host, a[2], &kernel->blocked, sizeof kernel->blocked) == STOPPED)
        return STOPPED;
    kernel->blocked = blocked & ~(bit_of(SIGKILL) | bit_of(SIGSTOP));
    kernel->pending &= blocked;
    return 0;
}

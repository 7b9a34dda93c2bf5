#include "libc-shim/host/clock.h"

#include "libc-shim/host/output.h"

#include <errno.h>
#include <time.h>

enum { NANOSECONDS_PER_INSTRUCTION = 10, RANDOM_STORE_LIMIT = 1 << 20 };

static int64_t read_clock(clockid_t clock)
{
    struct timespec now;
    clock_gettime(clock, &now);
    return now.tv_sec * NANOSECONDS + now.tv_nsec;
}

void clock_start(Host *host)
{
    host->started = read_clock(CLOCK_MONOTONIC);
}

int64_t clock_running(const Host *host)
{
    if (!host->config.repeatable)
        return read_clock(CLOCK_MONOTONIC) - host->started;
    const Progress *progress = &host->m->progress;
    return host->slept +
           (int64_t)(progress->instructions + progress->charged) * NANOSECONDS_PER_INSTRUCTION;
}

int64_t clock_calendar(const Host *host)
{
    return host->config.repeatable ? CLOCK_FIXED_START * NANOSECONDS + clock_running(host)
                                   : read_clock(CLOCK_REALTIME);
}

Result clock_sleep(Host *host, uint32_t seconds, uint32_t nanoseconds)
{
    if (seconds > INT32_MAX || nanoseconds >= NANOSECONDS)
        return -EINVAL;
    if (host->config.repeatable) {
        host->slept = MIN(host->slept + seconds * NANOSECONDS + nanoseconds, INT64_MAX / 2);
        return 0;
    }
    if (!output_settle_console(host) || !output_settle_files(host))
        return STOPPED;
    host_prepare_to_wait(host);
    if (nanosleep(&(struct timespec){seconds, nanoseconds}, NULL) == 0)
        return 0;
    machine_stop(host->m, (Stop){.reason = STOP_INTERRUPTED});
    return STOPPED;
}

void random_fill(Host *host, void *buffer, size_t size)
{
    if (!host->random)
        host->random = host->config.repeatable ? g_rand_new_with_seed(1) : g_rand_new();
    host->work += size;
    for (size_t i = 0; i < size; i++)
        ((uint8_t *)buffer)[i] = (uint8_t)g_rand_int(host->random);
}

Result random_store(Host *host, uint32_t address, uint32_t size)
{
    size = MIN(size, RANDOM_STORE_LIMIT);
    random_fill(host, g_string_set_size(host->text, size)->str, size);
    return host_store(host, address, host->text->str, size) == STOPPED ? STOPPED : size;
}

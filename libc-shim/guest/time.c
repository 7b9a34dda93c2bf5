/* Clocks and sleeping. */
#include "libc-shim/guest/shim.h"

#include <sys/time.h>
#include <sys/times.h>
#include <time.h>
#include <unistd.h>

enum { NANOSECONDS = 1000000000, MICROSECONDS = 1000000 };

static ShimTime read_clock(ShimClock clock)
{
    ShimTime now = {0};
    shim_trap(SHIM_CLOCK, clock, WORD(&now), 0);
    return now;
}

PUBLIC int _gettimeofday_r(struct _reent *reent UNUSED, struct timeval *time, void *zone UNUSED)
{
    ShimTime now = read_clock(SHIM_CLOCK_CALENDAR);
    if (time)
        *time = (struct timeval){now.seconds, now.nanoseconds / (NANOSECONDS / MICROSECONDS)};
    return 0;
}

PUBLIC clock_t _times_r(struct _reent *reent UNUSED, struct tms *times)
{
    ShimTime now = read_clock(SHIM_CLOCK_RUNNING);
    clock_t ticks = now.seconds * CLOCKS_PER_SEC + now.nanoseconds / (NANOSECONDS / CLOCKS_PER_SEC);
    if (times)
        *times = (struct tms){.tms_utime = ticks};
    return ticks;
}

PUBLIC int clock_gettime(clockid_t clock, struct timespec *time)
{
    ShimTime now = read_clock(clock == CLOCK_REALTIME ? SHIM_CLOCK_CALENDAR : SHIM_CLOCK_RUNNING);
    *time = (struct timespec){now.seconds, now.nanoseconds};
    return 0;
}

PUBLIC int nanosleep(const struct timespec *duration, struct timespec *left UNUSED)
{
    return shim_call(SHIM_SLEEP, duration->tv_sec, duration->tv_nsec, 0);
}

PUBLIC unsigned sleep(unsigned seconds)
{
    shim_trap(SHIM_SLEEP, seconds, 0, 0);
    return 0;
}

PUBLIC int usleep(useconds_t time)
{
    return shim_call(SHIM_SLEEP, time / MICROSECONDS,
                     time % MICROSECONDS * (NANOSECONDS / MICROSECONDS), 0);
}

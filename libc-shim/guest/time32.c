/* The time functions as assembly written for Linux calls them. Its time_t is one word, where
 * newlib's is two and would spill into the next variable. `armlet build` sends calls here. */
#include "libc-shim/guest/shim.h"

#include <sys/time.h>
#include <time.h>

/* Only assembly calls these, so no header declares them. */
#pragma GCC diagnostic ignored "-Wmissing-prototypes"

enum { LINUX_CLOCK_REALTIME = 0, LINUX_CLOCKS_PER_SEC = 1000000 };

typedef struct Time32 {
    int32_t seconds, fraction;
} Time32;

int32_t __time32(int32_t *copy)
{
    int32_t now = time(NULL);
    if (copy)
        *copy = now;
    return now;
}

int __gettimeofday32(Time32 *result)
{
    struct timeval now;
    gettimeofday(&now, NULL);
    if (result)
        *result = (Time32){now.tv_sec, now.tv_usec};
    return 0;
}

int __clock_gettime32(int clock, Time32 *result)
{
    struct timespec now;
    clock_gettime(clock == LINUX_CLOCK_REALTIME ? CLOCK_REALTIME : CLOCK_MONOTONIC, &now);
    *result = (Time32){now.tv_sec, now.tv_nsec};
    return 0;
}

uint32_t __clock32(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec * LINUX_CLOCKS_PER_SEC + now.tv_nsec / 1000;
}

int __nanosleep32(const Time32 *duration)
{
    return nanosleep(&(struct timespec){duration->seconds, duration->fraction}, NULL);
}

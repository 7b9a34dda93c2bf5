/* newlib's time.h, and the functions that armlet adds to it. */
#include_next <time.h>

#if __POSIX_VISIBLE >= 199309 && !defined(_POSIX_TIMERS) && !defined(ARMLET_TIME_H)
#define ARMLET_TIME_H
#define CLOCK_PROCESS_CPUTIME_ID ((clockid_t)2)
#define CLOCK_MONOTONIC ((clockid_t)4)
_BEGIN_STD_C
int clock_gettime(clockid_t, struct timespec *);
int nanosleep(const struct timespec *, struct timespec *);
_END_STD_C
#endif

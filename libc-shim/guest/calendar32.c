/* More of time32.c: those that bring newlib's calendar with them. */
#include <stdint.h>
#include <time.h>

#pragma GCC diagnostic ignored "-Wmissing-prototypes"

struct tm *__localtime32(const int32_t *seconds)
{
    return localtime(&(time_t){*seconds});
}

struct tm *__gmtime32(const int32_t *seconds)
{
    return gmtime(&(time_t){*seconds});
}

char *__ctime32(const int32_t *seconds)
{
    return ctime(&(time_t){*seconds});
}

double __difftime32(int32_t end, int32_t start)
{
    return difftime(end, start);
}

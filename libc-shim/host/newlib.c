#include "libc-shim/host/newlib.h"

#include <errno.h>
#include <fcntl.h>
#include <glib.h>
#include <signal.h>

typedef struct Pair {
    uint32_t newlib, host;
} Pair;

/* From newlib's sys/errno.h. The errors up to ERANGE are the same everywhere. */
static const Pair errors[] = {
    {88, ENOSYS},  {90, ENOTEMPTY}, {91, ENAMETOOLONG}, {92, ELOOP},      {95, EOPNOTSUPP},
    {132, EDQUOT}, {133, ESTALE},   {138, EILSEQ},      {139, EOVERFLOW},
};

/* From sys/signal.h, where they differ. */
static const Pair signals[] = {{10, SIGBUS}, {12, SIGSYS}, {30, SIGUSR1}, {31, SIGUSR2}};

/* From sys/_default_fcntl.h. */
static const Pair open_flags[] = {
    {0x001, O_WRONLY}, {0x002, O_RDWR}, {0x008, O_APPEND},       {0x200, O_CREAT},
    {0x400, O_TRUNC},  {0x800, O_EXCL}, {0x200000, O_DIRECTORY},
};

int newlib_error_from_host(int error)
{
    for (size_t i = 0; i < G_N_ELEMENTS(errors); i++)
        if (errors[i].host == (uint32_t)error)
            return (int)errors[i].newlib;
    return error <= ERANGE ? error : EIO;
}

static uint32_t to_host(const Pair *pairs, size_t count, uint32_t number)
{
    for (size_t i = 0; i < count; i++)
        if (pairs[i].newlib == number)
            return pairs[i].host;
    return number;
}

int newlib_error_to_host(uint32_t error)
{
    return (int)to_host(errors, G_N_ELEMENTS(errors), error);
}

unsigned newlib_signal_to_host(uint32_t signal)
{
    return to_host(signals, G_N_ELEMENTS(signals), signal);
}

int newlib_open_flags_to_host(uint32_t flags)
{
    int result = 0;
    for (size_t i = 0; i < G_N_ELEMENTS(open_flags); i++)
        if (flags & open_flags[i].newlib)
            result |= (int)open_flags[i].host;
    return result;
}

/* The console that is this process's own standard streams. */
#include "libc-shim/host/host.h"

#include <errno.h>
#include <poll.h>
#include <unistd.h>

/* Whoever shares a terminal or pipe with us may have made it non-blocking. */
static bool became_ready(int descriptor, short event)
{
    return errno == EAGAIN && poll(&(struct pollfd){.fd = descriptor, .events = event}, 1, -1) > 0;
}

static ssize_t read_input(void *context, void *buffer, size_t size)
{
    ssize_t count;
    do
        count = read(GPOINTER_TO_INT(context), buffer, size);
    while (count < 0 && became_ready(GPOINTER_TO_INT(context), POLLIN));
    return count;
}

static ssize_t write_output(void *context G_GNUC_UNUSED, int stream, const void *bytes, size_t size)
{
    ssize_t count;
    do
        count = write(stream, bytes, size);
    while (count < 0 && became_ready(stream, POLLOUT));
    return count;
}

bool console_has_input(const Console *console)
{
    struct pollfd input = {.fd = GPOINTER_TO_INT(console->context), .events = POLLIN};
    return console->read == read_input && poll(&input, 1, 0) > 0;
}

Console console_of_process(int input)
{
    return (Console){.read = read_input,
                     .write = write_output,
                     .context = GINT_TO_POINTER(input),
                     .interactive = isatty(STDOUT_FILENO)};
}

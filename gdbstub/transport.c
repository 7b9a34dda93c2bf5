#include "gdbstub/transport.h"

#include <errno.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <poll.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/un.h>
#include <unistd.h>

enum { RECHECK_MS = 100 };

/* Leaves the cause in errno. */
static int listen_at(const struct sockaddr *address, socklen_t size)
{
    int listener = socket(address->sa_family, SOCK_STREAM | SOCK_CLOEXEC, 0);
    if (listener < 0)
        return -1;
    setsockopt(listener, SOL_SOCKET, SO_REUSEADDR, &(int){1}, sizeof(int));
    if (bind(listener, address, size) == 0 && listen(listener, 1) == 0)
        return listener;
    int cause = errno;
    close(listener);
    errno = cause;
    return -1;
}

int transport_listen_tcp(uint16_t *port, GError **error)
{
    struct sockaddr_in address = {
        .sin_family = AF_INET, .sin_port = htons(*port), .sin_addr = {htonl(INADDR_LOOPBACK)}};
    socklen_t size = sizeof address;
    int listener = listen_at((struct sockaddr *)&address, size);
    if (listener < 0)
        g_set_error(error, G_FILE_ERROR, g_file_error_from_errno(errno),
                    "cannot listen on port %u: %s; choose another, or 0 for any that is free",
                    *port, g_strerror(errno));
    else if (getsockname(listener, (struct sockaddr *)&address, &size) == 0)
        *port = ntohs(address.sin_port);
    return listener;
}

int transport_listen_unix(const char *path, GError **error)
{
    struct sockaddr_un address = {.sun_family = AF_UNIX};
    int listener = -1;
    if (!*path) {
        errno = ENOENT;
    } else if (g_strlcpy(address.sun_path, path, sizeof address.sun_path) >=
               sizeof address.sun_path) {
        errno = ENAMETOOLONG;
    } else {
        mode_t mask = umask(S_IRWXG | S_IRWXO);
        listener = listen_at((struct sockaddr *)&address, sizeof address);
        umask(mask);
    }
    if (listener < 0)
        g_set_error(error, G_FILE_ERROR, g_file_error_from_errno(errno),
                    "cannot listen at %s: %s; choose another path", path,
                    g_strerror(errno == EADDRINUSE ? EEXIST : errno));
    return listener;
}

int transport_wait(int first, int second, bool (*cancelled)(void))
{
    struct pollfd wanted[] = {{first, POLLIN, 0}, {second, POLLIN, 0}};
    while (!cancelled()) {
        int ready = poll(wanted, G_N_ELEMENTS(wanted), RECHECK_MS);
        if (ready > 0)
            return wanted[0].revents ? first : second;
        if (ready < 0 && errno != EINTR)
            break;
    }
    return -1;
}

int transport_accept(int listener, bool (*cancelled)(void))
{
    while (transport_wait(listener, -1, cancelled) >= 0) {
        int client = accept4(listener, NULL, NULL, SOCK_CLOEXEC);
        if (client >= 0) {
            /* Packets are small, and each waits for an answer. A Unix socket refuses this. */
            setsockopt(client, IPPROTO_TCP, TCP_NODELAY, &(int){1}, sizeof(int));
            return client;
        }
        if (errno != EINTR && errno != ECONNABORTED)
            break;
    }
    return -1;
}

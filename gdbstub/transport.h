/* Where the stub waits for GDB. A client can run any code as the guest, so neither kind of socket
 * can be reached from another machine. Each function returns a descriptor, or -1. */
#ifndef GDBSTUB_TRANSPORT_H
#define GDBSTUB_TRANSPORT_H

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

/* On 127.0.0.1. If *port is 0, the system chooses one and *port is set to it. */
int transport_listen_tcp(uint16_t *port, GError **error);

/* Only this user can connect. The caller removes the file. */
int transport_listen_unix(const char *path, GError **error);

/* Gives up when `cancelled` says so. */
int transport_accept(int listener, bool (*cancelled)(void));

/* Waits until one of two descriptors can be read, and returns it. Either may be -1. Gives up when
 * `cancelled` says so. */
int transport_wait(int first, int second, bool (*cancelled)(void));

#endif

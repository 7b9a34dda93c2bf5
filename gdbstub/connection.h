/* Frames packets as $BODY#CHECKSUM, acknowledges them, and notices Ctrl-C and a client that has
 * gone. See "Overview" in the Remote Protocol appendix of GDB's manual. */
#ifndef GDBSTUB_CONNECTION_H
#define GDBSTUB_CONNECTION_H

#include "gdbstub/packet.h"

enum { MAX_PACKET = 0x20000 };

typedef struct Connection {
    int input, output;
    bool (*cancelled)(void);
    bool acknowledging, owes_acknowledgement;
    bool heard;      /* the client has sent something */
    bool closed;     /* it has gone, or this process is ending */
    bool interrupt;  /* it has sent Ctrl-C, which nothing has acted on yet */
    int write_error; /* the errno that closed it, unless that only says that the client has gone */
    size_t start, end;
    char unread[1 << 14];
    GString *received, *sent;
    unsigned sleeps_due; /* waits for a packet that will not begin by polling */
} Connection;

void connection_open(Connection *connection, int input, int output, bool (*cancelled)(void));
void connection_close(Connection *connection);

/* Waits for a packet with a good checksum. One that is too long is answered with an error. The
 * packet lasts until the next call. False once the connection is closed. */
bool connection_receive(Connection *connection, Packet *packet);

/* The next packet to be sent carries the acknowledgement with it. Call this if that may take a
 * while, or GDB will repeat itself. */
void connection_acknowledge(Connection *connection);

void connection_send(Connection *connection, const GString *body);

/* For while the program runs: takes in what has arrived, without waiting. */
void connection_poll(Connection *connection);

/* Whether the start of a packet has arrived. */
bool connection_has_packet(const Connection *connection);

#endif

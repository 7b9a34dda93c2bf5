#include "gdbstub/connection.h"

#include "gdbstub/transport.h"

#include <errno.h>
#include <poll.h>
#include <sched.h>
#include <unistd.h>

enum { CTRL_C = 3 };

void connection_open(Connection *connection, int input, int output, bool (*cancelled)(void))
{
    *connection = (Connection){.input = input,
                               .output = output,
                               .cancelled = cancelled,
                               .acknowledging = true,
                               .received = g_string_new(NULL),
                               .sent = g_string_new(NULL)};
}

void connection_close(Connection *connection)
{
    g_string_free(g_steal_pointer(&connection->received), TRUE);
    g_string_free(g_steal_pointer(&connection->sent), TRUE);
    connection->closed = true;
}

static void write_all(Connection *connection, const char *bytes, size_t size)
{
    while (size > 0 && !connection->closed) {
        ssize_t written = write(connection->output, bytes, size);
        if (written > 0) {
            bytes += written;
            size -= written;
        }
        bool failed = written < 0 && errno != EINTR;
        if (failed && errno != EPIPE && errno != ECONNRESET)
            connection->write_error = errno;
        connection->closed = failed || connection->cancelled();
    }
}

static bool is_readable(const Connection *connection)
{
    return poll(&(struct pollfd){connection->input, POLLIN, 0}, 1, 0) > 0;
}

static void read_more(Connection *connection)
{
    /* A client that floods a running program loses what it sent, but is still seen to leave. */
    if (connection->start == connection->end || connection->end == sizeof connection->unread)
        connection->start = connection->end = 0;
    ssize_t size = read(connection->input, connection->unread + connection->end,
                        sizeof connection->unread - connection->end);
    if (size > 0) {
        connection->end += size;
        connection->heard = true;
    } else if (size == 0 || (errno != EINTR && errno != EAGAIN)) {
        connection->closed = true;
    }
}

/* GDB's next packet usually comes sooner than a sleeping processor would wake. But a yield that
 * takes long has given way to other work, and while there is that, sleeping is quicker. */
static bool arrives_at_once(Connection *connection)
{
    enum { EAGER_MICROSECONDS = 200, LONG_MICROSECONDS = 1000, SLEEPS = 2000 };
    if (connection->sleeps_due > 0) {
        connection->sleeps_due--;
        return false;
    }
    int64_t start = g_get_monotonic_time(), waited = 0;
    for (; waited < EAGER_MICROSECONDS; waited = g_get_monotonic_time() - start) {
        if (is_readable(connection))
            return !connection->cancelled();
        sched_yield();
    }
    connection->sleeps_due = waited > LONG_MICROSECONDS ? SLEEPS : 0;
    return false;
}

/* -1 once the connection is closed. */
static int next_byte(Connection *connection)
{
    while (connection->start == connection->end && !connection->closed) {
        if (!arrives_at_once(connection) &&
            transport_wait(connection->input, -1, connection->cancelled) < 0)
            connection->closed = true;
        else
            read_more(connection);
    }
    return connection->closed ? -1 : (uint8_t)connection->unread[connection->start++];
}

static bool find_packet(Connection *connection)
{
    for (int byte; (byte = next_byte(connection)) >= 0;) {
        if (byte == '$')
            return true;
        if (byte == CTRL_C)
            connection->interrupt = true;
        else if (byte == '-' && connection->acknowledging)
            write_all(connection, connection->sent->str, connection->sent->len);
    }
    return false;
}

/* Keeps at most one byte more than MAX_PACKET. Returns whether the checksum is right. */
static bool read_body(Connection *connection)
{
    GString *body = g_string_truncate(connection->received, 0);
    uint8_t sum = 0;
    for (int byte; (byte = next_byte(connection)) >= 0 && byte != '#';) {
        if (byte == '$') { /* the packet so far was cut short */
            g_string_truncate(body, 0);
            sum = 0;
            continue;
        }
        sum += byte;
        if (body->len <= MAX_PACKET)
            g_string_append_c(body, byte);
    }
    int high = g_ascii_xdigit_value((char)next_byte(connection));
    int low = g_ascii_xdigit_value((char)next_byte(connection));
    return high == sum >> 4 && low == (sum & 15);
}

/* GDB repeats its first packet every two seconds, and building the program may take longer than
 * that. An answer to each copy would put it out of step. */
static void skip_repeats(Connection *connection)
{
    Packet unread = {connection->unread + connection->start, connection->unread + connection->end};
    for (;;) {
        while (packet_take(&unread, "-"))
            continue;
        connection->start = unread.at - connection->unread;
        if (!packet_take(&unread, "$") || !packet_take(&unread, connection->received->str) ||
            !packet_take(&unread, "#") || !packet_hex(&unread, &(uint8_t){0}, 1))
            return;
    }
}

bool connection_receive(Connection *connection, Packet *packet)
{
    while (find_packet(connection)) {
        bool intact = read_body(connection);
        if (connection->acknowledging && !intact)
            write_all(connection, "-", 1);
        connection->owes_acknowledgement = connection->acknowledging && intact;
        GString *body = connection->received;
        if (intact && body->len <= MAX_PACKET) {
            if (g_str_has_prefix(body->str, "qSupported"))
                skip_repeats(connection);
            *packet = (Packet){body->str, body->str + body->len};
            return true;
        }
        if (intact)
            connection_send(connection, g_string_assign(body, "E01"));
    }
    return false;
}

void connection_acknowledge(Connection *connection)
{
    if (connection->owes_acknowledgement)
        write_all(connection, "+", 1);
    connection->owes_acknowledgement = false;
}

void connection_send(Connection *connection, const GString *body)
{
    if (connection->closed)
        return;
    uint8_t sum = 0;
    for (size_t i = 0; i < body->len; i++)
        sum += (uint8_t)body->str[i];
    GString *frame =
        g_string_assign(connection->sent, connection->owes_acknowledgement ? "+$" : "$");
    g_string_append_len(frame, body->str, (gssize)body->len);
    g_string_append_c(frame, '#');
    reply_hex(frame, &sum, 1);
    write_all(connection, frame->str, frame->len);
    g_string_erase(frame, 0, connection->owes_acknowledgement);
    connection->owes_acknowledgement = false;
}

void connection_poll(Connection *connection)
{
    if (connection->closed)
        return;
    if (is_readable(connection))
        read_more(connection);
    char *unread = connection->unread + connection->start;
    char *ctrl_c = memchr(unread, CTRL_C, connection->end - connection->start);
    if (ctrl_c) {
        *ctrl_c = '+';
        connection->interrupt = true;
    }
    connection->closed |= connection->cancelled();
}

bool connection_has_packet(const Connection *connection)
{
    const char *unread = connection->unread + connection->start;
    return !connection->closed && memchr(unread, '$', connection->end - connection->start);
}

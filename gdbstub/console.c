/* The guest's standard streams, which may be this process's own or may pass through GDB. */
#include "gdbstub/server.h"
#include "gdbstub/transport.h"

#include <errno.h>
#include <termios.h>
#include <unistd.h>

enum {
    PRINT_SIZE = 4096,
    READ_SIZE = 4096,
    READ_ADDRESS = 0x1000, /* any will do: what GDB writes there never reaches the guest */
    FILEIO_EINTR = 4,
};

void server_print(Stub *stub, const char *text, size_t size)
{
    g_autoptr(GString) packet = g_string_new(NULL);
    for (size_t done = 0; done < size; done += PRINT_SIZE) {
        reply_hex(g_string_assign(packet, "O"), text + done, MIN(size - done, PRINT_SIZE));
        connection_send(&stub->connection, packet);
        stub->mid_line = text[size - 1] != '\n';
    }
}

static ssize_t write_output(void *context, int stream, const void *bytes, size_t size)
{
    Stub *stub = context;
    if (stub->config.output_through_gdb && stub->awaited) {
        server_print(stub, bytes, size);
        return (ssize_t)size;
    }
    Console own = console_of_process(-1);
    return own.write(own.context, stub->config.output_through_gdb ? STDERR_FILENO : stream, bytes,
                     size);
}

static ssize_t fail(int cause)
{
    errno = cause;
    return -1;
}

static bool take_written(Packet *packet, char *buffer, size_t size)
{
    uint32_t address, count;
    bool binary = packet_take(packet, "X");
    if (!(binary || packet_take(packet, "M")) || !packet_pair(packet, &address, &count) ||
        !packet_take(packet, ":"))
        return false;
    uint32_t offset = address - READ_ADDRESS;
    return offset <= size && count <= size - offset &&
           (binary ? packet_binary : packet_hex)(packet, buffer + offset, count);
}

/* "File-I/O Remote Protocol Extension": GDB writes what it has read to memory, and then says how
 * much that was. */
static ssize_t read_through_gdb(Stub *stub, char *buffer, size_t size)
{
    Connection *connection = &stub->connection;
    size = MIN(size, READ_SIZE);
    memset(buffer, 0, size);
    g_autoptr(GString) text = g_string_new(NULL);
    g_string_printf(text, "Fread,0,%x,%zx", READ_ADDRESS, size);
    connection_send(connection, text);
    for (Packet packet; connection_receive(connection, &packet);) {
        if (!packet_take(&packet, "F")) {
            bool taken = take_written(&packet, buffer, size);
            connection_send(connection, g_string_assign(text, taken ? "OK" : "E01"));
            continue;
        }
        connection_acknowledge(connection);
        uint32_t count = 0, cause = 0;
        bool failed = packet_take(&packet, "-");
        packet_number(&packet, &count);
        if (packet_take(&packet, ","))
            packet_number(&packet, &cause);
        connection->interrupt |= packet_take(&packet, ",C");
        return failed ? fail(cause == FILEIO_EINTR ? EINTR : EIO) : (ssize_t)MIN(count, size);
    }
    return fail(EINTR);
}

/* False if the client wants the program to stop first. */
static bool wait_for_input(Stub *stub)
{
    Connection *connection = &stub->connection;
    for (;;) {
        if (stub->detached ? connection_has_packet(connection)
                           : stub->awaited && (connection->interrupt || connection->closed))
            return false;
        int client = connection->closed ? -1 : connection->input;
        int ready = transport_wait(client, stub->input, stub->config.cancelled);
        if (ready < 0 || ready == stub->input)
            return ready >= 0;
        connection_poll(connection);
    }
}

/* GDB's full-screen mode leaves the terminal raw while the program runs. */
static bool cook_terminal(int input, struct termios *before)
{
    if (tcgetattr(input, before) != 0 || before->c_lflag & ICANON)
        return false;
    struct termios cooked = *before;
    cooked.c_lflag |= ICANON | ECHO | ISIG;
    cooked.c_iflag |= ICRNL;
    return tcsetattr(input, TCSANOW, &cooked) == 0;
}

static ssize_t read_input(void *context, void *buffer, size_t size)
{
    Stub *stub = context;
    if (stub->input == STUB_INPUT_FROM_GDB)
        return stub->awaited ? read_through_gdb(stub, buffer, size) : 0;
    struct termios before;
    bool cooked = stub->config.full_screen && cook_terminal(stub->input, &before);
    ssize_t count = wait_for_input(stub) ? read(stub->input, buffer, size) : fail(EINTR);
    if (cooked) {
        int cause = errno;
        tcsetattr(stub->input, TCSANOW, &before);
        errno = cause;
    }
    return count;
}

Console server_console(Stub *stub)
{
    /* The stub flushes what is held back every millisecond or so, and at every stop. */
    return (Console){.read = read_input, .write = write_output, .context = stub};
}

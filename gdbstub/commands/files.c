/* Lets GDB fetch the program's symbols. They are served from memory, and no name leads to the
 * disk. See "Host I/O Packets" in GDB's manual. */
#include "gdbstub/commands/commands.h"

enum { THE_DESCRIPTOR = 3, FILEIO_RDONLY = 0, FILEIO_READABLE_FILE = 0100444 };
enum { FILEIO_ENOENT = 2, FILEIO_EBADF = 9, FILEIO_EROFS = 30 };

/* After each seek GDB reads ahead as far as it is let, and from a pipe it makes a system call for
 * every byte. It asks again for whatever more it needs. */
enum { LONGEST_READ = 2048 };

static bool refuse(GString *reply, unsigned cause)
{
    g_string_printf(reply, "F-1,%x", cause);
    return true;
}

static bool reply_data(GString *reply, const void *bytes, size_t size)
{
    g_string_printf(reply, "F%zx;", size);
    reply_binary(reply, bytes, size);
    return true;
}

bool answer_program_name(Stub *stub, Packet *packet, GString *reply)
{
    uint32_t process;
    packet_number(packet, &process);
    const char *name = stub->config.symbols_name;
    return name && packet_take(packet, ":") && reply_portion(packet, reply, name, strlen(name));
}

/* GDB takes the prefix off, but another client may not. */
static bool names_symbols(const Stub *stub, const char *name)
{
    const char *own = stub->config.symbols_name;
    return own && (g_str_equal(name, own) || g_str_equal(name, own + strlen(STUB_FILE_PREFIX)));
}

bool answer_open(Stub *stub, Packet *packet, GString *reply)
{
    g_autofree char *name = packet_hex_string(packet);
    uint32_t flags, mode;
    if (!name || !packet_take(packet, ",") || !packet_pair(packet, &flags, &mode))
        return false;
    if (flags != FILEIO_RDONLY)
        return refuse(reply, FILEIO_EROFS);
    if (!names_symbols(stub, name))
        return refuse(reply, FILEIO_ENOENT);
    if (stub->handover == HANDOVER_REPORTED)
        stub->handover = HANDOVER_READ;
    g_string_printf(reply, "F%x", THE_DESCRIPTOR);
    return true;
}

static bool take_descriptor(const Stub *stub, Packet *packet)
{
    uint32_t descriptor;
    return stub->config.symbols && packet_number(packet, &descriptor) &&
           descriptor == THE_DESCRIPTOR;
}

bool answer_read_file(Stub *stub, Packet *packet, GString *reply)
{
    if (!take_descriptor(stub, packet))
        return refuse(reply, FILEIO_EBADF);
    uint32_t count, offset;
    if (!packet_take(packet, ",") || !packet_pair(packet, &count, &offset))
        return false;
    size_t size;
    const char *bytes = g_bytes_get_data(stub->config.symbols, &size);
    offset = MIN(offset, size);
    return reply_data(reply, bytes + offset, MIN(MIN(count, LONGEST_READ), size - offset));
}

bool answer_file_status(Stub *stub, Packet *packet, GString *reply)
{
    if (!take_descriptor(stub, packet))
        return refuse(reply, FILEIO_EBADF);
    /* The protocol's struct stat, as big-endian words: st_mode, and the low half of st_size. */
    uint32_t status[16] = {[2] = GUINT32_TO_BE(FILEIO_READABLE_FILE),
                           [8] = GUINT32_TO_BE(g_bytes_get_size(stub->config.symbols))};
    return reply_data(reply, status, sizeof status);
}

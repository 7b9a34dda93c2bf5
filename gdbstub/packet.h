/* Reads the fields of a packet's body, and writes those of a reply. A read that fails returns
 * false or NULL, and no read goes past the end. */
#ifndef GDBSTUB_PACKET_H
#define GDBSTUB_PACKET_H

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

/* The part that has not been read. */
typedef struct Packet {
    const char *at, *end;
} Packet;

static inline bool packet_done(const Packet *packet)
{
    return packet->at == packet->end;
}

/* Takes this text if it comes next. */
bool packet_take(Packet *packet, const char *text);

bool packet_number(Packet *packet, uint32_t *number);

/* Two numbers with a comma between. */
bool packet_pair(Packet *packet, uint32_t *first, uint32_t *second);

/* Exactly `size` bytes, as two digits each. */
bool packet_hex(Packet *packet, void *bytes, size_t size);

/* As many bytes as there are digits for, as a string for g_free. NULL if one is zero. */
char *packet_hex_string(Packet *packet);

/* Exactly `size` bytes, in which } escapes the next. */
bool packet_binary(Packet *packet, void *bytes, size_t size);

void reply_hex(GString *reply, const void *bytes, size_t size);
void reply_binary(GString *reply, const void *bytes, size_t size);

#endif

#include "gdbstub/packet.h"

enum { ESCAPE = '}', ESCAPE_FLIP = 0x20 };

bool packet_take(Packet *packet, const char *text)
{
    size_t length = strlen(text);
    if ((size_t)(packet->end - packet->at) < length || memcmp(packet->at, text, length) != 0)
        return false;
    packet->at += length;
    return true;
}

static int digit_at(const Packet *packet, ptrdiff_t offset)
{
    return offset < packet->end - packet->at ? g_ascii_xdigit_value(packet->at[offset]) : -1;
}

bool packet_number(Packet *packet, uint32_t *number)
{
    const char *start = packet->at;
    *number = 0;
    for (int digit; (digit = digit_at(packet, 0)) >= 0; packet->at++) {
        if (*number >> 28)
            return false;
        *number = *number << 4 | digit;
    }
    return packet->at > start;
}

bool packet_pair(Packet *packet, uint32_t *first, uint32_t *second)
{
    return packet_number(packet, first) && packet_take(packet, ",") &&
           packet_number(packet, second);
}

bool packet_hex(Packet *packet, void *bytes, size_t size)
{
    for (size_t i = 0; i < size; i++, packet->at += 2) {
        int high = digit_at(packet, 0), low = digit_at(packet, 1);
        if (high < 0 || low < 0)
            return false;
        ((uint8_t *)bytes)[i] = high << 4 | low;
    }
    return true;
}

char *packet_hex_string(Packet *packet)
{
    GString *text = g_string_new(NULL);
    for (char byte; packet_hex(packet, &byte, 1);)
        g_string_append_c(text, byte);
    return g_string_free(text, strlen(text->str) < text->len);
}

bool packet_binary(Packet *packet, void *bytes, size_t size)
{
    for (size_t i = 0; i < size; i++) {
        bool escaped = !packet_done(packet) && *packet->at == ESCAPE;
        packet->at += escaped;
        if (packet_done(packet))
            return false;
        ((uint8_t *)bytes)[i] = *packet->at++ ^ (escaped ? ESCAPE_FLIP : 0);
    }
    return true;
}

void reply_hex(GString *reply, const void *bytes, size_t size)
{
    static const char digits[] = "0123456789abcdef";
    for (const uint8_t *byte = bytes; size > 0; byte++, size--) {
        g_string_append_c(reply, digits[*byte >> 4]);
        g_string_append_c(reply, digits[*byte & 15]);
    }
}

void reply_binary(GString *reply, const void *bytes, size_t size)
{
    for (const char *byte = bytes; size > 0; byte++, size--) {
        bool special = *byte == '$' || *byte == '#' || *byte == '*' || *byte == ESCAPE;
        if (special)
            g_string_append_c(reply, ESCAPE);
        g_string_append_c(reply, special ? *byte ^ ESCAPE_FLIP : *byte);
    }
}

/* Packets that ask what the stub and its target are, and `monitor` commands. */
#include "gdbstub/commands/commands.h"
#include "gdbstub/registers.h"

static bool is_linux_program(const Stub *stub)
{
    return image_runtime(stub->config.image) == RUNTIME_LINUX;
}

static bool client_offers(const Packet *packet, const char *feature)
{
    return memmem(packet->at, packet->end - packet->at, feature, strlen(feature)) != NULL;
}

bool answer_supported(Stub *stub, Packet *packet, GString *reply)
{
    /* Without vContSupported, GDB steps by planting breakpoints. */
    g_string_printf(reply,
                    "PacketSize=%x;qXfer:features:read+;vContSupported+;"
                    "ConditionalBreakpoints+;ReverseStep+;ReverseContinue+",
                    MAX_PACKET);
    if (stub->config.symbols)
        g_string_append(reply, ";qXfer:exec-file:read+");
    bool handing_over = stub->config.symbols && client_offers(packet, "exec-events+") &&
                        frames_need_enriching(stub->config.image);
    stub->handover = handing_over ? HANDOVER_DUE : HANDOVER_NONE;
    g_string_append(reply, handing_over ? ";exec-events+" : ";QStartNoAckMode+");
    if (is_linux_program(stub))
        g_string_append(reply, ";qXfer:auxv:read+");
    return true;
}

bool answer_no_acknowledgements(Stub *stub, Packet *packet G_GNUC_UNUSED,
                                GString *reply G_GNUC_UNUSED)
{
    stub->connection.acknowledging = false;
    return true;
}

bool reply_portion(Packet *packet, GString *reply, const void *bytes, size_t size)
{
    uint32_t offset, length;
    if (!packet_pair(packet, &offset, &length) || offset > size)
        return false;
    length = MIN(length, size - offset);
    g_string_assign(reply, offset + length < size ? "m" : "l");
    if (length > 0)
        reply_binary(reply, (const char *)bytes + offset, length);
    return true;
}

bool answer_description(Stub *stub, Packet *packet, GString *reply)
{
    g_autofree char *xml =
        registers_description(image_profile(stub->config.image), is_linux_program(stub));
    return packet_take(packet, "target.xml:") && reply_portion(packet, reply, xml, strlen(xml));
}

/* From this GDB learns where a position-independent program and its dynamic linker lie. */
bool answer_auxv(Stub *stub, Packet *packet, GString *reply)
{
    size_t size;
    const void *auxv = g_bytes_get_data(stub->auxv, &size);
    return reply_portion(packet, reply, auxv, size);
}

static char *run_monitor(const Stub *stub, const char *name)
{
    for (const Monitor *monitor = stub->config.monitors; monitor->name; monitor++)
        if (strcmp(name, monitor->name) == 0)
            return stub->debuggee ? monitor->run(stub->config.context)
                                  : g_strdup("The program is not running. Start it with 'run'.\n");

    bool asked = !*name || strcmp(name, "help") == 0;
    GString *help = g_string_new(asked ? "" : "There is no such command. These are armlet's:\n");
    for (const Monitor *monitor = stub->config.monitors; monitor->name; monitor++)
        g_string_append_printf(help, "monitor %-6s %s\n", monitor->name, monitor->help);
    return g_string_free(help, FALSE);
}

bool answer_monitor(Stub *stub, Packet *packet, GString *reply G_GNUC_UNUSED)
{
    g_autofree char *name = packet_hex_string(packet);
    if (!name || !packet_done(packet))
        return false;
    g_autofree char *text = run_monitor(stub, g_strstrip(name));
    server_print(stub, text, strlen(text));
    return true;
}

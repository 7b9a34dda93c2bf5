/* Packets that read and write registers and memory. */
#include "gdbstub/commands/commands.h"
#include "gdbstub/registers.h"

enum { MAX_REGISTERS = 64, MAX_SPANS = 1024 };

static void reply_register(const Cpu *cpu, unsigned number, GString *reply)
{
    uint64_t value = register_read(cpu, number);
    reply_hex(reply, &value, register_size(cpu, number));
}

bool answer_read_registers(Stub *stub, Packet *packet G_GNUC_UNUSED, GString *reply)
{
    const Cpu *cpu = &stub->debuggee->m->cpu;
    for (unsigned number = 0; register_size(cpu, number); number++)
        reply_register(cpu, number, reply);
    return true;
}

bool answer_read_register(Stub *stub, Packet *packet, GString *reply)
{
    const Cpu *cpu = &stub->debuggee->m->cpu;
    uint32_t number;
    unsigned first;
    if (!packet_number(packet, &number) || !packet_done(packet))
        return false;
    if (register_is_quad(cpu, number, &first)) {
        reply_register(cpu, first, reply);
        reply_register(cpu, first + 1, reply);
    } else if (register_size(cpu, number)) {
        reply_register(cpu, number, reply);
    }
    return reply->len > 0;
}

bool answer_write_registers(Stub *stub, Packet *packet, GString *reply G_GNUC_UNUSED)
{
    const Cpu before = stub->debuggee->m->cpu;
    uint64_t values[MAX_REGISTERS] = {0};
    unsigned count = 0;
    for (; register_size(&before, count); count++)
        if (!packet_hex(packet, &values[count], register_size(&before, count)))
            return false;
    if (!packet_done(packet))
        return false;
    for (unsigned number = 0; number < count; number++)
        if (values[number] != register_read(&before, number))
            debuggee_set_register(stub->debuggee, number, values[number]);
    return true;
}

/* GDB's `load` writes the program's sections and then points pc at its entry. */
static bool completes_load(const Stub *stub, uint32_t pc)
{
    if ((pc & ~1u) != stub->entry || stub->debuggee->m->progress.instructions == 0)
        return false;
    for (unsigned i = 0; i < stub->written->len; i++) {
        Span span = g_array_index(stub->written, Span, i);
        if (stub->entry - span.address < span.size)
            return true;
    }
    return false;
}

/* Start-up code expects a fresh stack, heap and .bss, so what was loaded moves to a fresh run. */
static bool restart_as_loaded(Stub *stub)
{
    g_autoptr(GArray) spans = g_array_copy(stub->written);
    g_autoptr(GPtrArray) contents = g_ptr_array_new_with_free_func(g_free);
    for (unsigned i = 0; i < spans->len; i++) {
        Span span = g_array_index(spans, Span, i);
        g_ptr_array_add(contents, g_malloc0(span.size));
        debuggee_read(stub->debuggee, span.address, contents->pdata[i], span.size);
    }
    Debuggee *old = stub->debuggee;
    const DebugPoints *points = &old->m->points;
    g_autoptr(GArray) breakpoints = g_array_new(FALSE, FALSE, sizeof(uint32_t));
    g_array_append_vals(breakpoints, points->breakpoints, points->breakpoint_count);

    g_autoptr(GError) error = NULL;
    if (!server_start_run(stub, false, &error)) {
        stub->config.complain(stub->config.context, error);
        return false;
    }
    for (unsigned i = 0; i < spans->len; i++) {
        Span span = g_array_index(spans, Span, i);
        debuggee_write(stub->debuggee, span.address, contents->pdata[i], span.size);
    }
    for (unsigned i = 0; i < breakpoints->len; i++)
        breakpoint_add(stub->debuggee->m, g_array_index(breakpoints, uint32_t, i));
    return true;
}

static bool write_quad(Debuggee *debuggee, unsigned first, Packet *packet)
{
    uint64_t halves[2];
    if (!packet_hex(packet, halves, sizeof halves) || !packet_done(packet))
        return false;
    debuggee_set_register(debuggee, first, halves[0]);
    debuggee_set_register(debuggee, first + 1, halves[1]);
    return true;
}

bool answer_write_register(Stub *stub, Packet *packet, GString *reply G_GNUC_UNUSED)
{
    uint32_t number;
    uint64_t value = 0;
    if (!packet_number(packet, &number) || !packet_take(packet, "="))
        return false;
    unsigned first;
    if (register_is_quad(&stub->debuggee->m->cpu, number, &first))
        return write_quad(stub->debuggee, first, packet);
    size_t size = register_size(&stub->debuggee->m->cpu, number);
    if (!size || !packet_hex(packet, &value, size) || !packet_done(packet))
        return false;
    if (number == REG_PC && completes_load(stub, value))
        return restart_as_loaded(stub);
    debuggee_set_register(stub->debuggee, number, value);
    return true;
}

bool answer_read_memory(Stub *stub, Packet *packet, GString *reply)
{
    uint32_t address, size;
    if (!packet_pair(packet, &address, &size) || !packet_done(packet))
        return false;
    size = MIN(size, MAX_PACKET / 2);
    g_autofree uint8_t *bytes = g_malloc(size);
    size = size ? debuggee_read(stub->debuggee, address, bytes, size) : 0;
    reply_hex(reply, bytes, size);
    return size > 0;
}

static void note_written(GArray *written, uint32_t address, uint32_t size)
{
    Span *last = written->len ? &g_array_index(written, Span, written->len - 1) : NULL;
    if (last && (uint64_t)last->address + last->size == address)
        last->size += size;
    else if (written->len < MAX_SPANS)
        g_array_append_val(written, ((Span){address, size}));
}

static bool write_memory(Stub *stub, Packet *packet, bool (*decode)(Packet *, void *, size_t))
{
    uint32_t address, size;
    if (!packet_pair(packet, &address, &size) || !packet_take(packet, ":") || size > MAX_PACKET)
        return false;
    g_autofree uint8_t *bytes = g_malloc(size);
    if (!decode(packet, bytes, size) || !packet_done(packet) ||
        debuggee_write(stub->debuggee, address, bytes, size) < size)
        return false;
    if (size > 0)
        note_written(stub->written, address, size);
    return true;
}

bool answer_write_memory(Stub *stub, Packet *packet, GString *reply G_GNUC_UNUSED)
{
    return write_memory(stub, packet, packet_hex);
}

bool answer_write_binary(Stub *stub, Packet *packet, GString *reply G_GNUC_UNUSED)
{
    return write_memory(stub, packet, packet_binary);
}

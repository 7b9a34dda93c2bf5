/* Packets that insert and remove breakpoints and watchpoints: TYPE,ADDRESS,KIND. */
#include "gdbstub/commands/commands.h"

/* Types 0 and 1, software and hardware breakpoints, are the same thing here. */
static const WatchKind watch_kinds[] = {[2] = WATCH_WRITE, [3] = WATCH_READ, [4] = WATCH_ACCESS};

/* The kind is 0 for a breakpoint. */
static bool take_point(Packet *packet, Watchpoint *point)
{
    uint32_t type;
    if (!packet_number(packet, &type) || type >= G_N_ELEMENTS(watch_kinds) ||
        !packet_take(packet, ",") || !packet_pair(packet, &point->address, &point->size))
        return false;
    point->kind = watch_kinds[type];
    return true;
}

static bool take_conditions(Packet *packet, GPtrArray *conditions)
{
    while (packet_take(packet, ";X") || packet_take(packet, "X")) {
        uint32_t size;
        if (!packet_number(packet, &size) || !packet_take(packet, ",") || size > MAX_PACKET)
            return false;
        uint8_t *code = g_malloc(size);
        g_ptr_array_add(conditions, g_bytes_new_take(code, size));
        if (!packet_hex(packet, code, size))
            return false;
    }
    return packet_done(packet);
}

bool answer_insert_point(Stub *stub, Packet *packet, GString *reply G_GNUC_UNUSED)
{
    Watchpoint point;
    if (!take_point(packet, &point))
        return false;
    if (point.kind)
        return point.size > 0 && watchpoint_add(stub->debuggee->m, point);
    g_autoptr(GPtrArray) conditions = g_ptr_array_new_with_free_func((GDestroyNotify)g_bytes_unref);
    return take_conditions(packet, conditions) &&
           debuggee_add_breakpoint(stub->debuggee, point.address & ~1u, conditions);
}

bool answer_remove_point(Stub *stub, Packet *packet, GString *reply G_GNUC_UNUSED)
{
    Watchpoint point;
    if (!take_point(packet, &point))
        return false;
    if (point.kind)
        watchpoint_remove(stub->debuggee->m, point);
    else
        debuggee_remove_breakpoint(stub->debuggee, point.address & ~1u);
    return true;
}

bool answer_watches(Stub *stub, Packet *packet, GString *reply G_GNUC_UNUSED)
{
    WatchPlan *plan = watch_plan_read(packet);
    watch_filter_set_plan(stub->debuggee->watches, plan);
    return plan != NULL;
}

/* Packets that move the program, and the stop replies that answer them. */
#include "gdbstub/commands/commands.h"
#include "gdbstub/registers.h"
#include "loader/symbols.h"

/* GDB's own numbers, from its signals.def. */
enum { SIGNAL_NONE = 0, SIGNAL_TRAP = 5, SIGNAL_ABORT = 6, SIGNAL_CPU_LIMIT = 24 };

static unsigned signal_from_linux(unsigned number)
{
    static const uint8_t numbers[] = {0,  1,  2,  3,  4,  5,  6,  10, 8,  9,  30,
                                      11, 31, 13, 14, 15, 15, 20, 19, 17, 18, 21,
                                      22, 16, 24, 25, 26, 27, 28, 23, 32, 12};
    return number < G_N_ELEMENTS(numbers) ? numbers[number] : SIGNAL_ABORT;
}

static unsigned signal_for(const Stop *stop)
{
    if (stop->reason <= STOP_WATCHPOINT)
        return SIGNAL_TRAP;
    if (stop_is_exit(stop))
        return SIGNAL_NONE;
    int status = stop_exit_status(stop);
    if (status > 128)
        return signal_from_linux(status - 128);
    return stop->reason == STOP_HOST_ERROR ? SIGNAL_ABORT : SIGNAL_CPU_LIMIT;
}

/* Whether the program can go no further as it is. It stays for the user to look at, or to go back
 * from, and that includes one that halts with its answer in registers. */
static bool is_final(const Stop *stop)
{
    return stop->reason > STOP_INTERRUPTED && stop->reason != STOP_BKPT;
}

static void reply_ended(Stub *stub, GString *reply, int status, unsigned signal)
{
    if (signal == SIGNAL_NONE)
        g_string_printf(reply, "W%02x", status & 0xff);
    else
        g_string_printf(reply, "X%02x", signal);
    stub->status = status;
    server_end_run(stub);
}

bool answer_stop_reason(Stub *stub, Packet *packet G_GNUC_UNUSED, GString *reply)
{
    if (!stub->debuggee || stub->detached) {
        g_string_printf(reply, "W%02x", stub->status & 0xff);
        return true;
    }
    const Stop *stop = &stub->debuggee->stop;
    if (stop->reason == STOP_EXIT) {
        reply_ended(stub, reply, stop_exit_status(stop), SIGNAL_NONE);
        return true;
    }
    /* After a trap within the range, GDB would go on stepping. It takes the registers below only if
     * the thread is named first. */
    g_string_printf(reply, "T%02xthread:1;",
                    stub->debuggee->left_frame ? SIGNAL_NONE : signal_for(stop));
    if (stop->reason == STOP_WATCHPOINT) {
        const char *kind = stop->value == WATCH_WRITE ? "" : stop->value == WATCH_READ ? "r" : "a";
        g_string_append_printf(reply, "%swatch:%x;", kind, stop->address);
    }
    if (stub->handover == HANDOVER_DUE) {
        g_string_append(reply, "exec:");
        reply_hex(reply, stub->config.symbols_name, strlen(stub->config.symbols_name));
        g_string_append_c(reply, ';');
        stub->handover = HANDOVER_REPORTED;
        return true;
    }
    /* With these in hand, GDB seldom has to ask for the rest. */
    for (unsigned number = 0; number <= REGISTER_STATUS; number++) {
        uint32_t value = register_read(&stub->debuggee->m->cpu, number);
        g_string_append_printf(reply, "%02x:", number);
        reply_hex(reply, &value, sizeof value);
        g_string_append_c(reply, ';');
    }
    return true;
}

typedef struct Motion {
    bool stepping, backwards;
    uint32_t signal;
    StepRange range;
} Motion;

/* False if it came to the beginning of history. */
static bool travel(Stub *stub, Motion motion)
{
    Debuggee *debuggee = stub->debuggee;
    if (stub->connection.interrupt) /* it came between two of GDB's many small steps */
        debuggee->stop = (Stop){.reason = STOP_INTERRUPTED};
    else if (motion.backwards)
        return debuggee_run_back(debuggee, motion.stepping ? 1 : UINT64_MAX);
    else if (motion.stepping)
        debuggee_step(debuggee, motion.range);
    else
        debuggee_continue(debuggee);
    return true;
}

static bool move(Stub *stub, Motion motion, GString *reply)
{
    bool asked_for = stub->handover != HANDOVER_READ;
    stub->handover = HANDOVER_NONE;
    if (!asked_for)
        return answer_stop_reason(stub, NULL, reply);
    const Stop *stop = &stub->debuggee->stop;
    if (!motion.backwards && is_final(stop) && !stub->debuggee->edited) {
        reply_ended(stub, reply, stop_exit_status(stop), signal_for(stop));
        return true;
    }
    const Outsider *caller = stub->config.caller;
    if (!motion.backwards && caller && stop->reason == STOP_BKPT &&
        stub->debuggee->m->cpu.r[REG_PC] == caller->return_address) {
        reply_ended(stub, reply, 0, SIGNAL_NONE);
        return true;
    }
    /* A guest has no handlers. GDB hands back a fault's signal even when the cause is mended. */
    if (motion.signal != SIGNAL_NONE && motion.signal != signal_for(stop)) {
        reply_ended(stub, reply, 128 + (int)(motion.signal & 0x7f), motion.signal);
        return true;
    }
    g_array_set_size(stub->written, 0);
    stub->awaited = true;
    bool within_history = travel(stub, motion);
    server_explain_stop(stub);
    if (stub->config.full_screen && stub->mid_line) /* or GDB would draw its prompt over it */
        server_print(stub, "\n", 1);
    stub->awaited = false;
    if (stop->reason == STOP_INTERRUPTED ||
        watch_filter_holds_interruption(stub->debuggee->watches))
        stub->connection.interrupt = false;
    answer_stop_reason(stub, NULL, reply);
    if (!within_history)
        g_string_append(reply, "replaylog:begin;");
    return true;
}

static bool take_signal(Packet *packet, Motion *motion)
{
    return packet_number(packet, &motion->signal) && motion->signal <= UINT8_MAX;
}

/* The old packets may end with an address to go on from. */
static bool move_from(Stub *stub, Packet *packet, Motion motion, GString *reply)
{
    if (!packet_done(packet)) {
        uint32_t address;
        packet_take(packet, ";");
        if (!packet_number(packet, &address) || !packet_done(packet))
            return false;
        debuggee_set_register(stub->debuggee, REG_PC, address);
    }
    return move(stub, motion, reply);
}

bool answer_continue(Stub *stub, Packet *packet, GString *reply)
{
    return move_from(stub, packet, (Motion){0}, reply);
}

bool answer_step(Stub *stub, Packet *packet, GString *reply)
{
    return move_from(stub, packet, (Motion){.stepping = true}, reply);
}

bool answer_continue_with_signal(Stub *stub, Packet *packet, GString *reply)
{
    Motion motion = {0};
    return take_signal(packet, &motion) && move_from(stub, packet, motion, reply);
}

bool answer_step_with_signal(Stub *stub, Packet *packet, GString *reply)
{
    Motion motion = {.stepping = true};
    return take_signal(packet, &motion) && move_from(stub, packet, motion, reply);
}

/* In assembly, only `until` gives a range of several lines. */
static bool take_range(const Stub *stub, Packet *packet, StepRange *range)
{
    if (!packet_pair(packet, &range->start, &range->end))
        return false;
    Image *image = stub->config.image;
    SourceLine first, last;
    range->one_frame = code_kind(image_code(image), range->start) == CODE_HAND &&
                       line_of_instruction(image, range->start, &first) &&
                       line_of_instruction(image, range->end - 1, &last) &&
                       first.number != last.number;
    return true;
}

/* There is one thread, so the first action is the one that applies. */
bool answer_resume(Stub *stub, Packet *packet, GString *reply)
{
    Motion motion = {.stepping = !packet_done(packet) && g_ascii_tolower(*packet->at) != 'c'};
    bool understood;
    if (packet_take(packet, "r"))
        understood = take_range(stub, packet, &motion.range);
    else if (packet_take(packet, "C") || packet_take(packet, "S"))
        understood = take_signal(packet, &motion);
    else
        understood = packet_take(packet, "c") || packet_take(packet, "s");
    return understood && move(stub, motion, reply);
}

bool answer_step_back(Stub *stub, Packet *packet G_GNUC_UNUSED, GString *reply)
{
    return move(stub, (Motion){.backwards = true, .stepping = true}, reply);
}

bool answer_continue_back(Stub *stub, Packet *packet G_GNUC_UNUSED, GString *reply)
{
    return move(stub, (Motion){.backwards = true}, reply);
}

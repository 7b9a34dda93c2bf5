#include "gdbstub/commands/commands.h"

enum {
    NEEDS_PROGRAM = 1 << 0,
    WHOLE = 1 << 1,          /* nothing follows the name */
    REGISTER_WRITE = 1 << 2, /* more may follow, so the registers may not make sense yet */
    NO_REPLY = 1 << 3,
    PROMPT = 1 << 4, /* common, and never slow, so the reply can carry the acknowledgement */
};

/* The first whose name begins the packet answers it, with a function or a fixed reply. */
static const struct Row {
    const char *name;
    Command *answer;
    unsigned flags;
    const char *reply;
} rows[] = {
    {"m", answer_read_memory, NEEDS_PROGRAM | PROMPT, NULL},
    {"M", answer_write_memory, NEEDS_PROGRAM, NULL},
    {"X", answer_write_binary, NEEDS_PROGRAM, NULL},
    {"g", answer_read_registers, NEEDS_PROGRAM | WHOLE, NULL},
    {"G", answer_write_registers, NEEDS_PROGRAM | REGISTER_WRITE, NULL},
    {"p", answer_read_register, NEEDS_PROGRAM, NULL},
    {"P", answer_write_register, NEEDS_PROGRAM | REGISTER_WRITE, NULL},
    {"Z", answer_insert_point, NEEDS_PROGRAM | PROMPT, NULL},
    {"z", answer_remove_point, NEEDS_PROGRAM | PROMPT, NULL},
    {"Qarmlet.Watches", answer_watches, NEEDS_PROGRAM, NULL},

    {"?", answer_stop_reason, WHOLE, NULL},
    {"vCont?", NULL, WHOLE, "vCont;c;C;s;S;r"},
    {"vCont;", answer_resume, NEEDS_PROGRAM, NULL},
    {"c", answer_continue, NEEDS_PROGRAM, NULL},
    {"C", answer_continue_with_signal, NEEDS_PROGRAM, NULL},
    {"s", answer_step, NEEDS_PROGRAM, NULL},
    {"S", answer_step_with_signal, NEEDS_PROGRAM, NULL},
    {"bs", answer_step_back, NEEDS_PROGRAM | WHOLE, NULL},
    {"bc", answer_continue_back, NEEDS_PROGRAM | WHOLE, NULL},

    {"!", answer_extended, WHOLE, NULL},
    {"vRun;", answer_run, 0, NULL},
    {"vKill;", answer_kill, 0, NULL},
    {"k", answer_kill, WHOLE | NO_REPLY, NULL},
    {"D", answer_detach, NEEDS_PROGRAM, NULL},
    {"H", NULL, 0, "OK"},             /* there is one thread to choose, */
    {"T", NULL, NEEDS_PROGRAM, "OK"}, /* and it is alive */
    {"qC", NULL, WHOLE, "QC1"},
    {"qfThreadInfo", answer_threads, WHOLE, NULL},
    {"qsThreadInfo", NULL, WHOLE, "l"},
    {"qAttached", NULL, 0, "0"}, /* so that quitting kills the program */

    {"qSupported", answer_supported, 0, NULL},
    {"QStartNoAckMode", answer_no_acknowledgements, WHOLE, NULL},
    {"qRcmd,", answer_monitor, 0, NULL},
    {"qXfer:features:read:", answer_description, 0, NULL},
    {"qXfer:auxv:read::", answer_auxv, NEEDS_PROGRAM, NULL},
    {"qXfer:exec-file:read:", answer_program_name, 0, NULL},
    {"vFile:open:", answer_open, 0, NULL},
    {"vFile:pread:", answer_read_file, 0, NULL},
    {"vFile:fstat:", answer_file_status, 0, NULL},
    {"vFile:close:", NULL, 0, "F0"},
};

static const struct Row *find_row(Packet *packet)
{
    for (size_t i = 0; i < G_N_ELEMENTS(rows); i++) {
        Packet rest = *packet;
        if (packet_take(&rest, rows[i].name) && (!(rows[i].flags & WHOLE) || packet_done(&rest))) {
            *packet = rest;
            return &rows[i];
        }
    }
    return NULL;
}

bool commands_answer(Stub *stub, Packet *packet, GString *reply)
{
    const struct Row *row = find_row(packet);
    if (!row)
        return true; /* an empty reply says that the packet is unknown */
    if (!(row->flags & PROMPT) && stub->handover != HANDOVER_READ)
        connection_acknowledge(&stub->connection);
    bool has_program = stub->debuggee && !stub->detached;
    if (has_program && !(row->flags & REGISTER_WRITE))
        debuggee_settle(stub->debuggee);

    if ((row->flags & NEEDS_PROGRAM && !has_program) ||
        (row->answer && !row->answer(stub, packet, reply)))
        g_string_assign(reply, "E01");
    else if (reply->len == 0)
        g_string_assign(reply, row->reply ? row->reply : "OK");
    return !(row->flags & NO_REPLY);
}

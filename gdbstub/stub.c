/* The life of the stub, and of each run. */
#include "gdbstub/commands/commands.h"

#include <stdio.h>
#include <unistd.h>

/* Start-up code that takes longer than this is probably the thing to be debugged. */
enum { LONGEST_START_UP = 200 * 1000 * 1000 };

Stub *stub_create(const StubConfig *config)
{
    Stub *stub = g_new0(Stub, 1);
    stub->config = *config;
    stub->frames = frames_open(config->image);
    stub->connection.closed = true;
    stub->input = -1;
    stub->written = g_array_new(FALSE, FALSE, sizeof(Span));
    return stub;
}

void stub_free(Stub *stub)
{
    server_end_run(stub);
    frames_close(stub->frames);
    g_strfreev(stub->arguments);
    g_free(stub->input_path);
    g_array_unref(stub->written);
    g_free(stub);
}

void stub_say(Stub *stub, const char *text)
{
    if (stub->awaited)
        server_print(stub, text, strlen(text));
    else
        fputs(text, stderr);
}

void server_flush(Stub *stub)
{
    g_autoptr(GError) error = NULL;
    if (!host_flush(stub->debuggee->program.host, &error))
        stub->config.complain(stub->config.context, error);
}

void server_explain_stop(Stub *stub)
{
    const Stop *stop = &stub->debuggee->stop;
    server_flush(stub);
    if (stop->reason <= STOP_INTERRUPTED)
        return;
    g_autofree char *explanation = stub->config.explain(stub->config.context, stop);
    stub_say(stub, explanation);
}

/* A detached program gives way whenever the client has more to ask. */
static bool interrupted(void *context)
{
    Stub *stub = context;
    Connection *connection = &stub->connection;
    if (stub->awaited || stub->detached)
        host_flush(stub->debuggee->program.host, NULL); /* a failure comes up again at the stop */
    connection_poll(connection);
    if (stub->detached)
        return stub->config.cancelled() || connection_has_packet(connection);
    return connection->interrupt || connection->closed;
}

static Stop run_to_user_entry(const Stub *stub, Machine *m)
{
    uint32_t entry = image_user_entry(stub->config.image) & ~1u;
    breakpoint_add(m, entry);
    Stop stop = *machine_run(m, LONGEST_START_UP);
    breakpoint_remove(m, entry);
    return stop;
}

static GBytes *copy_auxv(const StubProgram *program)
{
    uint32_t size = program->layout.auxv_size;
    void *auxv = g_malloc(size);
    return g_bytes_new_take(auxv,
                            mem_peek(&program->machine->memory, program->layout.auxv, auxv, size));
}

static void close_input(Stub *stub)
{
    if (stub->input >= 0)
        close(stub->input);
    stub->input = -1;
}

bool server_start_run(Stub *stub, bool at_user_entry, GError **error)
{
    const StubConfig *config = &stub->config;
    server_end_run(stub);
    stub->status = 0;
    stub->input = config->open_input(config->context, stub->input_path, error);
    StubProgram program;
    if (stub->input == -1 ||
        !config->start(config->context, stub->arguments, server_console(stub), &program, error)) {
        close_input(stub);
        return false;
    }
    g_autoptr(GBytes) auxv = copy_auxv(&program);
    stub->entry = program.machine->cpu.r[REG_PC];
    Stop stop = at_user_entry ? run_to_user_entry(stub, program.machine) : (Stop){0};
    stub->debuggee = debuggee_create(&program, stub->frames, interrupted, stub);
    if (!stub->debuggee) {
        config->end(config->context);
        close_input(stub);
        g_set_error_literal(error, G_FILE_ERROR, G_FILE_ERROR_NOMEM, "out of memory");
        return false;
    }
    stub->auxv = g_steal_pointer(&auxv);
    stub->debuggee->stop = stop;
    server_explain_stop(stub);
    return true;
}

void server_end_run(Stub *stub)
{
    if (!stub->debuggee)
        return;
    debuggee_free(g_steal_pointer(&stub->debuggee));
    stub->config.end(stub->config.context);
    close_input(stub);
    g_bytes_unref(g_steal_pointer(&stub->auxv));
    g_array_set_size(stub->written, 0);
    stub->detached = false;
}

bool stub_launch(Stub *stub, GError **error)
{
    return server_start_run(stub, stub->config.start_at_user_entry, error);
}

static void run_detached(Stub *stub)
{
    if (!stub->detached)
        return;
    debuggee_continue(stub->debuggee);
    server_explain_stop(stub);
    if (stub->debuggee->stop.reason != STOP_INTERRUPTED) {
        stub->status = stop_exit_status(&stub->debuggee->stop);
        server_end_run(stub);
    }
}

bool stub_serve(Stub *stub, int input, int output)
{
    Connection *connection = &stub->connection;
    connection_open(connection, input, output, stub->config.cancelled);
    g_autoptr(GString) reply = g_string_new(NULL);
    for (Packet packet; connection_receive(connection, &packet);) {
        if (commands_answer(stub, &packet, g_string_truncate(reply, 0)))
            connection_send(connection, reply);
        if (stub->extended)
            run_detached(stub);
        else if (stub->detached)
            break;
    }
    connection_close(connection);
    return connection->heard;
}

int stub_write_error(const Stub *stub)
{
    return stub->connection.write_error;
}

int stub_finish(Stub *stub)
{
    while (stub->detached && !stub->config.cancelled())
        run_detached(stub);
    return stub->status;
}

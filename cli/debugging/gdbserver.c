/* armlet gdbserver */
#include "cli/commands.h"
#include "cli/debugging/service.h"
#include "cli/interrupt.h"
#include "cli/terminal.h"
#include "gdbstub/transport.h"

#include <stdio.h>
#include <unistd.h>

enum { NO_PORT = G_MININT };

/* A connection that says nothing was only a test of whether the server is up. */
static void serve_first_client(Stub *stub, int listener)
{
    bool served = false;
    for (int client; !served && (client = transport_accept(listener, service_cancelled)) >= 0;) {
        served = stub_serve(stub, client, client);
        close(client);
    }
    close(listener);
}

static bool serve_socket(const Service *service, uint16_t port, const char *path)
{
    g_autoptr(GError) error = NULL;
    int listener = path ? transport_listen_unix(path, &error) : transport_listen_tcp(&port, &error);
    if (listener < 0) {
        terminal_error("%s", error->message);
        return false;
    }
    g_autofree char *place = path ? terminal_safe(path) : g_strdup_printf("127.0.0.1:%u", port);
    fprintf(stderr, "Listening on %s\nIn GDB: target extended-remote %s\n", place, place);
    serve_first_client(service->stub, listener);
    if (path)
        unlink(path);
    return true;
}

int command_gdbserver(int argc, char **argv)
{
    g_autoptr(Options) options = NULL;
    g_autoptr(GBytes) symbols = NULL;
    g_autofree char *path = NULL, *symbols_name = NULL;
    g_auto(Service) service = {0};
    gboolean stdio = FALSE, script = FALSE;
    int port = NO_PORT;
    const GOptionEntry entries[] = {
        {"stdio", 0, 0, G_OPTION_ARG_NONE, &stdio, "Talk to GDB on stdin and stdout", NULL},
        {"port", 0, 0, G_OPTION_ARG_INT, &port, "Listen on 127.0.0.1; 0 picks a free port", "N"},
        {"socket", 0, 0, G_OPTION_ARG_FILENAME, &path, "Listen on a Unix socket", "PATH"},
        {"case", 0, 0, G_OPTION_ARG_FILENAME, &service.case_file,
         "Start as the test case that has this file does", "FILE"},
        {"input", 0, 0, G_OPTION_ARG_FILENAME, &service.input_path,
         "Give the program this file as its input", "FILE"},
        {"script", 0, 0, G_OPTION_ARG_NONE, &script,
         "Print Python that speeds up GDB's conditional watchpoints", NULL},
        G_OPTION_ENTRY_NULL,
    };
    const Syntax syntax = {
        .operands = "(--stdio | --port N | --socket PATH) FILE... [-- ARGS...]",
        .summary = "Serves one GDB session, for an editor or a GDB that you start yourself.",
        .epilogue = "GDB needs no file: it fetches the program from armlet. For example:\n"
                    "  gdb-multiarch -ex 'target extended-remote | armlet gdbserver --stdio sum.s'",
        .groups = OPTIONS_ALL,
        .entries = entries,
    };
    int status;
    if (!(options = options_parse(&syntax, argc, argv, &status)))
        return status;
    if (script)
        return terminal_print(service_script);
    if (!*options->files)
        return options_lack_files(&syntax, argv[0]);
    if (stdio + (port != NO_PORT) + (path != NULL) != 1)
        return terminal_error("gdbserver needs exactly one of --stdio, --port N and --socket PATH\n"
                              "To have armlet start GDB for you, use: armlet debug FILE...");
    if (port != NO_PORT && (port < 0 || port > UINT16_MAX))
        return terminal_error("--port: %d is not a port: use 0 to %d", port, UINT16_MAX);

    service.options = options;
    service.input_from_gdb = stdio;
    if (!service_load(&service))
        return EXIT_CANNOT_START;
    symbols = service_symbols(&service);
    g_autofree char *name = service_symbols_name(&service);
    symbols_name = g_strconcat(STUB_FILE_PREFIX "/armlet/", name, NULL);
    StubConfig config = {
        .symbols = symbols, .symbols_name = symbols_name, .output_through_gdb = stdio};
    if (!service_open(&service, config))
        return EXIT_CANNOT_START;

    const char *sysroot = image_sysroot(service.image);
    if (sysroot)
        terminal_error("note: for the libraries' symbols, tell GDB: set sysroot %s", sysroot);
    interrupt_catch();
    if (stdio)
        stub_serve(service.stub, STDIN_FILENO, STDOUT_FILENO);
    else if (!serve_socket(&service, port, path))
        return EXIT_CANNOT_START;
    int write_error = stub_write_error(service.stub);
    if (write_error)
        return terminal_error("cannot write to %s: %s", stdio ? "standard output" : "GDB",
                              g_strerror(write_error));
    return service_status(stub_finish(service.stub));
}

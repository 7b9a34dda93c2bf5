/* armlet debug: the stub runs in this process, and GDB is its child on the same terminal. */
#include "cli/commands.h"
#include "cli/debugging/service.h"
#include "cli/interrupt.h"
#include "cli/scratch.h"
#include "cli/terminal.h"
#include "gdbstub/transport.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <sys/wait.h>
#include <termios.h>
#include <unistd.h>

typedef struct Debug {
    char *gdb;
    gboolean batch, tui, no_init;
    GStrvBuilder *passed_on; /* -ex and -x, in order */
    Service service;
} Debug;

static pid_t gdb_process;

static gboolean pass_on(const char *option, const char *value, void *context,
                        GError **error G_GNUC_UNUSED)
{
    Debug *debug = context;
    g_strv_builder_add_many(debug->passed_on, g_str_has_suffix(option, "ex") ? "-ex" : "-x", value,
                            NULL);
    return TRUE;
}

static bool is_linux_program(const Debug *debug)
{
    return image_runtime(debug->service.image) == RUNTIME_LINUX;
}

static bool find_gdb(Debug *debug)
{
    if (debug->gdb)
        return true;
    /* The bare-metal GDB knows nothing of shared libraries. */
    const char *const names[] = {"arm-none-eabi-gdb", "gdb-multiarch"};
    for (int i = 0; i < 2 && !debug->gdb; i++)
        debug->gdb = g_find_program_in_path(names[i ^ is_linux_program(debug)]);
    if (!debug->gdb)
        terminal_error("cannot find arm-none-eabi-gdb or gdb-multiarch\n"
                       "Install the package gdb-multiarch, or name your GDB with --gdb.");
    return debug->gdb != NULL;
}

static char *start_script(const Debug *debug, const char *symbols_path, const char *shortcut)
{
    GString *script = g_string_new(NULL);
    for (const Monitor *monitor = service_monitors; monitor->name; monitor++)
        g_string_append_printf(script, "define %s\nmonitor %s\nend\ndocument %s\n%s\nend\n",
                               monitor->name, monitor->name, monitor->name, monitor->help);
    /* The stub ends a program that goes on from a fault. If GDB held the signal for it, going back
     * would draw a warning. */
    g_string_append(script, "handle SIGSEGV SIGBUS SIGILL SIGFPE SIGABRT SIGXCPU nopass\n");
    /* Taking the file for Linux's, GDB would move breakpoints out of IT blocks. */
    if (!is_linux_program(debug))
        g_string_append(script, "set osabi none\n");
    g_autoptr(GString) quoted = g_string_new(symbols_path);
    g_string_replace(quoted, "\\", "\\\\", 0);
    g_string_replace(quoted, "\"", "\\\"", 0);
    g_string_append_printf(script,
                           "set remotetimeout 60\nfile \"%s\"\ntarget extended-remote %s/armlet\n",
                           g_strdelimit(quoted->str, "\r\n", ' '), shortcut);
    /* With -s, a GDB that has no Python says nothing. */
    g_string_append_printf(
        script, "thread apply all -s -q python exec(open('%s/watch.py').read(), {})\n", shortcut);
    return g_string_free(script, FALSE);
}

static bool save(const char *path, const char *bytes, gssize size)
{
    g_autoptr(GError) error = NULL;
    if (!g_file_set_contents_full(path, bytes, size, G_FILE_SET_CONTENTS_NONE, 0600, &error))
        terminal_error("%s\nSet TMPDIR to a folder that has room.", error->message);
    return error == NULL;
}

/* Returns the script's path, or NULL after saying what was wrong. */
static char *save_files(const Debug *debug, const char *folder, const char *shortcut)
{
    g_autoptr(GBytes) symbols = service_symbols(&debug->service);
    g_autofree char *name = service_symbols_name(&debug->service);
    g_autofree char *symbols_path = g_build_filename(folder, name, NULL);
    g_autofree char *script = start_script(debug, symbols_path, shortcut);
    g_autofree char *script_path = g_build_filename(folder, "start.gdb", NULL);
    g_autofree char *python_path = g_build_filename(folder, "watch.py", NULL);
    bool saved =
        save(symbols_path, g_bytes_get_data(symbols, NULL), (gssize)g_bytes_get_size(symbols)) &&
        save(python_path, service_script, -1) && save(script_path, script, -1);
    return saved ? g_steal_pointer(&script_path) : NULL;
}

static bool start_gdb(const Debug *debug, const char *script_path)
{
    const char *sysroot = image_sysroot(debug->service.image);
    g_autofree char *set_sysroot = g_strconcat("set sysroot ", sysroot ? sysroot : "/", NULL);
    g_autofree char *source = g_strconcat("with confirm off -- source ", script_path, NULL);
    g_autoptr(GStrvBuilder) words = g_strv_builder_new();
    g_strv_builder_add_many(words, debug->gdb, "-q", "-ex", set_sysroot, "-ex", source, NULL);
    if (debug->batch)
        g_strv_builder_add(words, "--batch");
    if (debug->no_init)
        g_strv_builder_add(words, "-nx");
    if (debug->tui)
        g_strv_builder_add_many(words, "-ex", "layout src", "-ex", "tui reg general", "-ex",
                                "focus cmd", NULL);
    g_auto(GStrv) passed_on = g_strv_builder_end(debug->passed_on);
    g_strv_builder_addv(words, (const char **)passed_on);
    g_auto(GStrv) argv = g_strv_builder_end(words);
    /* No server has symbols for this program, so GDB should not offer to ask one. */
    g_auto(GStrv) environment = g_environ_unsetenv(g_get_environ(), "DEBUGINFOD_URLS");

    g_autoptr(GError) error = NULL;
    gdb_process = child_start(&(ChildOptions){.argv = argv, .envp = environment}, &error);
    if (error)
        terminal_error("%s\nInstall the package gdb-multiarch, or name your GDB with --gdb.",
                       error->message);
    return error == NULL;
}

static bool gdb_ended_or_cancelled(void)
{
    siginfo_t ended = {0};
    waitid(P_PID, gdb_process, &ended, WEXITED | WNOHANG | WNOWAIT);
    return ended.si_pid != 0 || service_cancelled();
}

static void leave_to_gdb(int number G_GNUC_UNUSED)
{
}

static int wait_for_gdb(const Debug *debug, bool connected)
{
    while (!gdb_ended_or_cancelled())
        waitid(P_PID, gdb_process, &(siginfo_t){0}, WEXITED | WNOWAIT);
    if (service_cancelled()) {
        child_stop(gdb_process);
        return 0;
    }
    int status = child_wait(gdb_process);
    if (WIFSIGNALED(status)) {
        terminal_error("%s was ended by a signal: %s", debug->gdb, g_strsignal(WTERMSIG(status)));
        return 128 + WTERMSIG(status);
    }
    if (!connected)
        return terminal_error("%s ended without connecting to armlet\n"
                              "It must be a GDB that knows ARM, such as gdb-multiarch.",
                              debug->gdb);
    return WEXITSTATUS(status);
}

static int serve_gdb(Debug *debug, int listener, const char *script_path)
{
    /* Ctrl-C reaches both processes, and GDB passes it on if the program is running. */
    interrupt_catch();
    sigaction(SIGINT, &(struct sigaction){.sa_handler = leave_to_gdb}, NULL);
    struct termios modes;
    bool terminal = tcgetattr(STDIN_FILENO, &modes) == 0;
    if (!start_gdb(debug, script_path))
        return EXIT_CANNOT_START;

    int client = transport_accept(listener, gdb_ended_or_cancelled);
    if (client >= 0) {
        stub_serve(debug->service.stub, client, client);
        close(client);
    }
    int status = wait_for_gdb(debug, client >= 0);
    if (terminal && (status > 128 || service_cancelled()))
        tcsetattr(STDIN_FILENO, TCSANOW, &modes); /* GDB had no chance to */
    interrupt_catch();
    stub_finish(debug->service.stub);
    return service_status(status);
}

static int debug_in(Debug *debug, const char *folder)
{
    /* A socket's path must be short, and the script's needs no quoting, if both processes reach it
     * through an open folder. */
    int opened = open(folder, O_PATH | O_DIRECTORY);
    if (opened < 0)
        return terminal_error("cannot open %s: %s", folder, g_strerror(errno));
    g_autofree char *shortcut = g_strdup_printf("/proc/self/fd/%d", opened);
    g_autofree char *socket_path = g_build_filename(shortcut, "armlet", NULL);
    g_autofree char *script_path = save_files(debug, folder, shortcut);
    g_autoptr(GError) error = NULL;
    int listener = script_path ? transport_listen_unix(socket_path, &error) : -1;
    int status = listener >= 0 ? serve_gdb(debug, listener, script_path) : EXIT_CANNOT_START;
    if (error)
        terminal_error("%s", error->message);
    if (listener >= 0)
        close(listener);
    close(opened);
    return status;
}

static int debug_program(Debug *debug, const Options *options)
{
    if (debug->tui && (debug->batch || !isatty(STDIN_FILENO) || !isatty(STDOUT_FILENO)))
        return terminal_error("--tui needs a terminal, and cannot be used with --batch");
    Service *service = &debug->service;
    service->options = options;
    service->any_input = true;
    service->colour = !debug->tui && terminal_has_colour(STDERR_FILENO);
    StubConfig config = {
        .start_at_user_entry = true, .output_through_gdb = debug->tui, .full_screen = debug->tui};
    if (!service_load(service) || !find_gdb(debug) || !service_open(service, config))
        return EXIT_CANNOT_START;
    g_autoptr(GError) error = NULL;
    g_autoptr(Scratch) scratch = scratch_create(&error);
    return scratch ? debug_in(debug, scratch_path(scratch)) : terminal_error("%s", error->message);
}

int command_debug(int argc, char **argv)
{
    Debug debug = {.passed_on = g_strv_builder_new()};
    const GOptionEntry entries[] = {
        {"case", 0, 0, G_OPTION_ARG_FILENAME, &debug.service.case_file,
         "Start as the test case that has this file does", "FILE"},
        {"input", 0, 0, G_OPTION_ARG_FILENAME, &debug.service.input_path,
         "Give the program this file as its input", "FILE"},
        {"tui", 0, 0, G_OPTION_ARG_NONE, &debug.tui,
         "Show the registers, the source and the commands in one screen", NULL},
        {"gdb", 0, 0, G_OPTION_ARG_FILENAME, &debug.gdb, "Start this GDB", "PROGRAM"},
        {"ex", 0, G_OPTION_FLAG_FILENAME, G_OPTION_ARG_CALLBACK, pass_on,
         "Run a GDB command (also -ex)", "COMMAND"},
        {"command", 'x', G_OPTION_FLAG_FILENAME, G_OPTION_ARG_CALLBACK, pass_on,
         "Run a file of GDB commands", "FILE"},
        {"batch", 0, 0, G_OPTION_ARG_NONE, &debug.batch, "Quit after those commands", NULL},
        {"nx", 0, 0, G_OPTION_ARG_NONE, &debug.no_init, "Have GDB skip its .gdbinit files", NULL},
        G_OPTION_ENTRY_NULL,
    };
    const Syntax syntax = {
        .operands = "FILE... [-- ARGS...]",
        .summary = "Opens the program in GDB, stopped at its first instruction.",
        .epilogue =
            "In GDB, try: next, step, break LABEL, continue, bt, print LABEL, watch LABEL,\n"
            "info registers, stack, map, reverse-step and reverse-continue.",
        .least_files = 1,
        .groups = OPTIONS_ALL,
        .entries = entries,
        .context = &debug,
    };
    int status;
    g_autoptr(Options) options = options_parse(&syntax, argc, argv, &status);
    if (options)
        status = debug_program(&debug, options);
    service_close(&debug.service);
    g_strv_builder_unref(debug.passed_on);
    g_free(debug.gdb);
    return status;
}

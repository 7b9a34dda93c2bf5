/* armlet run */
#include "cli/commands.h"
#include "cli/explain/code.h"
#include "cli/explain/explain.h"
#include "cli/final_registers.h"
#include "cli/interrupt.h"
#include "cli/program.h"
#include "cli/watch/watch.h"

#include <errno.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <time.h>
#include <unistd.h>

typedef struct Run {
    gboolean registers, stats, profile;
    const Watcher *tracer;
    void *trace_state, *profile_state;
    Console console; /* the process's own */
} Run;

static gboolean choose_trace(const char *option, const char *value, void *context, GError **error)
{
    Run *run = context;
    if (!value || strcmp(value, "instructions") == 0)
        run->tracer = &instruction_tracer;
    else if (strcmp(value, "calls") == 0)
        run->tracer = &call_tracer;
    else
        g_set_error(error, G_OPTION_ERROR, G_OPTION_ERROR_BAD_VALUE,
                    "%s: '%s' is not a kind of trace: use --trace or --trace=calls", option, value);
    return *error == NULL;
}

/* A trace is buffered, and must come out in order with the program's own input and output. */

static ssize_t read_after_trace(void *context, void *buffer, size_t size)
{
    const Console *console = context;
    fflush(stderr);
    return console->read(console->context, buffer, size);
}

static ssize_t write_after_trace(void *context, int stream, const void *buffer, size_t size)
{
    const Console *console = context;
    fflush(stderr);
    return console->write(console->context, stream, buffer, size);
}

static void executed(void *context, const Machine *m, const Executed *what)
{
    Run *run = context;
    if (run->profile)
        profiler.executed(run->profile_state, m, what);
    if (run->tracer && !ferror_unlocked(stderr))
        run->tracer->executed(run->trace_state, m, what);
    else if (run->tracer && !interrupt_signal())
        interrupt_request(SIGPIPE); /* nobody is reading the trace any more */
}

static void start_watching(Run *run, Session *session)
{
    bool colour = terminal_has_colour(STDERR_FILENO);
    if (run->tracer)
        run->trace_state = run->tracer->start(session, colour);
    if (run->profile)
        run->profile_state = profiler.start(session, colour);
    session->machine->hooks.executed = executed;
    session->machine->hooks.executed_context = run;
    session->machine->hooks.only_counts = !run->tracer;
}

static void print_stats(const Machine *m, clock_t started)
{
    double seconds = (double)MAX(clock() - started, 1) / CLOCKS_PER_SEC;
    struct rusage usage;
    getrusage(RUSAGE_SELF, &usage);
    fprintf(stderr, "instructions  %s\n", name_of_count(m->progress.instructions).text);
    fprintf(stderr, "time          %.3f s\n", seconds);
    fprintf(stderr, "speed         %.1f million instructions a second\n",
            (double)m->progress.instructions / seconds / 1e6);
    fprintf(stderr, "memory        %.1f MiB\n", (double)usage.ru_maxrss / 1024);
}

static int run_session(Run *run, Session *session)
{
    Cpu final;
    clock_t started = run->stats ? clock() : 0;
    const Stop *stop =
        run->registers ? run_for_final_registers(session, &final) : session_run(session);
    if (run->tracer)
        run->tracer->finish(run->trace_state);
    if (run->profile)
        profiler.finish(run->profile_state);
    if (stop->reason != STOP_EXIT) {
        unsigned flags = terminal_has_colour(STDERR_FILENO) ? EXPLAIN_COLOUR : 0;
        g_autofree char *explanation = explain_stop(session, stop, flags);
        fputs(explanation, stderr);
    }
    if (run->registers) {
        g_autofree char *registers = describe_registers(session->image, &final);
        fputs(registers, stderr);
    }
    if (run->stats)
        print_stats(session->machine, started);
    if (stop->reason == STOP_INTERRUPTED && interrupt_signal())
        return 128 + interrupt_signal();
    bool asked_for_more = run->tracer || run->profile || run->registers || run->stats;
    if (asked_for_more && (fflush(stderr) == EOF || ferror(stderr)) && stop_is_exit(stop))
        return EXIT_CANNOT_START;
    return stop_exit_status(stop);
}

static int run_image(Run *run, const Options *options, Image *image)
{
    bool watching = run->tracer || run->profile;
    if (watching && !code_has_users(image_code(image)))
        return terminal_error("%s: --trace and --profile need to know which code is yours\n"
                              "Give armlet the source files, or build with -g and keep them.",
                              image_name(image));
    if (image_runtime(image) == RUNTIME_NOSYS)
        terminal_error("note: %s was linked with nosys.specs, so it cannot print or read anything\n"
                       "Link it with --specs=rdimon.specs, or give armlet the source files.",
                       image_name(image));

    SessionConfig config = session_default_config();
    options_apply(options, &config);
    if (run->tracer) {
        run->console = config.host.console;
        config.host.console = (Console){read_after_trace, write_after_trace, &run->console, true};
    }
    g_autoptr(GError) error = NULL;
    g_autoptr(Session) session = session_start(image, &config, &error);
    if (!session)
        return terminal_error("%s", error->message);
    if (watching)
        start_watching(run, session);
    interrupt_catch_urgently();
    int status = run_session(run, session);
#ifdef ARMLET_SEEKS_LEAKS
    return status;
#else
    /* Freeing the machine and the image piece by piece would add a thirtieth to a short run. */
    host_destroy(session->host);
    exit(status);
#endif
}

int command_run(int argc, char **argv)
{
    Run run = {0};
    const GOptionEntry entries[] = {
        {"registers", 0, 0, G_OPTION_ARG_NONE, &run.registers, "Print the final registers", NULL},
        {"trace", 0, G_OPTION_FLAG_OPTIONAL_ARG | G_OPTION_FLAG_FILENAME, G_OPTION_ARG_CALLBACK,
         choose_trace, "Print each instruction, or each call, as it runs", "calls"},
        {"profile", 0, 0, G_OPTION_ARG_NONE, &run.profile,
         "Print the source with a count for each line", NULL},
        {"stats", 0, 0, G_OPTION_ARG_NONE, &run.stats,
         "Print the instruction count, time and memory", NULL},
        G_OPTION_ENTRY_NULL,
    };
    const Syntax syntax = {
        .operands = "FILE... [-- ARGS...]",
        .summary = "Runs one ARM ELF file, or builds and runs any mix of .s, .S, .c and .o files.",
        .epilogue =
            "The exit status is the program's own, or else 124 at a limit, 125 if it cannot "
            "start,\n"
            "130 for Ctrl-C, 132 for an undefined instruction, 134 for an abort, 135 for an\n"
            "alignment fault and 139 for a memory fault.",
        .least_files = 1,
        .groups = OPTIONS_ALL,
        .entries = entries,
        .context = &run,
    };
    int status;
    g_autoptr(Options) options = options_parse(&syntax, argc, argv, &status);
    if (!options)
        return status;
    static char trace_buffer[1 << 16];
    if (run.tracer)
        setvbuf(stderr, trace_buffer, isatty(STDERR_FILENO) ? _IOLBF : _IOFBF, sizeof trace_buffer);
    g_autoptr(Image) image = program_open(options, NULL);
    return image ? run_image(&run, options, image) : EXIT_CANNOT_START;
}

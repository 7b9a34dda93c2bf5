#include "cli/session.h"

#include "cli/explain/explain.h"
#include "cli/interrupt.h"
#include "cli/terminal.h"
#include "loader/symbols.h"

#include <signal.h>
#include <stdio.h>
#include <unistd.h>

enum {
    DEFAULT_STACK_SIZE = 8 << 20,
    DEFAULT_HEAP_SIZE = 256 << 20,
    SLICE = 1 << 18,       /* instructions between looks for Ctrl-C: a blink even when tracing */
    SLICES_PER_FLUSH = 64, /* so that a pipe sees what was printed before a long computation */
};

SessionConfig session_default_config(void)
{
    static char *const no_words[] = {NULL};
    static char *const name_only[] = {"program", NULL};
    return (SessionConfig){
        .machine = machine_default_config(),
        .launch = {.argv = name_only,
                   .envp = no_words,
                   .stack_size = DEFAULT_STACK_SIZE,
                   .heap_size = DEFAULT_HEAP_SIZE},
        .host = {.console = console_of_process(STDIN_FILENO)},
    };
}

static bool find_label(void *image, uint32_t address, Label *label)
{
    const Symbol *symbol = symbol_at(image, address);
    if (!symbol || !symbol->users || symbol->code)
        return false;
    *label = (Label){.name = symbol->name, .address = symbol->address, .size = symbol->size};
    return true;
}

static bool holds_numbers(void *image, uint32_t address)
{
    return symbol_holds_numbers(image, symbol_at(image, address));
}

static void pass_on_warning(void *context, G_GNUC_UNUSED const Machine *m, const Stop *warning)
{
    Session *session = context;
    const SessionConfig *config = &session->config;
    bool colour = !config->warn && terminal_has_colour(STDERR_FILENO);
    g_autofree char *explanation =
        explain_stop(session, warning, EXPLAIN_WARNING | (colour ? EXPLAIN_COLOUR : 0));
    host_flush(session->host, NULL); /* a failure comes up again at the next flush */
    if (config->warn)
        config->warn(config->warn_context, warning, explanation);
    else
        fputs(explanation, stderr);
}

static void complete_host_config(Session *session)
{
    HostConfig *host = &session->config.host;
    char *const *argv = session->config.launch.argv;
    host->argv = argv + (argv[0] && image_names_itself(session->image));
    host->sysroot = image_sysroot(session->image) ? image_sysroot(session->image) : host->sysroot;
    host->linux_program = image_runtime(session->image) == RUNTIME_LINUX;
    host->picolibc_sees_end = image_getc_is_mended(session->image);
    host->heap_start = session->layout.heap_start;
    host->heap_end = session->layout.heap_end;
    host->stack_start = session->layout.stack_start;
    host->stack_end = session->layout.stack_end;
    host->initial_sp = session->layout.initial_sp;
    host->find_label = find_label;
    host->holds_numbers = holds_numbers;
    host->label_context = session->image;
}

Session *session_start(Image *image, const SessionConfig *config, GError **error)
{
    g_autoptr(Session) session = g_new0(Session, 1);
    session->image = image;
    session->config = *config;
    session->machine =
        image_launch(image, &config->machine, &config->launch, &session->layout, error);
    if (!session->machine)
        return NULL;
    complete_host_config(session);
    session->host = host_create(session->machine, &session->config.host, error);
    if (!session->host)
        return NULL;
    session->machine->hooks.warn = pass_on_warning;
    session->machine->hooks.warn_context = session;
    return g_steal_pointer(&session);
}

const Stop *session_run(Session *session)
{
    Machine *m = session->machine;
    for (unsigned slices = 1; machine_run_slice(m, UINT64_MAX, SLICE)->reason == STOP_NONE;
         slices++) {
        if (slices == 1)
            machine_end_loans(m); /* a long run must outlast changes to the program's file */
        if (slices % SLICES_PER_FLUSH == 0)
            host_flush(session->host, NULL);
        if (interrupt_signal()) {
            m->stop = (Stop){.reason = STOP_INTERRUPTED, .pc = m->cpu.r[REG_PC]};
            break;
        }
    }
    /* Lost output outweighs a normal exit, but a fault is still the thing to report. */
    g_autoptr(GError) error = NULL;
    if (!host_flush(session->host, &error) && stop_is_exit(&m->stop)) {
        m->stop = error->code == G_FILE_ERROR_PIPE
                      ? (Stop){.reason = STOP_SIGNAL, .pc = m->stop.pc, .value = SIGPIPE}
                      : (Stop){.reason = STOP_HOST_ERROR, .pc = m->stop.pc};
        g_strlcpy(m->stop.text, error->message, sizeof m->stop.text);
    }
    return &m->stop;
}

void session_end(Session *session)
{
    if (session->host)
        host_destroy(session->host);
    if (session->machine)
        machine_destroy(session->machine);
    g_free(session);
}

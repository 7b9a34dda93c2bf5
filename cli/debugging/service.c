#include "cli/debugging/service.h"

#include "cli/explain/explain.h"
#include "cli/grading/case_start.h"
#include "cli/interrupt.h"
#include "cli/pictures/pictures.h"
#include "cli/program.h"
#include "cli/terminal.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

static char *draw_stack(void *context)
{
    const Service *service = context;
    return picture_stack(service->session, service->colour);
}

static char *draw_map(void *context)
{
    const Service *service = context;
    return picture_map(service->session, service->colour);
}

const Monitor service_monitors[] = {
    {"stack", "Draw the stack word by word, with the routine that owns each frame.", draw_stack},
    {"map", "Draw the memory map: the sections, the heap and the stack.", draw_map},
    {0},
};

const char service_script[] = {
#include "watch_conditions.inc"
    0};

static void say_warning(void *context, const Stop *warning G_GNUC_UNUSED, const char *explanation)
{
    const Service *service = context;
    stub_say(service->stub, explanation);
}

static bool start(void *context, char *const *arguments, Console console, StubProgram *program,
                  GError **error)
{
    Service *service = context;
    SessionConfig config = session_default_config();
    if (service->replay)
        replay_configure(service->replay, &config);
    else
        options_apply(service->options, &config);
    if (arguments && *arguments) {
        g_autoptr(GStrvBuilder) argv = g_strv_builder_new();
        g_strv_builder_add(argv, service->options->argv[0]);
        g_strv_builder_addv(argv, (const char **)arguments);
        g_strfreev(service->argv);
        config.launch.argv = service->argv = g_strv_builder_end(argv);
    }
    config.machine.record_registers = true;
    config.host.console = console;
    config.warn = say_warning;
    config.warn_context = service;
    Session *session = service->session =
        service->replay ? replay_start(service->replay, service->image, &config, error)
                        : session_start(service->image, &config, error);
    if (session)
        *program = (StubProgram){session->machine, session->host, session->layout};
    return session != NULL;
}

static void end(void *context)
{
    Service *service = context;
    session_end(g_steal_pointer(&service->session));
}

static bool lies_beneath(const char *resolved, const char *directory)
{
    g_autofree char *top = realpath(directory, NULL);
    g_autofree char *prefix = top ? g_build_path("/", top, "/", NULL) : NULL;
    return prefix && g_str_has_prefix(resolved, prefix);
}

/* Otherwise a client could read any of this user's files, by way of the guest. */
static bool guest_could_open(const Service *service, const char *path)
{
    g_autofree char *resolved = realpath(path, NULL);
    bool allowed = resolved && lies_beneath(resolved, ".");
    for (char **other = service->options->allowed_directories; resolved && *other; other++)
        allowed |= lies_beneath(resolved, *other);
    return allowed;
}

static int open_input(void *context, const char *path, GError **error)
{
    const Service *service = context;
    if (path && !service->any_input && !guest_could_open(service, path)) {
        g_set_error(error, G_FILE_ERROR, G_FILE_ERROR_ACCES,
                    "cannot read the input %s: there is no such file beneath the working "
                    "directory; --allow-dir adds others",
                    path);
        return -1;
    }
    path = path ? path : service->input_path;
    if (!path && service->input_from_gdb)
        return STUB_INPUT_FROM_GDB;
    int input = path ? open(path, O_RDONLY | O_CLOEXEC) : fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0);
    int cause = errno;
    if (input >= 0 && path && g_file_test(path, G_FILE_TEST_IS_DIR)) {
        close(input);
        input = -1;
        cause = EISDIR;
    }
    if (input < 0)
        g_set_error(error, G_FILE_ERROR, g_file_error_from_errno(cause),
                    "cannot read the input %s: %s", path ? path : "stream", g_strerror(cause));
    return input;
}

static char *explain(void *context, const Stop *stop)
{
    const Service *service = context;
    char *words = service->replay ? replay_explain(service->replay, stop) : NULL;
    return words ? words
                 : explain_stop(service->session, stop, service->colour ? EXPLAIN_COLOUR : 0);
}

static void complain(void *context G_GNUC_UNUSED, const GError *error)
{
    terminal_error("%s", error->message);
}

bool service_cancelled(void)
{
    return interrupt_signal() != 0;
}

int service_status(int status)
{
    if (!interrupt_signal())
        return status;
    terminal_error("stopped by a signal: %s", g_strsignal(interrupt_signal()));
    return 128 + interrupt_signal();
}

bool service_load(Service *service)
{
    if (!service->case_file) {
        service->image = program_open(service->options, NULL);
    } else if ((service->replay = replay_open(service->case_file, service->options))) {
        static const Outsider test_case = {"<test case>", SUITE_MEMORY};
        service->image = replay_take_image(service->replay);
        service->caller = replay_calls_routine(service->replay) ? &test_case : NULL;
        if (!service->input_path)
            service->input_path = g_strdup(replay_input(service->replay));
    }
    if (service->image)
        image_detach(service->image);
    return service->image != NULL;
}

bool service_open(Service *service, StubConfig config)
{
    config.image = service->image;
    if (service->replay && replay_enters_program(service->replay))
        config.start_at_user_entry = false;
    config.caller = service->caller;
    config.monitors = service_monitors;
    config.start = start;
    config.end = end;
    config.open_input = open_input;
    config.explain = explain;
    config.complain = complain;
    config.cancelled = service_cancelled;
    config.context = service;
    service->stub = stub_create(&config);
    g_autoptr(GError) error = NULL;
    if (!stub_launch(service->stub, &error))
        complain(service, error);
    return error == NULL;
}

void service_close(Service *service)
{
    g_clear_pointer(&service->stub, stub_free);
    g_clear_pointer(&service->image, image_close);
    g_clear_pointer(&service->replay, replay_close);
    g_free(service->case_file);
    g_strfreev(service->argv);
    g_free(service->input_path);
}

GBytes *service_symbols(const Service *service)
{
    return frames_enriched_elf(service->image, service->caller);
}

char *service_symbols_name(const Service *service)
{
    g_autofree char *name = g_path_get_basename(service->options->argv[0]);
    g_strcanon(name, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "+-.", '_');
    return g_strdup_printf("%.100s%s", name, g_str_has_suffix(name, ".elf") ? "" : ".elf");
}

/* Finds the subcommand and hands over to it. */
#include "cli/commands.h"
#include "cli/terminal.h"

#include <fcntl.h>
#include <signal.h>
#include <unistd.h>

static const struct Command {
    const char *name;
    int (*run)(int argc, char **argv);
    const char *help;
} commands[] = {
    {"run", command_run, "Run a program, building it first if need be"},
    {"debug", command_debug, "Open a program in GDB"},
    {"gdbserver", command_gdbserver, "Serve a program to an editor, or to your own GDB"},
    {"build", command_build, "Build a program and keep it"},
    {"test", command_test, "Check a program against a folder of cases"},
    {"grade", command_grade, "Grade a class's submissions against a folder of cases"},
    {"map", command_map, "Draw a program's memory map without running it"},
};

static const struct Command *command_named(const char *name)
{
    for (size_t i = 0; i < G_N_ELEMENTS(commands); i++)
        if (strcmp(name, commands[i].name) == 0)
            return &commands[i];
    return NULL;
}

static char *usage(void)
{
    GString *text = g_string_new("Usage: armlet COMMAND [OPTIONS] FILE...\n\n"
                                 "Runs, debugs and grades 32-bit ARM programs.\n\nCommands:\n");
    for (size_t i = 0; i < G_N_ELEMENTS(commands); i++)
        g_string_append_printf(text, "  %-10s  %s\n", commands[i].name, commands[i].help);
    g_string_append(text, "\nOptions:\n"
                          "  -h, --help  Show this help\n"
                          "  --version   Show armlet's version\n\n"
                          "'armlet COMMAND --help' lists a command's options.\n");
    return g_string_free(text, FALSE);
}

static void do_nothing(G_GNUC_UNUSED int number)
{
}

/* Otherwise the next file to be opened would stand in for a closed stream. These fail when used. */
static void fill_closed_streams(void)
{
    for (int stream = STDIN_FILENO; stream <= STDERR_FILENO; stream++)
        if (fcntl(stream, F_GETFD) < 0)
            open("/dev/null", stream == STDIN_FILENO ? O_WRONLY : O_RDONLY);
}

int main(int argc, char **argv)
{
    fill_closed_streams();
    /* A write that cannot be done then fails, and is reported. Unlike SIG_IGN, a handler does not
     * pass to the tools that armlet starts. */
    struct sigaction quietly = {.sa_handler = do_nothing, .sa_flags = SA_RESTART};
    sigaction(SIGPIPE, &quietly, NULL);
    sigaction(SIGXFSZ, &quietly, NULL);

    const char *word = argc > 1 ? argv[1] : "";
    const struct Command *command = command_named(word);
    if (command)
        return command->run(argc - 1, argv + 1);
    if (strcmp(word, "--version") == 0)
        return terminal_print(VERSION_LINE);

    g_autofree char *text = usage();
    if (g_strv_contains((const char *[]){"help", "--help", "-h", NULL}, word)) {
        command = argc > 2 ? command_named(argv[2]) : NULL;
        return command ? command->run(2, (char *[]){argv[2], "--help", NULL})
                       : terminal_print(text);
    }
    if (argc < 2)
        return terminal_error("a command is missing\n%s", g_strchomp(text));
    if (g_file_test(word, G_FILE_TEST_IS_REGULAR))
        return terminal_error("a command is missing\nTo run that file: armlet run %s", word);
    return terminal_error("there is no command '%s'\n%s", word, g_strchomp(text));
}

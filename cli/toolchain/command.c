/* `armlet build`. */
#include "cli/commands.h"
#include "cli/options.h"
#include "cli/terminal.h"

#include <stdio.h>

int command_build(int argc, char **argv)
{
    g_autofree char *output = NULL;
    const GOptionEntry entries[] = {
        {"output", 'o', 0, G_OPTION_ARG_FILENAME, &output, "Write the program to OUT (a.out)",
         "OUT"},
        {0},
    };
    const Syntax syntax = {
        .operands = "FILE... -o OUT",
        .summary = "Builds assembly, C, C++ and object files into one program, and keeps it.",
        .least_files = 1,
        .groups = OPTIONS_BUILD,
        .entries = entries,
    };
    int status = 0;
    g_autoptr(Options) options = options_parse(&syntax, argc, argv, &status);
    if (!options)
        return status;
    if (output && build_accepts(output))
        return terminal_error("-o %s would write a whole program over what is named as a source "
                              "or object file\nChoose a name such as program.elf",
                              output);

    BuildRequest request = options_build_request(options);
    request.output = output ? output : "a.out";
    g_autoptr(Build) build = build_program(&request);
    g_autofree char *messages = terminal_safe(build->messages);
    fputs(messages, stderr);
    return build->outcome == BUILD_DONE ? 0 : EXIT_CANNOT_START;
}

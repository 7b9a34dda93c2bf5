/* armlet map */
#include "cli/commands.h"
#include "cli/pictures/pictures.h"
#include "cli/program.h"
#include "cli/terminal.h"

#include <unistd.h>

int command_map(int argc, char **argv)
{
    const Syntax syntax = {
        .operands = "FILE...",
        .summary =
            "Draws a program's segments, sections and labels, and the memory that it starts with.",
        .least_files = 1,
        .groups = OPTIONS_BUILD | OPTIONS_IMAGE | OPTIONS_MEMORY,
    };
    int status;
    g_autoptr(Options) options = options_parse(&syntax, argc, argv, &status);
    if (!options)
        return status;
    g_autoptr(Image) image = program_open(options, NULL);
    if (!image)
        return EXIT_CANNOT_START;
    SessionConfig config = session_default_config();
    options_apply(options, &config);
    g_autoptr(GError) error = NULL;
    g_autoptr(Session) session = session_start(image, &config, &error);
    if (!session)
        return terminal_error("%s", error->message);

    bool colour = terminal_has_colour(STDOUT_FILENO);
    g_autofree char *file = picture_image(session, colour);
    g_autofree char *memory = picture_map(session, colour);
    g_autofree char *both = g_strconcat(file, "\n", memory, NULL);
    return terminal_print(both);
}

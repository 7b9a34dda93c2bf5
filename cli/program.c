#include "cli/program.h"

#include "cli/settings.h"
#include "cli/terminal.h"

#include <stdio.h>

static bool can_be_built(char **files)
{
    for (char **file = files; *file; file++) {
        if (build_accepts(*file))
            continue;
        if (file == files)
            terminal_error("%s is a whole program, so it takes no other files\n"
                           "The program's own arguments go after --, as in: %s -- %s",
                           files[0], files[0], files[1]);
        else
            terminal_error("%s is not a source or object file (.s, .S, .asm, .c, .cpp or .o)\n"
                           "The program's own arguments go after --, as in: %s -- %s",
                           *file, files[0], *file);
        return false;
    }
    return true;
}

static Image *open_image(const Options *options, const char *path, const ImageOptions *how)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(Image) image = image_open(path, how, &error);
    if (!image) {
        terminal_error("%s", error->message);
        return NULL;
    }
    for (char **waiver = options->waivers; *waiver; waiver++) {
        if (!parse_waiver(*waiver, image, &error)) {
            terminal_error("--waive: %s", error->message);
            return NULL;
        }
    }
    return g_steal_pointer(&image);
}

/* Of the tools' flags only -L means anything here: the sysroot, as it does to qemu-arm. */
static Image *open_whole_program(const Options *options)
{
    ImageOptions how = {.entry = options->entry,
                        .sysroot = options->sysroot,
                        .raw = options->raw,
                        .raw_address = options->raw_address};
    char **linker_flags = options->linker_flags;
    if (!how.sysroot && *linker_flags && g_str_has_prefix(*linker_flags, "-L"))
        how.sysroot = *linker_flags++ + strlen("-L");
    const char *unused = *options->compiler_flags ? *options->compiler_flags : *linker_flags;
    if (!unused)
        return open_image(options, options->files[0], &how);
    terminal_error("%s is a flag for building, and %s is built already\n"
                   "The program's own arguments go after --, as in: %s -- %s",
                   unused, options->files[0], options->files[0], unused);
    return NULL;
}

Image *program_open(const Options *options, Build **kept)
{
    char **files = options->files;
    if (kept)
        *kept = NULL;
    if (!files[1] && (options->raw || !build_accepts(files[0])))
        return open_whole_program(options);
    if (options->raw) {
        terminal_error("--raw takes one file, and %u were given", g_strv_length(files));
        return NULL;
    }
    if (!can_be_built(files))
        return NULL;
    BuildRequest request = options_build_request(options);
    g_autoptr(Build) build = build_program(&request);
    g_autofree char *messages = terminal_safe(build->messages);
    fputs(messages, stderr);
    if (build->outcome != BUILD_DONE)
        return NULL;
    Image *image = open_image(options, build->program, &(ImageOptions){.name = files[0]});
    if (image && kept)
        *kept = g_steal_pointer(&build);
    return image;
}

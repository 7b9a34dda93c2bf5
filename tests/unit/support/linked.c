#include "tests/unit/support/linked.h"

#include <check.h>
#include <glib/gstdio.h>

Linked *linked_build(const char *command, const char *name, const char *source)
{
    Linked *linked = g_new0(Linked, 1);
    linked->folder = g_dir_make_tmp("armlet-test-XXXXXX", NULL);
    linked->path = g_build_filename(linked->folder, "program", NULL);
    g_autofree char *source_path = g_build_filename(linked->folder, name, NULL);
    ck_assert(g_file_set_contents(source_path, source, -1, NULL));

    g_autofree char *line = g_strdup_printf("%s %s -o program", command, name);
    g_autofree char *messages = NULL;
    char *words[] = {"/bin/sh", "-c", line, NULL};
    int status;
    ck_assert(
        g_spawn_sync(linked->folder, words, NULL, 0, NULL, NULL, NULL, &messages, &status, NULL));
    ck_assert_msg(status == 0, "%s: %s", line, messages);
    return linked;
}

Image *linked_open(Linked *linked)
{
    g_autoptr(GError) error = NULL;
    linked->image = image_open(linked->path, &(ImageOptions){0}, &error);
    ck_assert_msg(linked->image, "%s", error ? error->message : "");
    return linked->image;
}

Linked *linked_assembly(const char *source)
{
    Linked *linked = linked_build("arm-none-eabi-gcc -g -nostdlib -march=armv7ve", "p.s", source);
    linked_open(linked);
    return linked;
}

void linked_free(Linked *linked)
{
    image_close(linked->image);
    g_autoptr(GDir) folder = g_dir_open(linked->folder, 0, NULL);
    for (const char *name; (name = g_dir_read_name(folder));) {
        g_autofree char *path = g_build_filename(linked->folder, name, NULL);
        g_unlink(path);
    }
    g_rmdir(linked->folder);
    g_free(linked->folder);
    g_free(linked->path);
    g_free(linked);
}

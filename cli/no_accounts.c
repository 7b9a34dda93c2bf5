/* GLib refers to the user database, which a statically linked C library could reach only by
 * loading shared ones. armlet never asks about users, so it is linked with an empty database. */
#include <pwd.h>
#include <stddef.h>

#pragma GCC diagnostic ignored "-Wunused-parameter"

/* NOLINTBEGIN: the C library dictates these signatures. */

struct passwd *getpwuid(uid_t user)
{
    return NULL;
}

int getpwuid_r(uid_t user, struct passwd *entry, char *buffer, size_t size, struct passwd **found)
{
    *found = NULL;
    return 0;
}

int getpwnam_r(const char *name, struct passwd *entry, char *buffer, size_t size,
               struct passwd **found)
{
    *found = NULL;
    return 0;
}

/* NOLINTEND */

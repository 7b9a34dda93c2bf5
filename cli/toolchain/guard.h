/* What armlet and the guard that it preloads into confined tools agree on. */
#ifndef CLI_TOOLCHAIN_GUARD_H
#define CLI_TOOLCHAIN_GUARD_H

#define GUARD_LIBRARY "armlet-guard.so"

/* What a tool may read, one a line: folders, which end in a slash, and single files. */
#define GUARD_FOLDERS "ARMLET_GUARD_FOLDERS"

/* The guard writes lines on stderr that begin with this variable's value: alone, to say that it
 * has loaded, or followed by a path that it refused. */
#define GUARD_TAG "ARMLET_GUARD_TAG"

enum { GUARD_CPU_SECONDS = 10, GUARD_MEMORY_MIB = 512, GUARD_FILE_MIB = 64 };

#include <stdbool.h>
#include <string.h>

static inline bool guard_folders_hold(const char *folders, const char *real_path)
{
    for (size_t length; *folders; folders += length + (folders[length] != '\0')) {
        length = strcspn(folders, "\n");
        if (length && strncmp(folders, real_path, length) == 0 &&
            (folders[length - 1] == '/' || !real_path[length]))
            return true;
    }
    return false;
}

#endif

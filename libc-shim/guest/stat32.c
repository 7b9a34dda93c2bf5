/* stat and fstat as assembly written for Linux calls them, which finds st_size at offset 44. */
#include <stdint.h>
#include <sys/stat.h>

/* Only assembly calls these, so no header declares them. */
#pragma GCC diagnostic ignored "-Wmissing-prototypes"

typedef struct Stat32 {
    uint32_t device[3], inode, mode, links, user, group, special_device[3];
    uint32_t size, block_size, blocks;
    uint32_t accessed[2], modified[2], changed[2], reserved[2];
} Stat32;

static int narrow(const struct stat *found, Stat32 *status)
{
    *status = (Stat32){.inode = found->st_ino,
                       .mode = found->st_mode,
                       .links = found->st_nlink,
                       .size = found->st_size,
                       .block_size = found->st_blksize,
                       .blocks = found->st_blocks,
                       .accessed = {found->st_atime},
                       .modified = {found->st_mtime},
                       .changed = {found->st_ctime}};
    return 0;
}

int __stat32(const char *path, Stat32 *status)
{
    struct stat found;
    return stat(path, &found) < 0 ? -1 : narrow(&found, status);
}

int __fstat32(int descriptor, Stat32 *status)
{
    struct stat found;
    return fstat(descriptor, &found) < 0 ? -1 : narrow(&found, status);
}

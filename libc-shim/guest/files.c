/* Files by name, and the rest of what can be done with a descriptor. */
#include "libc-shim/guest/shim.h"

#include <fcntl.h>
#include <stdarg.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

PUBLIC int _open_r(struct _reent *reent UNUSED, const char *path, int flags, int mode)
{
    return shim_call(SHIM_OPEN, WORD(path), flags, mode);
}

PUBLIC int open(const char *path, int flags, ...)
{
    va_list arguments;
    va_start(arguments, flags);
    int mode = va_arg(arguments, int);
    va_end(arguments);
    return shim_call(SHIM_OPEN_DIRECTLY, WORD(path), flags, mode);
}
ALIAS(open64, open);
ALIAS(_open, open);

PUBLIC int creat(const char *path, mode_t mode)
{
    return shim_call(SHIM_OPEN, WORD(path), O_WRONLY | O_CREAT | O_TRUNC, mode);
}

static int get_status(ShimCall call, uint32_t file, struct stat *status)
{
    ShimStat found = {0};
    if (shim_call(call, file, WORD(&found), 0) < 0)
        return -1;
    struct timespec modified = {found.modified, 0};
    *status = (struct stat){.st_mode = found.mode,
                            .st_size = found.size,
                            .st_ino = found.inode,
                            .st_nlink = 1,
                            .st_blksize = BUFSIZ,
                            .st_blocks = (found.size + 511) / 512,
                            .st_atim = modified,
                            .st_mtim = modified,
                            .st_ctim = modified};
    return 0;
}

PUBLIC int _fstat_r(struct _reent *reent UNUSED, int descriptor, struct stat *status)
{
    return get_status(SHIM_FSTAT, descriptor, status);
}

PUBLIC int _stat_r(struct _reent *reent UNUSED, const char *path, struct stat *status)
{
    return get_status(SHIM_STAT, WORD(path), status);
}

int _isatty(int descriptor);

PUBLIC int _isatty(int descriptor)
{
    return shim_call(SHIM_IS_TERMINAL, descriptor, 0, 0) > 0;
}

PUBLIC int _unlink_r(struct _reent *reent UNUSED, const char *path)
{
    return shim_call(SHIM_UNLINK, WORD(path), 0, 0);
}

PUBLIC int _rename_r(struct _reent *reent UNUSED, const char *path, const char *new_path)
{
    return shim_call(SHIM_RENAME, WORD(path), WORD(new_path), 0);
}

PUBLIC int mkdir(const char *path, mode_t mode)
{
    return shim_call(SHIM_MKDIR, WORD(path), mode, 0);
}
ALIAS(_mkdir, mkdir);

PUBLIC int rmdir(const char *path)
{
    return shim_call(SHIM_RMDIR, WORD(path), 0, 0);
}

PUBLIC int remove(const char *path)
{
    int result = shim_call(SHIM_UNLINK, WORD(path), 0, 0);
    return result < 0 && errno == EISDIR ? shim_call(SHIM_RMDIR, WORD(path), 0, 0) : result;
}

PUBLIC int dup(int descriptor)
{
    return shim_call(SHIM_DUPLICATE, descriptor, 0, 0);
}

PUBLIC int dup2(int descriptor, int copy)
{
    return shim_call(SHIM_DUPLICATE_TO, descriptor, copy, 0);
}

PUBLIC int ftruncate(int descriptor, off_t size)
{
    return shim_call(SHIM_TRUNCATE, descriptor, size, 0);
}

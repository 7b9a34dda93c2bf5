#include "libc-shim/host/files.h"

#include "libc-shim/host/input.h"
#include "libc-shim/host/output.h"
#include "libc-shim/host/paths.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

/* The devices that programs name. None of them reaches the real /dev. */
static const struct {
    const char *path;
    FileKind kind;
    int stream; /* of the console; -1 for input or output as the flags ask */
} devices[] = {
    {"/dev/stdin", FILE_CONSOLE, 0},  {"/dev/stdout", FILE_CONSOLE, 1},
    {"/dev/stderr", FILE_CONSOLE, 2}, {"/dev/tty", FILE_CONSOLE, -1},
    {"/dev/null", FILE_NULL, 0},      {"/dev/zero", FILE_ZEROS, 0},
    {"/dev/random", FILE_RANDOM, 0},  {"/dev/urandom", FILE_RANDOM, 0},
};

static File *new_file(FileKind kind, int descriptor, int flags, const char *name)
{
    File *file = g_new(File, 1);
    *file = (File){.kind = kind,
                   .descriptor = descriptor,
                   .readable = (flags & O_ACCMODE) != O_WRONLY,
                   .writable = (flags & O_ACCMODE) != O_RDONLY,
                   .name = g_strdup(name),
                   .ahead = g_string_new(NULL)};
    return file;
}

void file_release(Host *host, File *file)
{
    if (!file || --file->references)
        return;
    if (host->to_file.file == file)
        host->to_file.file = NULL;
    if (file->kind == FILE_DISK)
        close(file->descriptor);
    g_string_free(file->ahead, TRUE);
    g_free(file->name);
    g_free(file);
}

static Result free_descriptor(const Host *host, uint32_t lowest)
{
    for (uint32_t descriptor = lowest; descriptor < FILE_LIMIT; descriptor++)
        if (!file_at(host, descriptor))
            return descriptor;
    return -EMFILE;
}

Result file_install(Host *host, File *file, Result descriptor)
{
    if (descriptor < 0)
        return descriptor;
    if (descriptor >= host->files->len)
        g_ptr_array_set_size(host->files, (int)descriptor + 1);
    if (file)
        file->references++;
    file_release(host, host->files->pdata[descriptor]);
    host->files->pdata[descriptor] = file;
    return descriptor;
}

void files_start(Host *host)
{
    static const char *const names[] = {"standard input", "standard output", "standard error"};
    host->files = g_ptr_array_new();
    host->to_console.bytes = g_string_new(NULL);
    host->to_file.bytes = g_string_new(NULL);
    for (int stream = 0; stream < 3; stream++) {
        File *file = new_file(FILE_CONSOLE, stream, stream ? O_WRONLY : O_RDONLY, names[stream]);
        file->references = 1;
        host->console[stream] = file;
        file_install(host, file, stream);
    }
}

void files_end(Host *host)
{
    for (unsigned i = 0; i < host->files->len; i++)
        file_release(host, host->files->pdata[i]);
    for (int stream = 0; stream < 3; stream++)
        file_release(host, host->console[stream]);
    g_ptr_array_unref(host->files);
    g_string_free(host->to_console.bytes, TRUE);
    g_string_free(host->to_file.bytes, TRUE);
}

Result file_open_console(Host *host, int stream, uint32_t lowest)
{
    return file_install(host, host->console[stream], free_descriptor(host, lowest));
}

Result file_open(Host *host, const char *path, int flags, mode_t mode, uint32_t lowest)
{
    Result descriptor = free_descriptor(host, lowest);
    if (descriptor < 0)
        return descriptor;
    for (size_t i = 0; i < G_N_ELEMENTS(devices); i++) {
        if (strcmp(path, devices[i].path) != 0)
            continue;
        if (devices[i].kind != FILE_CONSOLE)
            return file_install(host, new_file(devices[i].kind, -1, flags, path), descriptor);
        int stream = devices[i].stream >= 0 ? devices[i].stream : (flags & O_ACCMODE) != O_RDONLY;
        return file_open_console(host, stream, lowest);
    }
    Result opened = path_open(host, path, flags, mode);
    if (opened < 0)
        return opened;
    return file_install(host, new_file(FILE_DISK, (int)opened, flags, path), descriptor);
}

Result file_open_temporary(Host *host)
{
    Result descriptor = free_descriptor(host, 0);
    if (descriptor < 0)
        return descriptor;
    host->work += COST_PATH;
    int opened = memfd_create("armlet", MFD_CLOEXEC);
    if (opened < 0)
        return path_outcome(host, opened);
    return file_install(host, new_file(FILE_DISK, opened, O_RDWR, "a temporary file"), descriptor);
}

Result file_open_constant(Host *host, const char *name, const char *contents, uint32_t lowest)
{
    Result descriptor = free_descriptor(host, lowest);
    if (descriptor < 0)
        return descriptor;
    File *file = new_file(FILE_CONSTANT, -1, O_RDONLY, name);
    file->constant = contents;
    file_seek_constant(file, 0);
    return file_install(host, file, descriptor);
}

Result file_seek_constant(File *file, int64_t position)
{
    if (position < 0)
        return -EINVAL;
    input_discard(file);
    g_string_append(file->ahead, file->constant + MIN((size_t)position, strlen(file->constant)));
    return position;
}

Result file_duplicate(Host *host, uint32_t descriptor, uint32_t lowest)
{
    File *file = file_at(host, descriptor);
    return file ? file_install(host, file, free_descriptor(host, lowest)) : -EBADF;
}

Result file_duplicate_to(Host *host, uint32_t descriptor, uint32_t copy)
{
    File *file = file_at(host, descriptor);
    if (!file || copy >= FILE_LIMIT)
        return -EBADF;
    return output_settle_files(host) ? file_install(host, file, copy) : STOPPED;
}

Result file_close(Host *host, uint32_t descriptor)
{
    if (!file_at(host, descriptor))
        return -EBADF;
    if (!output_settle_files(host))
        return STOPPED;
    file_release(host, g_steal_pointer(&host->files->pdata[descriptor]));
    return 0;
}

/* This process's descriptor for a file on disk that is up to date, or else `not_disk`. */
static Result disk_descriptor(Host *host, const File *file, Result not_disk)
{
    if (!file)
        return -EBADF;
    if (file->kind != FILE_DISK)
        return not_disk;
    host->work += COST_SYSTEM_CALL;
    return output_settle_files(host) ? file->descriptor : STOPPED;
}

static int64_t size_on_disk(const File *file)
{
    struct stat status;
    return fstat(file->descriptor, &status) == 0 ? status.st_size : 0;
}

/* A hole makes a file longer without any writing, so it is counted as writing is. */
static bool allow_size(Host *host, const File *file, int64_t size)
{
    if (!file->writable || !host->config.limits.file_bytes || size <= 0)
        return true;
    return output_count_file_bytes(host, MAX(size - size_on_disk(file), 0));
}

int64_t file_position(File *file)
{
    if (!file->offset_known)
        file->offset = lseek(file->descriptor, 0, SEEK_CUR);
    file->offset_known = true;
    return file->offset - (int64_t)input_unused(file);
}

Result file_seek(Host *host, uint32_t descriptor, int64_t offset, int whence)
{
    File *file = file_at(host, descriptor);
    if (file && file->kind == FILE_CONSTANT && whence == SEEK_SET)
        return file_seek_constant(file, offset);
    Result disk = disk_descriptor(host, file, -ESPIPE);
    if (disk < 0)
        return disk;
    if (whence != SEEK_SET && whence != SEEK_CUR && whence != SEEK_END)
        return -EINVAL;
    int64_t here = MAX(file_position(file), 0);
    if (whence == SEEK_CUR && offset == 0)
        return here;
    int64_t origin = whence == SEEK_SET ? 0 : whence == SEEK_CUR ? here : size_on_disk(file);
    if (__builtin_add_overflow(origin, offset, &offset))
        return -EINVAL;
    if (!allow_size(host, file, offset))
        return STOPPED;
    if (lseek((int)disk, offset, SEEK_SET) < 0)
        return -errno;
    input_discard(file);
    return offset;
}

Result file_truncate(Host *host, uint32_t descriptor, int64_t size)
{
    File *file = file_at(host, descriptor);
    Result disk = disk_descriptor(host, file, -EINVAL);
    if (disk < 0)
        return disk;
    if (!file->writable)
        return -EINVAL;
    if (!allow_size(host, file, size))
        return STOPPED;
    input_give_back(file);
    return path_outcome(host, ftruncate((int)disk, size));
}

Result file_stat(Host *host, uint32_t descriptor, struct stat *status)
{
    const File *file = file_at(host, descriptor);
    Result disk = disk_descriptor(host, file, -ENODEV);
    if (disk == -ENODEV) {
        *status = (struct stat){.st_mode = S_IFCHR | 0666, .st_nlink = 1, .st_blksize = 1024};
        status->st_size = file->constant ? (off_t)strlen(file->constant) : 0;
        return 0;
    }
    if (disk < 0)
        return disk;
    if (fstat((int)disk, status) != 0)
        return -errno;
    path_fix_status(host, status);
    return 0;
}

Result file_read_at(Host *host, uint32_t descriptor, void *buffer, size_t size, int64_t offset)
{
    const File *file = file_at(host, descriptor);
    Result disk = disk_descriptor(host, file, -ESPIPE);
    if (disk < 0)
        return disk;
    if (!file->readable)
        return -EBADF;
    host->work += size / BYTES_PER_COST;
    ssize_t count = pread((int)disk, buffer, size, offset);
    return count < 0 ? -errno : count;
}

#include "cli/grading/files.h"

#include "cli/grading/suite.h"
#include "cli/interrupt.h"
#include "cli/scratch.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <sys/stat.h>
#include <unistd.h>

bool file_failure(GError **error, const char *verb, const char *path)
{
    g_set_error(error, G_FILE_ERROR, g_file_error_from_errno(errno), "cannot %s %s: %s", verb, path,
                g_strerror(errno));
    return false;
}

char **paths_without_shared_folder(char *const *paths)
{
    char **names = g_new0(char *, g_strv_length((char **)paths) + 1);
    size_t shared = SIZE_MAX;
    for (size_t i = 0; paths[i]; i++) {
        names[i] = g_canonicalize_filename(paths[i], NULL);
        size_t same = 0;
        while (same < shared && names[i][same] == names[0][same] && names[i][same + 1])
            same++;
        while (same && names[i][same - 1] != '/')
            same--;
        shared = same;
    }
    for (char **name = names; *name; name++)
        memmove(*name, *name + shared, strlen(*name + shared) + 1);
    return names;
}

/* Returns how many bytes were written. */
static size_t write_some(int descriptor, Span bytes)
{
    size_t done = 0;
    while (done < bytes.size) {
        ssize_t count = write(descriptor, bytes.data + done, bytes.size - done);
        if (count < 0 && (errno != EINTR || interrupt_signal()))
            break;
        done += (size_t)MAX(count, 0);
    }
    return done;
}

bool write_fully(int descriptor, Span bytes)
{
    return write_some(descriptor, bytes) == bytes.size;
}

bool file_place(const char *folder, const char *name, Span contents, GError **error)
{
    g_autofree char *path = g_build_filename(folder, name, NULL);
    g_autofree char *parent = g_path_get_dirname(path);
    if (strchr(name, '/') && g_mkdir_with_parents(parent, 0700) != 0)
        return file_failure(error, "make", parent);
    int file = open(path, O_WRONLY | O_CREAT | O_TRUNC | O_NOFOLLOW | O_CLOEXEC, 0600);
    bool written = (file >= 0 && write_fully(file, contents)) || file_failure(error, "write", path);
    if (file >= 0)
        close(file);
    return written;
}

bool files_place(const GPtrArray *files, const char *folder, GError **error)
{
    for (unsigned i = 0; i < files->len; i++) {
        const SuiteFile *file = files->pdata[i];
        if (!file_place(folder, file->name, span_of_bytes(file->contents), error))
            return false;
    }
    return true;
}

bool folder_empty(const char *folder, GError **error)
{
    g_autoptr(GDir) listing = g_dir_open(folder, 0, NULL);
    if (listing && !g_dir_read_name(listing))
        return true;
    remove_tree(AT_FDCWD, folder);
    return mkdir(folder, 0700) == 0 || file_failure(error, "make", folder);
}

bool file_publish(const char *path, Span contents, GError **error)
{
    sigset_t all, before;
    sigfillset(&all);
    sigprocmask(SIG_BLOCK, &all, &before);
    bool written = g_file_set_contents_full(
        path, contents.data, (gssize)contents.size,
        G_FILE_SET_CONTENTS_CONSISTENT | G_FILE_SET_CONTENTS_ONLY_EXISTING, 0666, error);
    sigprocmask(SIG_SETMASK, &before, NULL);
    return written;
}

bool output_whole(Span text, GError **error)
{
    size_t written = write_some(STDOUT_FILENO, text);
    if (written == text.size)
        return true;
    file_failure(error, "write to", "standard output");
    off_t start = written ? lseek(STDOUT_FILENO, -(off_t)written, SEEK_CUR) : -1;
    if (start >= 0 && ftruncate(STDOUT_FILENO, start) != 0)
        g_prefix_error(error, "the report is cut short: ");
    return false;
}

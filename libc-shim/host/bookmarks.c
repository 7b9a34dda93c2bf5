#include "libc-shim/host/bookmarks.h"

#include "libc-shim/host/input.h"
#include "libc-shim/host/output.h"

#include <unistd.h>

/* Past any of these, the older half is forgotten. */
enum { MAX_CHANGES = 1 << 19, MAX_CLOSED_FILES = 256, MAX_TAPE = 16 << 20 };

typedef struct Bookmark {
    File *file; /* a reference; NULL if the descriptor is not open */
    int64_t position;
} Bookmark;

typedef struct Change {
    uint64_t moment; /* the first at which it had happened */
    Bookmark before;
    uint32_t descriptor;
    bool closed;
} Change;

struct Bookmarks {
    Host *host;
    Hooks hooks;     /* as they were */
    Console console; /* likewise */
    Bookmark current[FILE_LIMIT];
    Change *changes; /* a ring of MAX_CHANGES */
    unsigned oldest, count;
    unsigned closed_files; /* that only `changes` keeps open */
    GString *tape;         /* the console's input, from tape_start on */
    int64_t tape_start, tape_position;
};

static ssize_t read_tape(void *context, void *buffer, size_t size)
{
    Bookmarks *bookmarks = context;
    GString *tape = bookmarks->tape;
    size_t offset = bookmarks->tape_position - bookmarks->tape_start;
    ssize_t count = (ssize_t)MIN(size, tape->len - offset);
    if (count > 0) {
        memcpy(buffer, tape->str + offset, count);
    } else if ((count = bookmarks->console.read(bookmarks->console.context, buffer, size)) > 0) {
        if (tape->len + count >= MAX_TAPE) {
            bookmarks->tape_start += (int64_t)(tape->len / 2);
            g_string_erase(tape, 0, (gssize)(tape->len / 2));
        }
        g_string_append_len(tape, buffer, count);
    }
    bookmarks->tape_position += MAX(count, 0);
    return count;
}

static ssize_t write_through(void *context, int stream, const void *bytes, size_t size)
{
    const Console *console = &((const Bookmarks *)context)->console;
    return console->write(console->context, stream, bytes, size);
}

static int64_t position_in(const Bookmarks *bookmarks, File *file)
{
    const Host *host = bookmarks->host;
    if (file == host->console[0])
        return bookmarks->tape_position - (int64_t)input_unused(file);
    if (file && file->kind == FILE_CONSTANT)
        return (int64_t)strlen(file->constant) - (int64_t)input_unused(file);
    if (!file || file->kind != FILE_DISK)
        return 0;
    size_t held_back = host->to_file.file == file ? host->to_file.bytes->len : 0;
    return file_position(file) + (int64_t)held_back;
}

static void go_to(Bookmarks *bookmarks, Bookmark mark)
{
    if (!mark.file)
        return;
    input_discard(mark.file);
    if (mark.file == bookmarks->host->console[0])
        bookmarks->tape_position = MAX(mark.position, bookmarks->tape_start);
    else if (mark.file->kind == FILE_CONSTANT)
        file_seek_constant(mark.file, MAX(mark.position, 0));
    else if (mark.file->kind == FILE_DISK)
        lseek(mark.file->descriptor, MAX(mark.position, 0), SEEK_SET);
}

static Change *change_at(const Bookmarks *bookmarks, unsigned index)
{
    return &bookmarks->changes[(bookmarks->oldest + index) % MAX_CHANGES];
}

static void forget_oldest(Bookmarks *bookmarks, unsigned count)
{
    for (unsigned i = 0; i < count; i++) {
        const Change *change = change_at(bookmarks, i);
        bookmarks->closed_files -= change->closed;
        file_release(bookmarks->host, change->before.file);
    }
    bookmarks->oldest += count;
    bookmarks->count -= count;
}

static void note_changes(Bookmarks *bookmarks, uint64_t moment)
{
    const Host *host = bookmarks->host;
    for (uint32_t descriptor = 0; descriptor < host->files->len; descriptor++) {
        File *file = file_at(host, descriptor);
        Bookmark now = {file, position_in(bookmarks, file)}, *was = &bookmarks->current[descriptor];
        if (now.file == was->file && now.position == was->position)
            continue;
        Change change = {moment, *was, descriptor, was->file && was->file != file};
        *change_at(bookmarks, bookmarks->count++) = change;
        bookmarks->closed_files += change.closed;
        *was = now;
        if (file)
            file->references++;
    }
    while (bookmarks->count > MAX_CHANGES - FILE_LIMIT ||
           bookmarks->closed_files > MAX_CLOSED_FILES)
        forget_oldest(bookmarks, bookmarks->count / 2);
}

static bool on_trap(void *context, Machine *m, const Insn *insn)
{
    Bookmarks *bookmarks = context;
    bool answered = bookmarks->hooks.trap(bookmarks->hooks.trap_context, m, insn);
    note_changes(bookmarks, m->progress.instructions + 1);
    return answered;
}

Bookmarks *bookmarks_start(Host *host)
{
    Bookmarks *bookmarks = g_new0(Bookmarks, 1);
    bookmarks->host = host;
    bookmarks->hooks = host->m->hooks;
    bookmarks->console = host->config.console;
    bookmarks->changes = g_new(Change, MAX_CHANGES);
    const File *input = host->console[0];
    bookmarks->tape =
        g_string_new_len(input->ahead->str + input->used, (gssize)input_unused(input));
    bookmarks->tape_position = (int64_t)bookmarks->tape->len;
    note_changes(bookmarks, 0);

    host->config.console =
        (Console){read_tape, write_through, bookmarks, bookmarks->console.interactive};
    host->m->hooks.trap = on_trap;
    host->m->hooks.trap_context = bookmarks;
    return bookmarks;
}

void bookmarks_end(Bookmarks *bookmarks)
{
    Host *host = bookmarks->host;
    host->m->hooks = bookmarks->hooks;
    host->config.console = bookmarks->console;
    forget_oldest(bookmarks, bookmarks->count);
    for (size_t i = 0; i < FILE_LIMIT; i++)
        file_release(host, bookmarks->current[i].file);
    g_free(bookmarks->changes);
    g_string_free(bookmarks->tape, TRUE);
    g_free(bookmarks);
}

static unsigned first_change_after(const Bookmarks *bookmarks, uint64_t moment)
{
    unsigned first = bookmarks->count;
    while (first > 0 && change_at(bookmarks, first - 1)->moment > moment)
        first--;
    return first;
}

void bookmarks_rewind(Bookmarks *bookmarks, uint64_t moment)
{
    Host *host = bookmarks->host;
    unsigned first = first_change_after(bookmarks, moment);
    if (first == bookmarks->count)
        return;
    host_flush(host, NULL);
    for (unsigned i = bookmarks->count; i-- > first;) {
        const Change *change = change_at(bookmarks, i);
        Bookmark *current = &bookmarks->current[change->descriptor];
        file_install(host, change->before.file, change->descriptor);
        file_release(host, current->file);
        *current = change->before;
        bookmarks->closed_files -= change->closed;
        go_to(bookmarks, *current);
    }
    bookmarks->count = first;
}

void bookmarks_fold(Bookmarks *bookmarks, uint64_t moment)
{
    for (unsigned i = first_change_after(bookmarks, moment); i < bookmarks->count; i++)
        change_at(bookmarks, i)->moment = moment;
}

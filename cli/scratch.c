#include "cli/scratch.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <spawn.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

enum { PATIENCE_MS = 2000 }; /* between SIGTERM and SIGKILL */

/* A folder or a child. Signal handlers walk the list, so entries are reused and never freed. */
struct Scratch {
    _Atomic pid_t owner; /* 0 if the entry is free */
    _Atomic pid_t child;
    char *_Atomic path;
    Scratch *next;
};

static Scratch *_Atomic entries;
static const Scratch *nest;

static const struct {
    int number;
    const char *message;
} fatal_signals[] = {
    {SIGINT, "armlet: interrupted\n"},
    {SIGTERM, "armlet: terminated\n"},
    {SIGHUP, "armlet: the terminal was closed\n"},
    {SIGQUIT, "armlet: quit\n"},
    {SIGPIPE, "armlet: the output was closed\n"},
};

/* nftw and opendir allocate, which a signal handler must not. */
bool remove_tree(int parent, const char *name)
{
    if (unlinkat(parent, name, 0) == 0)
        return true;
    int folder = openat(parent, name, O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
    if (folder < 0)
        return false;
    _Alignas(struct dirent64) char buffer[2048];
    for (ssize_t size; (size = getdents64(folder, buffer, sizeof buffer)) > 0;) {
        for (ssize_t at = 0; at < size;) {
            const struct dirent64 *item = (const struct dirent64 *)(buffer + at);
            if (strcmp(item->d_name, ".") != 0 && strcmp(item->d_name, "..") != 0)
                remove_tree(folder, item->d_name);
            at += item->d_reclen;
        }
    }
    close(folder);
    return unlinkat(parent, name, AT_REMOVEDIR) == 0;
}

static void end_process(pid_t child)
{
    if (getpgid(child) == child) {
        /* As their parents die, the group's other members become ours to wait for. */
        prctl(PR_SET_CHILD_SUBREAPER, 1);
        kill(-child, SIGKILL);
        while (TEMP_FAILURE_RETRY(waitpid(-child, NULL, 0)) > 0)
            continue;
    } else {
        kill(child, SIGTERM);
        for (int waited = 0; waited < PATIENCE_MS; waited++) {
            if (waitpid(child, NULL, WNOHANG) != 0)
                return;
            poll(NULL, 0, 1);
        }
        kill(child, SIGKILL);
    }
    TEMP_FAILURE_RETRY(waitpid(child, NULL, 0));
}

void scratch_clean_up(void)
{
    pid_t self = getpid();
    for (Scratch *entry = entries; entry; entry = entry->next) {
        pid_t child = entry->owner == self ? atomic_exchange(&entry->child, 0) : 0;
        if (child)
            end_process(child);
    }
    for (Scratch *entry = entries; entry; entry = entry->next) {
        const char *path = entry->path;
        /* A tool's dying child may add one last file. */
        for (int tries = 0; entry->owner == self && path && tries < 3; tries++)
            remove_tree(AT_FDCWD, path);
    }
}

static void on_fatal_signal(int number)
{
    scratch_clean_up();
    for (size_t i = 0; i < G_N_ELEMENTS(fatal_signals); i++) {
        const char *message = fatal_signals[i].message;
        if (fatal_signals[i].number == number && write(STDERR_FILENO, message, strlen(message)) < 0)
            break;
    }
    _exit(128 + number);
}

/* Holds signals back, so that none comes between making a thing and listing it. */
static sigset_t hold_signals(void)
{
    static atomic_flag registered = ATOMIC_FLAG_INIT;
    if (!atomic_flag_test_and_set(&registered))
        atexit(scratch_clean_up);

    struct sigaction action = {.sa_handler = on_fatal_signal}, current;
    sigfillset(&action.sa_mask);
    for (size_t i = 0; i < G_N_ELEMENTS(fatal_signals); i++) {
        if (sigaction(fatal_signals[i].number, NULL, &current) == 0 &&
            current.sa_handler == SIG_DFL)
            sigaction(fatal_signals[i].number, &action, NULL);
    }
    sigset_t before;
    pthread_sigmask(SIG_BLOCK, &action.sa_mask, &before);
    return before;
}

static Scratch *claim_entry(void)
{
    pid_t self = getpid();
    for (Scratch *entry = entries; entry; entry = entry->next) {
        pid_t nobody = 0;
        if (atomic_compare_exchange_strong(&entry->owner, &nobody, self))
            return entry;
    }
    Scratch *entry = g_new0(Scratch, 1);
    entry->owner = self;
    entry->next = entries;
    while (!atomic_compare_exchange_weak(&entries, &entry->next, entry))
        continue;
    return entry;
}

Scratch *scratch_create(GError **error)
{
    g_autofree char *parent = realpath(nest ? nest->path : g_get_tmp_dir(), NULL);
    g_autofree char *path = parent ? g_build_filename(parent, "armlet-XXXXXX", NULL) : NULL;
    int cause = errno;
    Scratch *scratch = NULL;
    sigset_t before = hold_signals();
    if (path && mkdtemp(path)) {
        scratch = claim_entry();
        scratch->path = g_steal_pointer(&path);
    } else {
        cause = path ? errno : cause;
        g_set_error(error, G_FILE_ERROR, g_file_error_from_errno(cause),
                    "cannot make a temporary folder in %s: %s; set TMPDIR to a folder that you "
                    "can write to",
                    g_get_tmp_dir(), g_strerror(cause));
    }
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    return scratch;
}

void scratch_nest_in(const Scratch *scratch)
{
    nest = scratch;
}

const char *scratch_path(const Scratch *scratch)
{
    return scratch->path;
}

void scratch_remove(Scratch *scratch)
{
    if (!scratch)
        return;
    remove_tree(AT_FDCWD, scratch->path);
    g_free(atomic_exchange(&scratch->path, NULL));
    scratch->owner = 0;
}

static int spawn(pid_t *child, const ChildOptions *options)
{
    posix_spawn_file_actions_t actions;
    posix_spawnattr_t attributes;
    posix_spawn_file_actions_init(&actions);
    posix_spawnattr_init(&attributes);

    sigset_t signals;
    sigemptyset(&signals);
    posix_spawnattr_setsigmask(&attributes, &signals);
    sigaddset(&signals, SIGPIPE);
    posix_spawnattr_setsigdefault(&attributes, &signals);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETSIGDEF |
                                              (options->output ? POSIX_SPAWN_SETPGROUP : 0));
    if (options->directory)
        posix_spawn_file_actions_addchdir_np(&actions, options->directory);
    if (options->output) {
        posix_spawn_file_actions_adddup2(&actions, options->output, STDOUT_FILENO);
        posix_spawn_file_actions_adddup2(&actions, options->output, STDERR_FILENO);
        posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
    }
    int cause = posix_spawnp(child, options->argv[0], &actions, &attributes, options->argv,
                             options->envp ? options->envp : environ);
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&actions);
    return cause;
}

pid_t child_start(const ChildOptions *options, GError **error)
{
    pid_t child = -1;
    sigset_t before = hold_signals();
    int cause = spawn(&child, options);
    if (cause == 0)
        claim_entry()->child = child;
    else
        g_set_error(error, G_FILE_ERROR, g_file_error_from_errno(cause), "cannot run %s: %s",
                    options->argv[0], g_strerror(cause));
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    return cause == 0 ? child : -1;
}

void child_adopt(pid_t child)
{
    sigset_t before = hold_signals();
    claim_entry()->child = child;
    pthread_sigmask(SIG_SETMASK, &before, NULL);
}

void child_forget(pid_t child)
{
    for (Scratch *entry = entries; entry; entry = entry->next) {
        pid_t expected = child;
        if (atomic_compare_exchange_strong(&entry->child, &expected, 0))
            entry->owner = 0;
    }
}

int child_wait(pid_t child)
{
    /* It stays a zombie until it is off the list, so that its number cannot be reused. */
    siginfo_t ended;
    TEMP_FAILURE_RETRY(waitid(P_PID, child, &ended, WEXITED | WNOWAIT));
    child_forget(child);
    int status = 0;
    TEMP_FAILURE_RETRY(waitpid(child, &status, 0));
    return status;
}

void child_stop(pid_t child)
{
    end_process(child);
    child_forget(child);
}

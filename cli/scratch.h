/* Temporary folders and child processes that never outlast armlet.
 *
 * Whatever is still here at exit() is cleaned up. So it is at SIGINT, SIGTERM, SIGHUP, SIGQUIT and
 * SIGPIPE, where nothing else handles or ignores them: armlet then says why it stopped, and exits
 * with 128 plus the signal. A forked process cleans up only what it made itself. Any thread may
 * call these. */
#ifndef CLI_SCRATCH_H
#define CLI_SCRATCH_H

#include <glib.h>
#include <stdbool.h>
#include <sys/types.h>

typedef struct Scratch Scratch;

/* A new folder under $TMPDIR that only this user can enter. */
Scratch *scratch_create(GError **error);

/* For a forked process: its folders go inside its parent's, so they go even if it is killed. */
void scratch_nest_in(const Scratch *scratch);

/* Absolute, with no symbolic links. */
const char *scratch_path(const Scratch *scratch);

/* Removes the folder and all that is in it. */
void scratch_remove(Scratch *scratch);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Scratch, scratch_remove)

/* Removes any file or folder, named as for unlinkat, and follows no link. */
bool remove_tree(int parent, const char *name);

typedef struct ChildOptions {
    char *const *argv;     /* argv[0] is looked for in PATH */
    char *const *envp;     /* NULL for this process's */
    const char *directory; /* NULL for this process's */
    /* If not 0, the child works unseen: its stdout and stderr go to this descriptor, it has no
     * input, and it leads a process group, so that its own children end with it. */
    int output;
} ChildOptions;

/* Returns -1 on failure; a program that is not installed is G_FILE_ERROR_NOENT. */
pid_t child_start(const ChildOptions *options, GError **error);

/* Takes charge of a process from fork(). Clean-up sends it SIGTERM and waits for it. */
void child_adopt(pid_t child);

/* Waits for the child to end, and returns its status as waitpid gives it. */
int child_wait(pid_t child);

/* Ends the child, and its process group if it leads one, and waits for it. */
void child_stop(pid_t child);

/* For a caller that has reaped the child itself. */
void child_forget(pid_t child);

/* Stops every child and removes every folder, before _exit. Safe in a signal handler. */
void scratch_clean_up(void);

#endif

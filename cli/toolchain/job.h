/* What the steps of one build share: its folders, the files that it has read, and its messages. */
#ifndef CLI_TOOLCHAIN_JOB_H
#define CLI_TOOLCHAIN_JOB_H

#include "cli/scratch.h"
#include "cli/toolchain/build.h"
#include "cli/toolchain/pattern.h"

typedef struct Job {
    const BuildRequest *request;
    char *directory; /* the request's, absolute and with no symbolic links */
    char *runtime;   /* the folder of the guest runtime */
    Scratch *scratch;
    unsigned files_made;
    GPtrArray *sources; /* of InputFile */
    GHashTable *copies; /* from the path of each file in stage.h to the name that it stands for */
    size_t bytes_read;
    bool soft_float; /* floating-point arguments travel in r0-r3 */
    GString *messages;
    unsigned errors, warnings;
    BuildOutcome outcome;
} Job;

/* A file as messages name it, or NULL; and a line in it, or 0. */
typedef struct FileLine {
    const char *file;
    unsigned line;
} FileLine;

typedef enum Severity {
    SEVERITY_NOTE,
    SEVERITY_WARNING,
    SEVERITY_ERROR,  /* in the user's files */
    SEVERITY_BROKEN, /* in this machine */
} Severity;

/* Adds a message, with the line as written and a hint if there is one. An error sets the outcome.
 * Returns false, for a failing step to pass on. */
bool job_report(Job *job, Severity severity, FileLine place, const char *hint, const char *format,
                ...) G_GNUC_PRINTF(5, 6);

/* The absolute form of a name that the user gave. */
char *job_path(const Job *job, const char *name);

/* A name for a new temporary file. */
char *job_temporary(Job *job, const char *suffix);

/* Both report a failure to write a temporary file, and return false. */
bool job_report_unwritable(Job *job, int cause);
bool job_write(Job *job, const char *path, const void *bytes, size_t size);

#endif

/* The global names of the user's objects, and how they meet each other's and the library's. */
#ifndef CLI_TOOLCHAIN_NAMES_H
#define CLI_TOOLCHAIN_NAMES_H

#include "cli/toolchain/job.h"

typedef struct Names {
    GHashTable *defined; /* from each name to the Object that defines it */
    GHashTable *used;    /* from each name that an object lacks to the first such Object */
    GHashTable *common;  /* from each .comm variable's name, as linked, to its Object */
    bool needs_library, needs_cpp_library;
} Names;

/* Reports a name that two of the Objects define, and returns NULL. */
Names *names_gather(Job *job, const GPtrArray *objects);
void names_free(Names *names);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Names, names_free)

/* Gives a type to each routine that another file calls, where there is Thumb code. The linker
 * switches between the instruction sets only for those that have one. */
void names_type_routines(const Names *names, const GPtrArray *objects);

/* Sends assembly's calls of time, stat and the like to those that lay data out as Linux does. */
void names_use_linux_layouts(const Names *names, const GPtrArray *objects);

/* Puts MARKER_OWN before each name that the user and this archive both define. A student's
 * strlen would otherwise replace the one that the library's own routines rely on. */
void names_keep_apart(const Names *names, const GPtrArray *objects, const char *library);

/* Reports a name that nothing defines. `place` is the linker's idea of where it was used. */
void names_report_undefined(Job *job, const Names *names, const GPtrArray *objects,
                            const char *name, FileLine place);

#endif

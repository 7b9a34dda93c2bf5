/* What grading does with files: fills and empties private folders, and writes results whole. */
#ifndef CLI_GRADING_FILES_H
#define CLI_GRADING_FILES_H

#include "cli/grading/compare.h"

/* Sets an error from errno, as "cannot VERB PATH: cause", and returns false. */
bool file_failure(GError **error, const char *verb, const char *path);

/* What is left of each path without the folder that holds them all. Free it with g_strfreev. */
char **paths_without_shared_folder(char *const *paths);

/* Writes a file in a private folder, with any folders that its name needs. */
bool file_place(const char *folder, const char *name, Span contents, GError **error);

/* The same for an array of SuiteFile. */
bool files_place(const GPtrArray *files, const char *folder, GError **error);

/* Leaves an empty folder at the path. That costs little if there is one already. */
bool folder_empty(const char *folder, GError **error);

/* Writes a file that the user keeps. Whatever happens, it is there in full or not at all. */
bool file_publish(const char *path, Span contents, GError **error);

/* Writes to stdout. If a file there cannot take it all, the part that it took is taken back. */
bool output_whole(Span text, GError **error);

/* Writes all of it, unless the user interrupts a write that has blocked. */
bool write_fully(int descriptor, Span bytes);

#endif

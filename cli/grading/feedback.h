/* Names each student's report after their submission, so that no two share a file. */
#ifndef CLI_GRADING_FEEDBACK_H
#define CLI_GRADING_FEEDBACK_H

/* A file name for each submission, to be freed with g_strfreev. */
char **feedback_names(char *const *submissions);

#endif

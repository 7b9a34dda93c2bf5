#include "cli/grading/feedback.h"

#include "cli/grading/files.h"
#include "cli/grading/report.h"

enum { LONGEST_STEM = 200 }; /* bytes, leaving room in NAME_MAX for the endings */

/* What tells the submission from the others, as one name that is neither hidden nor an option. */
static char *stem_of(const char *distinct)
{
    char *stem = g_strdelimit(report_name(distinct), "/\\", '_');
    if (*stem == '.' || *stem == '-')
        *stem = '_';
    if (strlen(stem) > LONGEST_STEM)
        *g_utf8_find_prev_char(stem, stem + LONGEST_STEM) = '\0';
    return stem;
}

char **feedback_names(char *const *submissions)
{
    char **names = paths_without_shared_folder(submissions);

    /* Folded, since the reports may be copied to a disk that ignores case. */
    g_autoptr(GHashTable) taken = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (unsigned i = 0; names[i]; i++) {
        g_autofree char *path = names[i];
        g_autofree char *stem = stem_of(path);
        names[i] = g_strconcat(stem, ".txt", NULL);
        for (unsigned number = i + 1; !g_hash_table_add(taken, g_utf8_casefold(names[i], -1));) {
            g_free(names[i]);
            names[i] = g_strdup_printf("%s~%u.txt", stem, number++);
        }
    }
    return names;
}

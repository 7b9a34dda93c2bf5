#include "cli/toolchain/complaints.h"

#include "cli/toolchain/pattern.h"

#include <stdlib.h>

static void complaint_free(void *pointer)
{
    Complaint *complaint = pointer;
    g_free(complaint->file);
    g_free(complaint->text);
    g_free(complaint);
}

static void add(GPtrArray *complaints, Complaint complaint)
{
    g_ptr_array_add(complaints, g_memdup2(&complaint, sizeof complaint));
}

GPtrArray *complaints_parse(const char *output, bool failed)
{
    GPtrArray *complaints = g_ptr_array_new_with_free_func(complaint_free);
    if (!*output && !failed)
        return complaints;

    g_autoptr(GRegex) form =
        pattern_new("^(?:(.+?)(?::(\\d+))?: )?(Error|Fatal error|Warning): (.*)", 0);
    g_autoptr(GMatchInfo) match = NULL;
    bool any_error = false;
    for (g_regex_match(form, output, 0, &match); g_match_info_matches(match);
         g_match_info_next(match, NULL)) {
        g_auto(GStrv) groups = g_match_info_fetch_all(match);
        bool error = groups[3][0] != 'W';
        any_error |= error;
        add(complaints, (Complaint){*groups[1] ? g_strdup(groups[1]) : NULL,
                                    strtoul(groups[2], NULL, 10), error, g_strdup(groups[4])});
    }
    if (failed && !any_error)
        add(complaints,
            (Complaint){.error = true,
                        .text = g_strchomp(g_strdup(*output ? output : "the assembler failed"))});
    return complaints;
}

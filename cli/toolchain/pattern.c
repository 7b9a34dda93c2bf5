#include "cli/toolchain/pattern.h"

GRegex *pattern_new(const char *pattern, GRegexCompileFlags flags)
{
    return g_regex_new(pattern, flags | G_REGEX_RAW | G_REGEX_MULTILINE | G_REGEX_NEWLINE_LF, 0,
                       NULL);
}

char **match_groups(const char *pattern, const char *text)
{
    g_autoptr(GRegex) regex = pattern_new(pattern, G_REGEX_CASELESS);
    g_autoptr(GMatchInfo) match = NULL;
    return g_regex_match(regex, text, 0, &match) ? g_match_info_fetch_all(match) : NULL;
}

bool matches(const char *pattern, const char *text)
{
    g_auto(GStrv) groups = match_groups(pattern, text);
    return groups != NULL;
}

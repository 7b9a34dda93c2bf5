#include "cli/toolchain/script.h"

#include "cli/toolchain/input.h"

char *script_name_object(Job *job, const char *file)
{
    g_autofree char *stem = g_path_get_basename(file);
    *strrchr(stem, '.') = '\0';
    g_strcanon(stem, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS ".-", '_');
    g_autofree char *suffix = g_strdup_printf("+%.100s.o", stem);
    return job_temporary(job, suffix);
}

static char *replace_all(const char *text, const char *pattern, const char *replacement)
{
    g_autoptr(GRegex) regex = pattern_new(pattern, 0);
    char *result = g_regex_replace(regex, text, -1, 0, replacement, 0, NULL);
    return result ? result : g_strdup(text);
}

char *script_stage(Job *job, const char *name)
{
    const InputFile *script = input_find(job, name);
    if (!script)
        return g_strdup(name);
    /* The files to link are those that the user named, and armlet's library. */
    g_autofree char *bare =
        replace_all(script->text, "\\b(?:INPUT|GROUP|STARTUP)\\h*\\([^()\\n]*\\)", "");
    /* A name with no wildcard is a file that the linker would open. */
    g_autofree char *text = replace_all(
        bare, "(?<![^\\s({:;])(?:[\\w.*-]*+/)*+([\\w.-]+\\.[oa])(?=[\\s(){};])", "*+\\1");
    char *path = job_temporary(job, ".ld");
    g_hash_table_insert(job->copies, g_strdup(path), script->name);
    job_write(job, path, text, strlen(text));
    return path;
}

const char *script_in_flag(char *const **flag)
{
    const char *word = **flag;
    if (strcmp(word, "-T") == 0 || strcmp(word, "--script") == 0)
        return (*flag)[1] ? *++*flag : NULL;
    if (g_str_has_prefix(word, "--script="))
        return word + strlen("--script=");
    if (g_str_has_prefix(word, "-T") && !matches("^-T(text|data|bss)(-segment)?(=|$)", word))
        return word + strlen("-T");
    return NULL;
}

#include "cli/grading/harness.h"

#include "cli/grading/files.h"
#include "cli/scratch.h"

static char **compiler_flags(const TestSuite *suite, const char *extra)
{
    g_autoptr(GStrvBuilder) flags = g_strv_builder_new();
    if (suite->compiler_flags)
        g_strv_builder_addv(flags, (const char **)suite->compiler_flags);
    g_strv_builder_add(flags, extra);
    return g_strv_builder_end(flags);
}

static BuildRequest request_for(const TestSuite *suite, char *const *files, const char *folder,
                                char *const *flags)
{
    /* Otherwise a student's own _start would run in the harness's place. */
    const char *harness_entry = suite->precompiled.has_main ? "main" : NULL;
    BuildRequest request = {.files = files,
                            .directory = folder,
                            .entry = suite->entry ? suite->entry : harness_entry,
                            .compiler_flags = flags,
                            .assembler_flags = suite->assembler_flags,
                            .linker_flags = suite->linker_flags,
                            .confined = true,
                            .precompiled = suite->precompiled.objects ? &suite->precompiled : NULL};
    for (unsigned i = 0; i < suite->cases->len; i++)
        request.entry_optional |= ((TestCase *)suite->cases->pdata[i])->routine != NULL;
    return request;
}

bool harness_check_build(const Build *build, GError **error)
{
    if (build->outcome == BUILD_DONE)
        return true;
    static const char signature[] = "armlet: "; /* whoever reports the error adds their own */
    size_t skipped = g_str_has_prefix(build->messages, signature) ? strlen(signature) : 0;
    g_autofree char *messages = g_strchomp(g_strdup(build->messages + skipped));
    g_set_error_literal(error, build->outcome == BUILD_BROKEN ? G_FILE_ERROR : GRADING_ERROR,
                        G_FILE_ERROR_FAILED, messages);
    return false;
}

bool build_lacks_included_file(const Build *build)
{
    return build->outcome == BUILD_REJECTED &&
           g_regex_match_simple("No such file or directory|file not found", build->messages,
                                G_REGEX_RAW, 0);
}

static bool has_flags(const TestSuite *suite)
{
    return suite->compiler_flags || suite->assembler_flags || suite->linker_flags;
}

/* Good flags may need a real submission, so only a tool's not knowing one is an error here. */
static bool try_flags(const TestSuite *suite, const char *folder, GError **error)
{
    char *files[] = {"armlet-trial.s", suite->compiler_flags ? "armlet-trial.c" : NULL, NULL};
    static const char assembly[] = "main: bx lr\n", c[] = "int armlet_trial;\n";
    if (!file_place(folder, "armlet-trial.s", (Span){assembly, strlen(assembly)}, error) ||
        !file_place(folder, "armlet-trial.c", (Span){c, strlen(c)}, error))
        return false;
    BuildRequest request = request_for(suite, files, folder, suite->compiler_flags);
    request.entry = NULL;
    g_autoptr(Build) build = build_program(&request);
    if (!g_regex_match_simple("(unrecognized|invalid)( command-line)? option", build->messages,
                              G_REGEX_RAW, 0) ||
        harness_check_build(build, error))
        return true;
    g_prefix_error(error, "%s: correct cflags, asflags or ldflags in suite.ini:\n",
                   suite->directory);
    return false;
}

static bool precompile(TestSuite *suite, const char *folder, GError **error)
{
    g_autofree char **files = g_new0(char *, suite->harness->len + 1);
    for (unsigned i = 0; i < suite->harness->len; i++)
        files[i] = ((SuiteFile *)suite->harness->pdata[i])->name;
    g_autofree char *forget_folder = g_strdup_printf("-fdebug-prefix-map=%s=.", folder);
    g_auto(GStrv) flags = compiler_flags(suite, forget_folder);
    BuildRequest request = request_for(suite, files, folder, flags);
    g_autoptr(Build) build = build_precompile(&request, &suite->precompiled);
    if (build_lacks_included_file(build) || harness_check_build(build, error))
        return true;
    g_prefix_error(error, "%s: the suite's harness does not build:\n", suite->directory);
    return false;
}

bool harness_prepare(TestSuite *suite, GError **error)
{
    if (!suite->harness->len && !has_flags(suite))
        return true;
    g_autoptr(Scratch) scratch = scratch_create(error);
    const char *folder = scratch ? scratch_path(scratch) : NULL;
    return folder && files_place(suite->harness, folder, error) &&
           files_place(suite->headers, folder, error) &&
           (!has_flags(suite) || try_flags(suite, folder, error)) &&
           (!suite->harness->len || precompile(suite, folder, error));
}

Build *harness_build(const TestSuite *suite, char *const *files, const char *folder)
{
    /* Lets sources in the student's subfolders find the suite's headers. */
    g_auto(GStrv) flags = compiler_flags(suite, "-iquote.");
    BuildRequest request = request_for(suite, files, folder, flags);
    return build_program(&request);
}

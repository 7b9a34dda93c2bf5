#include "cli/toolchain/compile.h"

#include "cli/toolchain/hints.h"
#include "cli/toolchain/tool.h"

static GStrvBuilder *compiler_command(const Job *job, const char *language)
{
    char *const *flags = job->request->compiler_flags;
    GStrvBuilder *command = g_strv_builder_new();
    g_strv_builder_add_many(command, TOOL_COMPILER, "-pipe", "-mtp=soft", "-fmax-errors=10", NULL);
    /* As wide a target as the assembler's, for inline assembly. With no unaligned accesses of the
     * compiler's own, a misaligned pointer in C is caught too. */
    if (!tool_flag_value(flags, "-march=") && !tool_flag_value(flags, "-mcpu="))
        g_strv_builder_add_many(command, "-march=armv7ve", "-mfpu=neon-vfpv4",
                                "-mno-unaligned-access", NULL);
    else if (!job->soft_float)
        g_strv_builder_add(command, "-mfpu=vfpv3-d16");
    g_strv_builder_add(command, job->soft_float ? "-mfloat-abi=softfp" : "-mfloat-abi=hard");
    if (job->request->confined)
        g_strv_builder_add(command, "-frandom-seed=0"); /* or it would open /dev/urandom */
    g_strv_builder_add(command, "-g");
    tool_add_flags(command, flags);
    g_strv_builder_add(command, "-fno-lto"); /* the objects must hold their own code */

    g_autofree char *headers = g_build_filename(job->runtime, "include", NULL);
    g_strv_builder_add_many(command, "-isystem", headers, "-x", language, NULL);
    return command;
}

/* gcc's messages are already in the right form, with the line as written. */
static bool run_compiler(Job *job, GStrvBuilder *command, const char *name, const char *result)
{
    tool_add_file(command, name);
    g_strv_builder_add_many(command, "-o", result, NULL);
    g_autoptr(GString) output = g_string_new(NULL);
    ToolResult outcome = tool_run(job, command, output);
    if (outcome == TOOL_STOPPED)
        return false;
    if (outcome == TOOL_FAILED &&
        matches("^" TOOL_COMPILER ": .*(cannot execute|killed)", output->str) &&
        !job->request->confined)
        return job_report(job, SEVERITY_BROKEN, (FileLine){0},
                          "check this machine's memory, and that gcc-arm-none-eabi is installed",
                          "%s", g_strchomp(output->str));
    g_string_append(job->messages, output->str);
    if (outcome == TOOL_SUCCEEDED)
        return true;
    g_string_append_printf(job->messages, "hint: %s\n", hint_for_compiler(output->str));
    job->outcome = MAX(job->outcome, BUILD_REJECTED);
    return false;
}

bool compile(Job *job, const char *name, const char *language, const char *object)
{
    if (!input_load(job, name))
        return false;
    GStrvBuilder *command = compiler_command(job, language);
    g_strv_builder_add(command, "-c");
    return run_compiler(job, command, name, object);
}

char *preprocess(Job *job, const InputFile *source)
{
    g_autofree char *result = job_temporary(job, ".s");
    GStrvBuilder *command = compiler_command(job, "assembler-with-cpp");
    g_strv_builder_add_many(command, "-E", "-fno-working-directory", NULL);
    if (!run_compiler(job, command, source->name, result))
        return NULL;
    GString *text = input_read_bytes(job, result);
    return text ? g_string_free(text, FALSE) : NULL;
}

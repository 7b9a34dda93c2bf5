#include "cli/toolchain/float_convention.h"

#include "cli/toolchain/input.h"
#include "cli/toolchain/tool.h"

/* Thumb-1 has no way to reach the VFP registers. */
static bool targets_thumb1(const BuildRequest *request)
{
    const char *target = tool_flag_value(request->compiler_flags, "-mcpu=");
    if (!target)
        target = tool_flag_value(request->compiler_flags, "-march=");
    return target && (matches("^(cortex-m(0|1|23)|armv6s?-m|armv8-m.base)", target) ||
                      (tool_flag_value(request->compiler_flags, "-mthumb") &&
                       matches("^(arm\\d|armv[4-6])", target)));
}

/* Assembly does not say how it passes floating-point values, but shows it. Courses that use
 * arm-linux-gnueabi have no VFP instructions, or take a result from r0 straight after the call. */
static bool assembly_is_soft_float(const Job *job, Object *const *objects, size_t count)
{
    static const char vfp_instruction[] =
        "(?i)(?:^|[:;])\\h*+(?:v[a-z]{2}[\\w.]*+\\h++[\\w\\\\{]|f[a-z]++\\h.*\\b[sd]\\d)";
    static const char result_from_r0[] =
        "(?i)\\bbl\\h++(?:sqrt|pow|a?sin|a?cos|a?tan2?|exp|log(?:10)?|fabs|floor|ceil|atof|strto["
        "df])f?"
        "\\s++(?:vmov|fmdrr|fmsr)[\\w.]*+\\h++[sd]\\d++\\h*+,\\h*+r0\\b";
    /* With C among the files, or a caller of routines, both sides keep to the usual way. */
    for (size_t i = 0; i < count; i++)
        if (!objects[i] || !objects[i]->assembled_here || job->request->entry_optional)
            return false;
    bool uses_vfp = false;
    for (unsigned i = 0; i < job->sources->len; i++) {
        if (!input_search(job->sources->pdata[i], vfp_instruction))
            continue;
        if (input_search(job->sources->pdata[i], result_from_r0))
            return true;
        uses_vfp = true;
    }
    return !uses_vfp;
}

bool float_convention_settle(Job *job, Object *const *objects, size_t count)
{
    const char *flag = tool_flag_value(job->request->compiler_flags, "-mfloat-abi=");
    const char *decider = flag ? "the flag -mfloat-abi" : NULL;
    job->soft_float =
        flag ? strcmp(flag, "hard") != 0
             : targets_thumb1(job->request) || assembly_is_soft_float(job, objects, count);
    for (size_t i = 0; i < count; i++) {
        if (!objects[i] || !objects[i]->attributes.floating_point)
            continue;
        bool soft = !objects[i]->attributes.vfp_arguments;
        if (decider && soft != job->soft_float)
            return job_report(job, SEVERITY_ERROR, (FileLine){objects[i]->name, 0},
                              "compile every file with the same -mfloat-abi",
                              "this file passes floating-point values in %s registers, unlike %s",
                              soft ? "core" : "VFP", decider);
        decider = objects[i]->name;
        job->soft_float = soft;
    }
    return true;
}

#include "cli/grading/overrides.h"

#include "cli/grading/harness.h"
#include "cli/settings.h"

static void override_case(TestCase *test, const Options *options)
{
    if (options->instruction_limit)
        test->instruction_limit = options->instruction_limit;
    if (options->stack_size)
        test->stack_size = options->stack_size;
    if (options->heap_size)
        test->heap_size = options->heap_size;
    g_array_append_vals(test->extra_memory, options->extra_memory->data,
                        options->extra_memory->len);
    for (char **setting = options->checks; *setting; setting++)
        parse_check_levels(*setting, test->levels, NULL);
}

static uint64_t size_on_stack(char *const *words)
{
    uint64_t size = 0;
    for (; words && *words; words++)
        size += strlen(*words) + 1 + sizeof(uint32_t);
    return size;
}

/* No program could start, which would otherwise count against every submission. */
static bool check_sizes(const TestCase *test, GError **error)
{
    if ((uint64_t)test->stack_size + test->heap_size >= SYSTEM_ADDRESSES)
        return grading_fail(error,
                            "%s: the stack and the heap do not fit in memory together; lower "
                            "stack-size or heap-size",
                            test->path);
    if (size_on_stack(test->argv) + size_on_stack(test->environment) >= test->stack_size)
        return grading_fail(
            error, "%s: the arguments and environment do not fit on the stack; raise stack-size",
            test->path);
    return true;
}

G_GNUC_PRINTF(2, 3) static void add_word(GStrvBuilder *words, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *word = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_strv_builder_add(words, word);
}

static char **as_words(const Options *options)
{
    g_autoptr(GStrvBuilder) words = g_strv_builder_new();
    if (options->instruction_limit)
        add_word(words, "--max-instructions=%" G_GUINT64_FORMAT, options->instruction_limit);
    if (options->stack_size)
        add_word(words, "--stack-size=%u", options->stack_size);
    if (options->heap_size)
        add_word(words, "--heap-size=%u", options->heap_size);
    for (unsigned i = 0; i < options->extra_memory->len; i++) {
        ExtraMemory memory = g_array_index(options->extra_memory, ExtraMemory, i);
        add_word(words, "--map=0x%x:%u", memory.start, memory.size);
    }
    for (char **setting = options->checks; *setting; setting++)
        add_word(words, "--check=%s", *setting);
    for (char **waiver = options->waivers; *waiver; waiver++)
        add_word(words, "--waive=%s", *waiver);
    return g_strv_builder_end(words);
}

TestSuite *suite_open(const char *directory, SuitePurpose purpose, const Options *options,
                      GError **error)
{
    g_autoptr(TestSuite) suite = suite_load(directory, purpose, error);
    if (!suite || !harness_prepare(suite, error))
        return NULL;
    for (unsigned i = 0; i < suite->cases->len; i++) {
        override_case(suite->cases->pdata[i], options);
        if (!check_sizes(suite->cases->pdata[i], error))
            return NULL;
    }

    g_autoptr(GStrvBuilder) waivers = g_strv_builder_new();
    g_auto(GStrv) own_waivers = suite->waivers;
    if (own_waivers)
        g_strv_builder_addv(waivers, (const char **)own_waivers);
    g_strv_builder_addv(waivers, (const char **)options->waivers);
    suite->waivers = g_strv_builder_end(waivers);
    suite->overrides = as_words(options);
    return g_steal_pointer(&suite);
}

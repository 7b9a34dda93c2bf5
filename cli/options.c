#include "cli/options.h"

#include "cli/commands.h"
#include "cli/settings.h"
#include "cli/terminal.h"

enum { SMALLEST_STACK = 4096 };

static void append(char ***list, const char *word)
{
    guint length = g_strv_length(*list);
    *list = g_renew(char *, *list, length + 2);
    (*list)[length] = g_strdup(word);
    (*list)[length + 1] = NULL;
}

static void append_all(char ***list, char **words)
{
    for (; *words; words++)
        append(list, *words);
}

static bool refuse(GError **error, const char *message)
{
    g_set_error_literal(error, G_OPTION_ERROR, G_OPTION_ERROR_BAD_VALUE, message);
    return false;
}

/* The shared options. */

static bool append_flags(char ***list, const char *value, GError **error)
{
    g_auto(GStrv) words = NULL;
    if (!value[strspn(value, " \t")])
        return true;
    if (!g_shell_parse_argv(value, NULL, &words, NULL))
        return refuse(error, "a quotation mark has no partner");
    append_all(list, words);
    return true;
}

static bool set_entry(Options *options, const char *value, G_GNUC_UNUSED GError **error)
{
    g_free(options->entry);
    options->entry = g_strdup(value);
    return true;
}

static bool add_cflags(Options *options, const char *value, GError **error)
{
    return append_flags(&options->compiler_flags, value, error);
}

static bool add_asflags(Options *options, const char *value, GError **error)
{
    return append_flags(&options->assembler_flags, value, error);
}

static bool add_ldflags(Options *options, const char *value, GError **error)
{
    return append_flags(&options->linker_flags, value, error);
}

static bool set_raw(Options *options, const char *value, GError **error)
{
    options->raw = true;
    return parse_address(value, &options->raw_address, error);
}

static bool is_folder(const char *path, GError **error)
{
    if (g_file_test(path, G_FILE_TEST_IS_DIR))
        return true;
    g_set_error(error, G_OPTION_ERROR, G_OPTION_ERROR_BAD_VALUE, "'%s' is not a folder", path);
    return false;
}

static bool set_sysroot(Options *options, const char *value, GError **error)
{
    g_free(options->sysroot);
    options->sysroot = g_strdup(value);
    return is_folder(value, error);
}

static bool set_stack_size(Options *options, const char *value, GError **error)
{
    return parse_size(value, &options->stack_size, error) &&
           (options->stack_size >= SMALLEST_STACK || refuse(error, "the stack needs at least 4K"));
}

static bool set_heap_size(Options *options, const char *value, GError **error)
{
    return parse_size(value, &options->heap_size, error) &&
           (options->heap_size || refuse(error, "the heap needs a size above 0"));
}

static bool add_memory(Options *options, const char *value, GError **error)
{
    ExtraMemory memory;
    if (!parse_extra_memory(value, &memory, error))
        return false;
    g_array_append_val(options->extra_memory, memory);
    return true;
}

static bool set_limit(Options *options, const char *value, GError **error)
{
    return parse_count(value, &options->instruction_limit, error) &&
           (options->instruction_limit || refuse(error, "the limit must be at least 1"));
}

static bool add_check(Options *options, const char *value, GError **error)
{
    Level levels[CHECK_COUNT];
    append(&options->checks, value);
    return parse_check_levels(value, levels, error);
}

static bool add_waiver(Options *options, const char *value, GError **error)
{
    append(&options->waivers, value);
    return parse_waiver(value, NULL, error);
}

/* A name alone passes on armlet's own variable, if it has one. */
static bool add_variable(Options *options, const char *value, GError **error)
{
    g_auto(GStrv) parts = g_strsplit(value, "=", 2);
    if (!parts[0] || !*parts[0])
        return refuse(error, "write NAME=VALUE, or NAME to pass on your own");
    const char *setting = parts[1] ? parts[1] : g_getenv(parts[0]);
    if (setting)
        options->environment = g_environ_setenv(options->environment, parts[0], setting, TRUE);
    return true;
}

static bool add_directory(Options *options, const char *value, GError **error)
{
    append(&options->allowed_directories, value);
    return is_folder(value, error);
}

static const struct SharedOption {
    unsigned group;
    const char *name, *value, *help;
    bool (*take)(Options *options, const char *value, GError **error);
} shared_options[] = {
    {OPTIONS_MACHINE, "check", "NAME=LEVEL", "Set a check, or all, to off, warn or stop",
     add_check},
    {OPTIONS_MACHINE, "waive", "CHECK:ROUTINE", "Turn a check off in one routine", add_waiver},
    {OPTIONS_MACHINE, "max-instructions", "N", "Stop after N instructions", set_limit},
    {OPTIONS_MEMORY, "stack-size", "SIZE", "Size of the stack (8M)", set_stack_size},
    {OPTIONS_MEMORY, "heap-size", "SIZE", "Size of the heap (256M; 32M in a test case)",
     set_heap_size},
    {OPTIONS_MEMORY, "map", "ADDRESS:SIZE", "Add RAM, as a board would have it", add_memory},
    {OPTIONS_HOST, "env", "NAME=VALUE", "Add to the program's empty environment", add_variable},
    {OPTIONS_HOST, "allow-dir", "DIR", "Let the program use files beneath DIR too", add_directory},
    {OPTIONS_IMAGE, "raw", "ADDRESS", "Load FILE at ADDRESS as a raw binary", set_raw},
    {OPTIONS_IMAGE, "sysroot", "DIR", "Where a Linux program's libraries are", set_sysroot},
    {OPTIONS_BUILD, "entry", "LABEL", "Start at this label (or address, in an ELF)", set_entry},
    {OPTIONS_BUILD, "cflags", "FLAGS", "Pass flags to the C compiler", add_cflags},
    {OPTIONS_BUILD, "asflags", "FLAGS", "Pass flags to the assembler", add_asflags},
    {OPTIONS_BUILD, "ldflags", "FLAGS", "Pass flags to the linker", add_ldflags},
};

static gboolean take_shared(const char *option, const char *value, void *options, GError **error)
{
    const struct SharedOption *shared = shared_options;
    while (strcmp(shared->name, option + strlen("--")) != 0)
        shared++;
    if (shared->take(options, value, error))
        return TRUE;
    g_prefix_error(error, "%s: ", option);
    return FALSE;
}

/* Flags as gcc spells them, which GOption cannot parse. */

/* These choose a library or a kind of executable, which is armlet's to do. */
static bool is_needless(const char *word)
{
    static const char *const flags[] = {"-static",       "-no-pie",   "-pie", "-pthread",
                                        "-nostartfiles", "-nostdlib", NULL};
    return g_strv_contains(flags, word) || g_str_has_prefix(word, "-specs=") ||
           g_str_has_prefix(word, "--specs=");
}

static bool is_tool_flag(const char *word)
{
    return (word[0] == '-' && word[1] && strchr("DILOTUWfglmw", word[1])) ||
           g_str_has_prefix(word, "-std=") || g_str_has_prefix(word, "-pedantic") ||
           strcmp(word, "-ansi") == 0 || is_needless(word);
}

static void take_tool_flag(Options *options, const char *flag)
{
    if (is_needless(flag))
        return;
    if (g_str_has_prefix(flag, "-Wa,") || g_str_has_prefix(flag, "-Wl,")) {
        g_auto(GStrv) words = g_strsplit(flag + strlen("-Wa,"), ",", -1);
        append_all(flag[2] == 'a' ? &options->assembler_flags : &options->linker_flags, words);
    } else if (strchr("LTl", flag[1])) {
        append(&options->linker_flags, flag);
    } else {
        append(&options->compiler_flags, flag);
        if (flag[1] == 'I')
            append(&options->assembler_flags, flag);
    }
}

/* The parser. */

static const GOptionEntry *entry_for(const GOptionEntry *entries, const char *word)
{
    const char *name = word + (word[1] == '-' ? 2 : 1);
    for (; entries->long_name; entries++)
        if (strcmp(name, entries->long_name) == 0 ||
            (word[1] && word[1] == entries->short_name && !word[2]))
            return entries;
    return NULL;
}

/* A number may be joined to a short option, as in -j4. */
static const GOptionEntry *entry_with_number(const GOptionEntry *entries, const char *word)
{
    if (word[0] != '-' || !g_ascii_isalpha(word[1]) || !g_ascii_isdigit(word[2]))
        return NULL;
    const GOptionEntry *entry = entry_for(entries, (char[]){'-', word[1], '\0'});
    return entry && entry->arg == G_OPTION_ARG_INT ? entry : NULL;
}

/* Sorts the words into operands, ARGS and tools' flags, and returns those left for GOption, each
 * as --NAME or --NAME=VALUE. */
static char **sort_words(Options *options, unsigned groups, const GOptionEntry *entries,
                         char **argv)
{
    g_autoptr(GStrvBuilder) files = g_strv_builder_new();
    g_autoptr(GStrvBuilder) rest = g_strv_builder_new();
    g_strv_builder_add(rest, *argv++);
    for (; *argv && strcmp(*argv, "--") != 0; argv++) {
        const char *word = *argv;
        const GOptionEntry *entry = word[0] == '-' ? entry_for(entries, word) : NULL;
        if (entry) {
            bool valued = argv[1] && entry->arg != G_OPTION_ARG_NONE &&
                          !(entry->flags & (G_OPTION_FLAG_NO_ARG | G_OPTION_FLAG_OPTIONAL_ARG));
            g_autofree char *whole = g_strconcat("--", entry->long_name, valued ? "=" : NULL,
                                                 valued ? *++argv : "", NULL);
            g_strv_builder_add(rest, whole);
        } else if ((entry = entry_with_number(entries, word))) {
            g_autofree char *whole = g_strconcat("--", entry->long_name, "=", word + 2, NULL);
            g_strv_builder_add(rest, whole);
        } else if (groups & OPTIONS_BUILD && is_tool_flag(word)) {
            bool apart = argv[1] && !word[2] && strchr("DILTUl", word[1]);
            g_autofree char *whole = g_strconcat(word, apart ? *++argv : NULL, NULL);
            take_tool_flag(options, whole);
        } else {
            g_strv_builder_add(word[0] == '-' && word[1] ? rest : files, word);
        }
    }
    char **after = *argv ? argv + 1 : argv;
    g_autoptr(GStrvBuilder) guest = g_strv_builder_new();
    g_strv_builder_add(guest, "");
    g_strv_builder_addv(groups & OPTIONS_HOST ? guest : files, (const char **)after);
    options->argv = g_strv_builder_end(guest);
    options->files = g_strv_builder_end(files);
    return g_strv_builder_end(rest);
}

/* As a compiler's user would name it: sum.s becomes sum. */
static void name_program(Options *options)
{
    char *name = g_strdup(options->files[0] ? options->files[0] : "program");
    char *dot = strrchr(name, '.');
    if (dot && !options->raw && build_accepts(name))
        *dot = '\0';
    g_free(options->argv[0]);
    options->argv[0] = name;
}

static GArray *all_entries(const Syntax *syntax, gboolean *help, gboolean *version)
{
    GArray *entries = g_array_new(TRUE, TRUE, sizeof(GOptionEntry));
    for (const GOptionEntry *own = syntax->entries; own && own->long_name; own++)
        g_array_append_vals(entries, own, 1);
    for (size_t i = 0; i < G_N_ELEMENTS(shared_options); i++) {
        const struct SharedOption *shared = &shared_options[i];
        GOptionEntry entry = {shared->name,          0,           G_OPTION_FLAG_FILENAME,
                              G_OPTION_ARG_CALLBACK, take_shared, shared->help,
                              shared->value};
        if (syntax->groups & shared->group)
            g_array_append_val(entries, entry);
    }
    const GOptionEntry last[] = {
        {"version", 0, 0, G_OPTION_ARG_NONE, version, "Show armlet's version", NULL},
        {"help", 'h', 0, G_OPTION_ARG_NONE, help, "Show this help", NULL},
    };
    return g_array_append_vals(entries, last, G_N_ELEMENTS(last));
}

static int print_help(const Syntax *syntax, const char *command, const GOptionEntry *entry)
{
    g_autoptr(GString) help = g_string_new(NULL);
    g_string_printf(help, "Usage: armlet %s [OPTIONS] %s\n\n%s\n\nOptions:\n", command,
                    syntax->operands, syntax->summary);
    for (; entry->long_name; entry++) {
        if (entry->flags & G_OPTION_FLAG_HIDDEN)
            continue;
        g_autoptr(GString) form = g_string_new(NULL);
        if (entry->short_name)
            g_string_printf(form, "-%c, ", entry->short_name);
        g_string_append_printf(form, "--%s", entry->long_name);
        if (entry->arg_description)
            g_string_append_printf(form,
                                   entry->flags & G_OPTION_FLAG_OPTIONAL_ARG ? "[=%s]" : " %s",
                                   entry->arg_description);
        g_string_append_printf(help, "  %-24s  %s\n", form->str, entry->description);
    }
    if (syntax->groups & OPTIONS_BUILD)
        g_string_append(help,
                        "\ngcc's -O2, -D, -I, -W, -f, -m, -std, -l, -L, -T, -Wa, and -Wl, flags "
                        "are passed on too.\n");
    if (syntax->epilogue)
        g_string_append_printf(help, "\n%s\n", syntax->epilogue);
    return terminal_print(help->str);
}

static bool parse_words(const Syntax *syntax, Options *options, const GOptionEntry *entries,
                        char ***words, GError **error)
{
    if (!(*words)[1]) /* setting GOption up is a fair part of a short run */
        return true;
    g_autoptr(GOptionContext) context = g_option_context_new(NULL);
    GOptionGroup *own = g_option_group_new("own", "", "", syntax->context, NULL);
    GOptionGroup *shared = g_option_group_new("shared", "", "", options, NULL);
    for (; entries->long_name; entries++)
        g_option_group_add_entries(entries->arg_data == take_shared ? shared : own,
                                   (GOptionEntry[]){*entries, G_OPTION_ENTRY_NULL});
    g_option_context_set_main_group(context, own);
    g_option_context_add_group(context, shared);
    g_option_context_set_help_enabled(context, FALSE);
    return g_option_context_parse_strv(context, words, error);
}

static Options *options_new(void)
{
    Options *options = g_new0(Options, 1);
    char ***lists[] = {&options->compiler_flags,
                       &options->assembler_flags,
                       &options->linker_flags,
                       &options->checks,
                       &options->waivers,
                       &options->environment,
                       &options->allowed_directories};
    for (size_t i = 0; i < G_N_ELEMENTS(lists); i++)
        *lists[i] = g_new0(char *, 1);
    options->extra_memory = g_array_new(FALSE, FALSE, sizeof(ExtraMemory));
    return options;
}

int options_lack_files(const Syntax *syntax, const char *command)
{
    return terminal_error("a file name is missing\nUsage: armlet %s [OPTIONS] %s", command,
                          syntax->operands);
}

Options *options_parse(const Syntax *syntax, int argc, char **argv, int *status)
{
    g_assert(argv[argc] == NULL);
    gboolean help = FALSE, version = FALSE;
    g_autoptr(GArray) array = all_entries(syntax, &help, &version);
    const GOptionEntry *entries = (void *)array->data;
    g_autoptr(Options) options = options_new();
    g_auto(GStrv) words = sort_words(options, syntax->groups, entries, argv);
    g_autoptr(GError) error = NULL;
    if (!parse_words(syntax, options, entries, &words, &error)) {
        bool for_guest =
            error->code == G_OPTION_ERROR_UNKNOWN_OPTION && syntax->groups & OPTIONS_HOST;
        *status = terminal_error("%s\nSee 'armlet %s --help'.%s", error->message, argv[0],
                                 for_guest ? " The program's own arguments go after --." : "");
    } else if (version) {
        *status = terminal_print(VERSION_LINE);
    } else if (help) {
        *status = print_help(syntax, argv[0], entries);
    } else if (g_strv_length(options->files) < syntax->least_files) {
        *status = options_lack_files(syntax, argv[0]);
    } else {
        name_program(options);
        return g_steal_pointer(&options);
    }
    return NULL;
}

void options_free(Options *options)
{
    char **lists[] = {
        options->files,           options->argv,         options->compiler_flags,
        options->assembler_flags, options->linker_flags, options->checks,
        options->waivers,         options->environment,  options->allowed_directories};
    for (size_t i = 0; i < G_N_ELEMENTS(lists); i++)
        g_strfreev(lists[i]);
    g_array_unref(options->extra_memory);
    g_free(options->entry);
    g_free(options->sysroot);
    g_free(options);
}

void options_apply(const Options *options, SessionConfig *config)
{
    config->launch.argv = options->argv;
    if (*options->environment)
        config->launch.envp = options->environment;
    if (options->stack_size)
        config->launch.stack_size = options->stack_size;
    if (options->heap_size)
        config->launch.heap_size = options->heap_size;
    if (options->extra_memory->len) {
        config->launch.extra = (void *)options->extra_memory->data;
        config->launch.extra_count = options->extra_memory->len;
    }
    if (options->instruction_limit)
        config->machine.instruction_limit = options->instruction_limit;
    for (char **setting = options->checks; *setting; setting++)
        parse_check_levels(*setting, config->machine.levels, NULL);
    if (*options->allowed_directories)
        config->host.allowed_directories = options->allowed_directories;
    if (options->sysroot)
        config->host.sysroot = options->sysroot;
}

BuildRequest options_build_request(const Options *options)
{
    return (BuildRequest){
        .files = options->files,
        .entry = options->entry,
        .compiler_flags = options->compiler_flags,
        .assembler_flags = options->assembler_flags,
        .linker_flags = options->linker_flags,
    };
}

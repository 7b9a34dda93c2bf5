#include "libc-shim/host/linux/call_names.h"
#include "libc-shim/host/linux/calls.h"

#include <errno.h>

enum { OLD_ABI_BASE = 0x900000, MOST_NUMBERS = 8 };

typedef Result Handler(Host *host, const uint32_t *a);

static const struct {
    Handler *handler;
    uint32_t numbers[MOST_NUMBERS];
} calls[] = {
#define X(name, ...) {linux_##name, {__VA_ARGS__}},
    LINUX_CALLS(X)
#undef X
};

static const struct {
    uint32_t first, last;
    const char *reason;
} forbidden[] = {
    {2, 2, "start other processes or threads"},
    {120, 120, "start other processes or threads"},
    {190, 190, "start other processes or threads"},
    {435, 435, "start other processes or threads"},
    {11, 11, "run other programs"},
    {387, 387, "run other programs"},
    {102, 102, "use the network"},
    {281, 297, "use the network"},
    {9, 9, "make links"},
    {83, 83, "make links"},
    {330, 331, "make links"},
};

Result linux_nothing_to_do(G_GNUC_UNUSED Host *host, G_GNUC_UNUSED const uint32_t *a)
{
    return 0;
}

Result linux_absent(G_GNUC_UNUSED Host *host, G_GNUC_UNUSED const uint32_t *a)
{
    return -ENOSYS;
}

static Handler *handler_of(uint32_t number)
{
    for (size_t i = 0; i < G_N_ELEMENTS(calls); i++)
        for (size_t n = 0; n < MOST_NUMBERS && calls[i].numbers[n]; n++)
            if (calls[i].numbers[n] == number)
                return calls[i].handler;
    return NULL;
}

/* The call fails, as programs are ready for, and the user is told of it the first time. */
static Result fail_aloud(Host *host, uint32_t number, int error, const char *words)
{
    Machine *m = host->m;
    if (!host->kernel->refused)
        host->kernel->refused = g_hash_table_new(NULL, NULL);
    if (g_hash_table_add(host->kernel->refused, GUINT_TO_POINTER(number)) && m->hooks.warn) {
        Stop warning = {.reason = STOP_UNSUPPORTED, .pc = m->cpu.r[REG_PC]};
        g_strlcpy(warning.text, words, sizeof warning.text);
        g_snprintf(warning.hint, sizeof warning.hint,
                   "the call fails with \"%s\", and the program goes on", g_strerror(error));
        m->hooks.warn(m->hooks.warn_context, m, &warning);
    }
    return -error;
}

static Result refuse(Host *host, uint32_t number)
{
    static const char hint[] = "r7 holds the call's number: 1 is exit, 3 is read and 4 is write";
    g_autofree char *name = number ? linux_call_name(number) : NULL;
    if (!name)
        return host_stop(host, STOP_UNSUPPORTED, hint, "unknown Linux system call %u", number);

    for (size_t i = 0; i < G_N_ELEMENTS(forbidden); i++) {
        if (number < forbidden[i].first || number > forbidden[i].last)
            continue;
        g_autofree char *words =
            g_strdup_printf("Linux system call %u (%s) is refused: a program may not %s", number,
                            name, forbidden[i].reason);
        return fail_aloud(host, number, EPERM, words);
    }
    g_autofree char *words =
        g_strdup_printf("Linux system call %u (%s) is not supported", number, name);
    /* A library can do without; in assembly the number is most often a mistake. */
    if (code_kind(&host->m->config.code, host->m->cpu.r[REG_PC]) == CODE_HAND)
        return host_stop(host, STOP_UNSUPPORTED, hint, "%s", words);
    return fail_aloud(host, number, ENOSYS, words);
}

bool linux_call(Host *host, uint32_t immediate)
{
    uint32_t *r = host->m->cpu.r;
    uint32_t number = immediate >= OLD_ABI_BASE ? immediate - OLD_ABI_BASE : r[7];
    if (!host->kernel)
        host->kernel = g_new0(Linux, 1);
    Handler *handler = handler_of(number);
    host->work += COST_CONVERSION;
    Result result = handler ? handler(host, r) : refuse(host, number);
    if (result == STOPPED)
        return false;
    r[0] = (uint32_t)result;
    return true;
}

void linux_end(Host *host)
{
    if (!host->kernel)
        return;
    g_free(host->kernel->directory);
    g_clear_pointer(&host->kernel->refused, g_hash_table_unref);
    g_free(host->kernel);
}

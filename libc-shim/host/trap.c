#include "libc-shim/host/trap.h"

#include "sim/checks/checks.h"

#include <errno.h>
#include <limits.h>
#include <signal.h>
#include <string.h>

G_GNUC_PRINTF(3, 0)
static void set_words(Stop *stop, const char *hint, const char *format, va_list arguments)
{
    g_vsnprintf(stop->text, sizeof stop->text, format, arguments);
    g_strlcpy(stop->hint, hint ? hint : "", sizeof stop->hint);
}

Result host_stop(Host *host, Reason reason, const char *hint, const char *format, ...)
{
    Stop stop = {.reason = reason};
    va_list arguments;
    va_start(arguments, format);
    set_words(&stop, hint, format, arguments);
    va_end(arguments);
    machine_stop(host->m, stop);
    return STOPPED;
}

Result host_explain(Host *host, const char *hint, const char *format, ...)
{
    Stop *stop = &host->m->stop;
    if (stop->text[0])
        return STOPPED;
    va_list arguments;
    va_start(arguments, format);
    set_words(stop, hint, format, arguments);
    va_end(arguments);
    return STOPPED;
}

Result host_exit(Host *host, uint32_t status)
{
    machine_stop(host->m, (Stop){.reason = STOP_EXIT, .value = status & 0xff});
    return STOPPED;
}

Result host_signal(Host *host, unsigned signal)
{
    if (signal == SIGABRT) {
        machine_stop(host->m, (Stop){.reason = STOP_ABORT});
        return STOPPED;
    }
    host_stop(host, STOP_SIGNAL, NULL, "the program sent itself signal %u (%s)", signal,
              g_strsignal((int)signal));
    host->m->stop.value = signal;
    return STOPPED;
}

Result host_text_limit(Host *host)
{
    return host_stop(host, STOP_HOST_LIMIT, "check the widths and lengths that it was given",
                     "one call may read or print at most %d MiB of text", HOST_TEXT_LIMIT >> 20);
}

bool host_read_string(Host *host, uint32_t address, uint32_t limit, GString *text)
{
    uint32_t length;
    if (!guest_string_length(host->m, address, MIN(limit, HOST_TEXT_LIMIT + 1), &length))
        return false;
    if (length > HOST_TEXT_LIMIT)
        return host_text_limit(host) != STOPPED;
    host->work += length / BYTES_PER_COST;
    return guest_read(host->m, address, text_extend(text_clear(text), length),
                      length + (length < limit));
}

void host_read_name(const Host *host, uint32_t address, char *name, size_t size)
{
    name[mem_peek(&host->m->memory, address, name, size - 1)] = '\0';
    for (; *name; name++)
        *name = g_ascii_isalnum(*name) ? *name : '_';
}

Result host_read_path(Host *host, uint32_t address, char *path)
{
    if (!host_read_string(host, address, PATH_MAX, host->text))
        return host_explain(host, "pass the address of a string that ends with a zero (.asciz)",
                            "0x%08x was given as a file's name", address);
    return g_strlcpy(path, host->text->str, PATH_MAX) < PATH_MAX ? 0 : -ENAMETOOLONG;
}

bool host_find_label(Host *host, uint32_t address, Label *label)
{
    const HostConfig *config = &host->config;
    bool dynamic = address >= config->heap_start && address < config->heap_end;
    bool on_stack = address >= config->stack_start && address < config->stack_end;
    if (!config->find_label || dynamic || on_stack)
        return false;
    for (size_t i = 0; i < G_N_ELEMENTS(host->labels); i++) {
        if (address - host->labels[i].address < host->labels[i].size) {
            *label = host->labels[i];
            return true;
        }
    }
    if (!config->find_label(config->label_context, address, label))
        return false;
    host->labels[host->labels_found++ % G_N_ELEMENTS(host->labels)] = *label;
    return true;
}

bool host_serves_hand(const Host *host)
{
    const Machine *m = host->m;
    return code_kind(&m->config.code, m->cpu.r[REG_PC]) == CODE_HAND || check_library_call(m);
}

bool host_overruns_label(Host *host, uint32_t address, uint32_t size, Label *label)
{
    return size > 1 && host_find_label(host, address, label) &&
           size > label->address + label->size - address;
}

bool host_report_overrun(Host *host, const char *reader, uint32_t address, uint32_t size,
                         const Label *label)
{
    uint32_t room = label->address + label->size - address;
    Stop finding = {.reason = STOP_FORMAT, .address = address};
    g_snprintf(finding.text, sizeof finding.text, "%s stores %u bytes in %s, which has room for %u",
               reader, size, label->name, room);
    g_snprintf(finding.hint, sizeof finding.hint,
               "reserve more for %s (.space %u or more), or read less into it", label->name,
               address - label->address + size);
    return check_report(host->m, finding);
}

#include "libc-shim/host/format.h"

#include "sim/checks/checks.h"

#include <string.h>

/* A variadic function pushes the last of r0-r3 just below its caller's sp. */
enum { REGISTER_ARGUMENTS = 16 };

const char *format_subject(FormatCall *call)
{
    char *subject = call->subject;
    host_read_name(call->host, call->request.function, subject, sizeof call->subject / 2);
    if (!call->start)
        return subject;
    size_t length = g_strlcat(subject, "'s ", sizeof call->subject);
    for (const char *c = call->start; c < call->at && length + 1 < sizeof call->subject; c++)
        subject[length++] = g_ascii_isprint(*c) ? *c : '?';
    subject[length] = '\0';
    return subject;
}

bool format_report(FormatCall *call, uint32_t address, const char *hint, const char *text, ...)
{
    Stop finding = {.reason = STOP_FORMAT, .address = address};
    va_list arguments;
    va_start(arguments, text);
    g_vsnprintf(finding.text, sizeof finding.text, text, arguments);
    va_end(arguments);
    g_strlcpy(finding.hint, hint, sizeof finding.hint);
    return check_report(call->host->m, finding);
}

bool format_bad_address(FormatCall *call, uint32_t value, const char *hint)
{
    Host *host = call->host;
    Reason reason = host->m->stop.reason;
    const char *subject = format_subject(call);
    if (!mem_region(&host->m->memory, value))
        host_explain(host, hint, "%s was given %d (0x%08x), which is not an address", subject,
                     (int32_t)value, value);
    else if (reason == STOP_READ_ONLY || reason == STOP_PROTECTED)
        host_explain(host, "give it the address of a variable in .data or .bss, or on the stack",
                     "%s was given 0x%08x, where nothing can be stored", subject, value);
    else if (host->m->stop.access == ACCESS_WRITE)
        host_explain(host, NULL, "%s has no room for what it stores at 0x%08x", subject, value);
    else if (reason == STOP_UNMAPPED)
        host_explain(host, "end the string with a zero: .asciz adds one, and .ascii does not",
                     "%s was given a string at 0x%08x that has no terminating zero", subject,
                     value);
    else
        host_explain(host, NULL, "%s reads the string at 0x%08x", subject, value);
    return false;
}

/* A zero that has a label of its own is there to end the string. */
static bool check_terminated(FormatCall *call)
{
    Host *host = call->host;
    uint32_t address = call->request.format, zero = address + host->format->len;
    Label label, next;
    if (!host_find_label(host, address, &label) || zero - label.address < label.size ||
        (zero - label.address == label.size && host_find_label(host, zero, &next)))
        return true;
    return format_report(call, address,
                         "use .asciz in place of .ascii: it ends the string with a zero",
                         "%s's format %s has no terminating zero, so it runs on into what follows",
                         format_subject(call), label.name);
}

bool format_start(FormatCall *call, Host *host, uint32_t request)
{
    call->host = host;
    call->frame = check_library_call(host->m);
    call->start = NULL;
    call->garbled = false;
    if (!guest_read(host->m, request, &call->request, sizeof call->request))
        return false;
    call->next = call->request.arguments;
    if (!host_read_string(host, call->request.format, UINT32_MAX, host->format))
        return format_bad_address(call, call->request.format,
                                  "pass the format's address: ldr r0, =label, and no more loads");
    host->work += host->format->len;
    call->at = host->format->str;
    return !call->frame || check_terminated(call);
}

Length format_length(FormatCall *call)
{
    char letter = *call->at++;
    bool doubled = (letter == 'h' || letter == 'l') && *call->at == letter;
    call->at += doubled;
    switch (letter) {
    case 'h':
        return (Length){doubled ? 1 : 2, false};
    case 'l':
        return (Length){doubled ? 8 : 4, true};
    case 'L':
    case 'q':
        return (Length){8, true};
    case 'j':
        return (Length){8, false};
    case 'z':
    case 't':
        return (Length){4, false};
    default:
        call->at--;
        return (Length){4, false};
    }
}

uint32_t format_next_argument(FormatCall *call, unsigned size)
{
    uint32_t address = size == 8 ? (call->next + 7) & ~7u : call->next;
    call->next = address + size;
    return address;
}

/* The library function that the user called is the variadic one, and not vprintf or the like. */
static bool pushed_its_arguments(const FormatCall *call)
{
    return call->frame->sp - call->request.arguments <= REGISTER_ARGUMENTS;
}

static bool report_misaligned(FormatCall *call)
{
    Stop finding = {.reason = STOP_SP_MISALIGNED, .value = call->frame->sp};
    g_strlcpy(finding.text, format_subject(call), sizeof finding.text);
    call->garbled = true;
    return check_report(call->host->m, finding);
}

static bool check_argument(FormatCall *call, uint32_t address, unsigned size)
{
    Machine *m = call->host->m;
    uint32_t sp = call->frame->sp;
    if (size == 8 && sp % 8 && pushed_its_arguments(call) && !report_misaligned(call))
        return false;
    if (call->garbled)
        return true;
    if (address >= sp || !pushed_its_arguments(call)) {
        /* A slot that was filled with a byte or a halfword has been given a value. */
        return check_argument_memory(m, address, 1) &&
               (size == 4 || check_argument_memory(m, address + 4, 1));
    }
    unsigned reg = (address - (sp - REGISTER_ARGUMENTS)) / 4;
    if (!(call->frame->unset >> reg & (size == 4 ? 1 : 3)))
        return true;
    return check_argument_register(m, reg) && (size == 4 || check_argument_register(m, reg + 1));
}

bool format_fetch(FormatCall *call, uint32_t address, unsigned size, uint64_t *value)
{
    *value = 0;
    if (guest_read(call->host->m, address, value, size))
        return !call->frame || check_argument(call, address, size);
    host_explain(call->host, "pass one argument for each conversion in the format",
                 "%s has no argument", format_subject(call));
    return false;
}

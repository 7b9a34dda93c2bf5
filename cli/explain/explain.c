#include "cli/explain/explain.h"

#include "cli/explain/report.h"

#include <signal.h>

static void add_heading(const Report *r, Text *out, bool warning)
{
    report_add_position(r, out, r->place.address);
    if (warning)
        text_add_styled(out, STYLE_YELLOW, "warning: ");
    else if (r->harmless)
        text_add_styled(out, STYLE_CYAN, "note: ");
    else
        text_add_styled(out, STYLE_RED, "error: ");
    text_add_styled(out, STYLE_BOLD, "%s", r->headline.text);
    if (stop_check(r->stop) != CHECK_NONE)
        text_add(out, " [%s]", check_name(stop_check(r->stop)));
    text_add(out, "\n");
}

static void lay_out(const Report *r, Text *out, bool warning)
{
    add_heading(r, out, warning);
    report_add_source(r, out, r->place.address);
    g_string_append(out->string, r->details.string->str);
    if (!stop_is_exit(r->stop) && (r->place.users || symbol_routine_at(r->image, r->stop->pc) ||
                                   call_stack_depth(&r->m->calls)))
        report_add_backtrace(r, out);
    if (!r->harmless && !code_has_users(&r->m->config.code))
        text_add_styled(out, STYLE_DIM,
                        "      (for source lines, build with -g and keep the source files)\n");
    g_string_append(out->string, r->notes.string->str);
    const char *hint = *r->stop->hint ? r->stop->hint : r->hint.text;
    if (*hint) {
        text_add_styled(out, STYLE_GREEN, "hint:");
        text_add(out, " %s\n", hint);
    }
}

static bool needs_words(Reason reason)
{
    return reason != STOP_NONE && reason != STOP_BREAKPOINT && reason != STOP_WATCHPOINT &&
           reason != STOP_EXIT && reason != STOP_ENDED_OFF_END;
}

static bool is_outside_the_program(const Stop *stop)
{
    return stop->reason == STOP_HOST_ERROR ||
           (stop->reason == STOP_SIGNAL && stop->value == SIGPIPE);
}

static void tell_story(const Session *session, const Stop *stop, Text *out, bool warning)
{
    Image *image = session->image;
    const Machine *m = session->machine;
    g_autoptr(GString) details = g_string_new(NULL);
    g_autoptr(GString) notes = g_string_new(NULL);
    Report r = {.image = image,
                .m = m,
                .host = session->host,
                .stop = stop,
                .place = place_of_stop(image, m, stop),
                .details = {details, out->colour},
                .notes = {notes, out->colour}};
    r.routine = name_of_routine(image, r.place.address);
    if (r.place.callee || stop->callee)
        r.callee = name_of_routine(image, r.place.callee ? r.place.callee : stop->callee);
    uint32_t encoding;
    if (!machine_decode(m, stop->pc | m->cpu.thumb, m->cpu.it, &r.insn, &encoding))
        r.insn = (Insn){.op = OP_UNDEFINED, .rd = REG_NONE, .rn = REG_NONE, .rm = REG_NONE};
    if (!(explain_ending(&r) || explain_memory(&r) || explain_heap(&r) || explain_jump(&r) ||
          explain_convention(&r) || explain_value(&r)))
        report_headline(&r, "the program stopped");
    lay_out(&r, out, warning);
}

char *explain_stop(const Session *session, const Stop *stop, unsigned flags)
{
    Text out = {g_string_new(NULL), flags & EXPLAIN_COLOUR};
    if (is_outside_the_program(stop))
        text_add(&out, "armlet: %s%s%s\n", stop->text, *stop->hint ? "; " : "", stop->hint);
    else if (needs_words(stop->reason))
        tell_story(session, stop, &out, flags & EXPLAIN_WARNING);
    return g_string_free(out.string, FALSE);
}

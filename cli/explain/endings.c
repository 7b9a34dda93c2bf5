/* Halts, limits, interruptions, and instructions that cannot run. */
#include "cli/explain/report.h"

#include <string.h>

static void explain_interrupted(Report *r)
{
    uint64_t count = r->m->progress.instructions;
    r->harmless = true;
    report_headline(r, "interrupted here, after %s instruction%s", name_of_count(count).text,
                    plural(count));
}

static void explain_limit(Report *r)
{
    uint64_t limit = r->m->config.instruction_limit;
    report_headline(r, "the program was still running at the limit of %s instruction%s",
                    name_of_count(limit).text, plural(limit));
    report_hint(r, "look for a loop here that never ends; if the program only needs longer, "
                   "raise --max-instructions");
}

static void explain_bad_encoding(Report *r)
{
    const Stop *stop = r->stop;
    bool thumb = r->m->cpu.thumb;
    Phrase encoding = phrase("0x%0*x", stop->size == 2 ? 4 : 8, stop->value);
    if (stop->reason == STOP_UNDEFINED)
        report_headline(r, "undefined instruction %s", encoding.text);
    else
        report_headline(r, "the architecture leaves the result of instruction %s unpredictable",
                        encoding.text);

    const Symbol *routine = symbol_routine_at(r->image, stop->pc);
    if (routine && routine->code && routine->thumb != thumb) {
        report_detail(r, "%s is %s code, but the processor is in %s state", routine->name,
                      thumb ? "ARM" : "Thumb", thumb ? "Thumb" : "ARM");
        report_hint(r, "put .type %s, %%function before its label, and reach it with bl, blx or bx",
                    routine->name);
    } else if (stop->reason == STOP_UNPREDICTABLE) {
        report_hint(r, "use other registers: pc as an operand, or one register in two roles, is "
                       "the usual cause");
    } else if (code_kind(&r->m->config.code, stop->pc) == CODE_COMPILED) {
        report_hint(r, "the compiler puts a trap where it has proved that the program goes wrong, "
                       "as in using a null pointer");
    } else {
        report_hint(r, "if this is data, move it to .data or branch around it");
    }
}

static void explain_signal(Report *r)
{
    const Stop *stop = r->stop;
    if (*stop->text)
        report_headline(r, "%s", stop->text);
    else
        report_headline(r, "the program was ended by signal %u (%s)", stop->value,
                        strsignal((int)stop->value));
}

bool explain_ending(Report *r)
{
    const Stop *stop = r->stop;
    switch (stop->reason) {
    case STOP_INTERRUPTED:
        explain_interrupted(r);
        return true;
    case STOP_HALT:
        r->harmless = true;
        report_headline(r, "the program halts here, at a branch to itself");
        return true;
    case STOP_INSTRUCTION_LIMIT:
        explain_limit(r);
        return true;
    case STOP_ENDLESS_LOOP:
        report_headline(r, "endless loop: this instruction branches to itself");
        report_hint(r,
                    "armlet has no interrupts, so nothing can end this loop; return or call exit");
        return true;
    case STOP_HOST_LIMIT:
    case STOP_UNSUPPORTED:
        report_headline(r, "%s", stop->text);
        return true;
    case STOP_UNDEFINED:
    case STOP_UNPREDICTABLE:
        explain_bad_encoding(r);
        return true;
    case STOP_BKPT:
        report_headline(r, "the program reached a breakpoint instruction (bkpt %u)", stop->value);
        report_hint(r, "use 'armlet debug' to look around here, or take the instruction out");
        return true;
    case STOP_ABORT:
        report_headline(r, "the program aborted%s%s", *stop->text ? ": " : "", stop->text);
        return true;
    case STOP_SIGNAL:
        explain_signal(r);
        return true;
    default:
        return false;
    }
}

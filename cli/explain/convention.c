/* Breaches of the calling convention. */
#include "cli/explain/report.h"

static void explain_callee_saved(Report *r)
{
    const Stop *stop = r->stop;
    Phrase first = name_of_register(stop->reg);
    Phrase all = stop->registers ? list_registers(stop->registers, stop->reg) : first;
    bool several = stop->registers & (stop->registers - 1);
    report_headline(r, "%s returns without restoring %s", r->routine.text, all.text);
    report_note(r, stop->origin, "%s was changed here", first.text);
    if (stop->reg >= STOP_REG_D0) {
        report_hint(r,
                    "a routine must preserve d8-d15: vpush {%s} at its start and vpop it before "
                    "returning, or use d0-d7",
                    first.text);
        return;
    }
    report_detail(r, "%s was %s at the call, and is now %s", first.text,
                  name_of_value(r->image, stop->expected).text,
                  name_of_value(r->image, stop->value).text);
    Insn origin = report_origin(r);
    if (origin.rn == REG_SP && origin.writeback)
        report_hint(r,
                    "this is not the word that was pushed for %s: pop in the opposite order to "
                    "the pushes, with the same lists, and store only within your own locals",
                    first.text);
    else
        report_hint(r,
                    "a routine must preserve r4-r11: push %s at the start of %s, and pop %s before "
                    "returning",
                    several ? "them" : first.text,
                    name_of_routine(r->image, r->place.frame->entry).text, several ? "them" : "it");
}

static void explain_scratch(Report *r)
{
    const Stop *stop = r->stop;
    Phrase name = name_of_register(stop->reg);
    Phrase callee = name_of_routine(r->image, stop->address);
    if (stop->reg == STOP_REG_FLAGS) {
        report_headline(r, "the flags are used here, but the call to %s left no value in them",
                        callee.text);
        report_note(r, stop->origin, "%s is free to change the flags", callee.text);
        report_hint(r, "compare after the call, not before it");
        return;
    }
    report_headline(r, "%s is %s, but the call to %s left no value in it", name.text,
                    *r->callee.text ? phrase("given to %s", r->callee.text).text : "used here",
                    callee.text);
    report_note(r, stop->origin, "%s is free to change r0-r3 and r12", callee.text);
    report_hint(r, "keep the value in one of r4-r11, or set %s again after the call", name.text);
}

bool explain_convention(Report *r)
{
    const Stop *stop = r->stop;
    switch (stop->reason) {
    case STOP_CALLEE_SAVED:
        explain_callee_saved(r);
        return true;
    case STOP_SCRATCH:
        explain_scratch(r);
        return true;
    case STOP_BELOW_SP:
        report_headline(r, "%s 0x%08x, which is %s below sp", describe_access(r).text,
                        stop->address, name_of_size(r->m->cpu.r[REG_SP] - stop->address).text);
        report_register(r, r->insn.rn);
        report_hint(
            r, "any call may overwrite what lies below sp: %s",
            r->insn.rn == REG_SP || r->insn.rn == REG_FP
                ? "make room first with sub sp, sp, #N"
                : "a local is gone once its routine returns, and so is whatever was popped");
        return true;
    case STOP_SP_MISALIGNED:
        report_headline(r, "sp is not a multiple of 8 at this call, so %s gets the wrong words",
                        stop->text);
        report_detail(r, "sp = 0x%08x", stop->value);
        report_hint(r, "push an even number of registers, and move sp by multiples of 8");
        return true;
    default:
        return false;
    }
}

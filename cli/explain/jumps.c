/* Jumps and returns that go astray, and code that runs past its end. */
#include "cli/explain/report.h"

static Phrase sp_error(int32_t difference)
{
    uint32_t distance = difference < 0 ? -(uint32_t)difference : (uint32_t)difference;
    return phrase("sp is %u byte%s too %s", distance, plural(distance),
                  difference < 0 ? "low" : "high");
}

static void detail_sp(Report *r, int32_t difference)
{
    if (difference)
        report_detail(r, "%s, compared with its value at the call", sp_error(difference).text);
    else
        report_detail(r, "sp is as it was at the call");
}

static void blame_imbalance(Report *r, int32_t difference)
{
    report_note(r, r->stop->origin,
                difference < 0 ? "nothing gives back the space taken here"
                               : "this gives back more than was taken");
    if (r->stop->callee && difference < 0)
        report_hint(r, "%s will return in place of %s: to come back here, write bl %s",
                    r->callee.text, r->routine.text, r->callee.text);
    else
        report_hint(r, "on every path through %s, pop as many words as were pushed",
                    r->routine.text);
}

static void explain_bad_return(Report *r, const char *because)
{
    const Stop *stop = r->stop;
    report_headline(r, "%s does not return to its caller%s", r->routine.text, because);
    /* What a library routine happened to leave in lr would only distract. */
    if (stop->reason != STOP_RETURN_LOST_LR || code_is_users(&r->m->config.code, stop->address))
        report_detail(r, "it returns to %s", describe_value(r, stop->address).text);
    if (code_kind(&r->m->config.code, stop->expected) != CODE_LIBRARY)
        report_detail(r, "it should return to %s", describe_value(r, stop->expected).text);
    if ((stop->value && call_stack_depth(&r->m->calls)) || stop->reason == STOP_RETURN_ELSEWHERE)
        detail_sp(r, (int32_t)stop->value);
}

/* A pop that was stopped has not moved sp yet. */
static uint32_t sp_after(const Report *r)
{
    const Insn *insn = &r->insn;
    uint32_t sp = r->m->cpu.r[REG_SP];
    if (insn->rn != REG_SP || !insn->writeback || insn->subtract)
        return sp;
    return sp + (insn->op == OP_LDM ? 4 * __builtin_popcount(insn->imm) : insn->imm);
}

static void explain_not_code(Report *r)
{
    const Stop *stop = r->stop;
    const Symbol *label = symbol_at(r->image, stop->address & ~1u);
    if (stop->address == stop->pc) {
        report_headline(r, "execution has reached 0x%08x, which is not code", stop->address);
        if (label)
            report_detail(r, "that is %s", describe_address(r, stop->address).text);
        report_hint(r, "put instructions after .text, and end each routine with a return");
        return;
    }
    bool call = r->insn.op == OP_BL || r->insn.op == OP_BLX;
    report_headline(r, "%s to 0x%08x, which is not code", call ? "call" : "jump", stop->address);
    bool direct = r->insn.op == OP_B || r->insn.op == OP_BL;
    bool by_register = !r->place.callee &&
                       (r->insn.op == OP_BX || r->insn.op == OP_BLX || r->insn.op == OP_MOV) &&
                       r->insn.rm < REG_PC;
    if (by_register)
        report_register(r, r->insn.rm);
    else if (label)
        report_detail(r, "that is %s", describe_address(r, stop->address).text);
    bool returning = by_register ? r->insn.rm == REG_LR : r->insn.rn == REG_SP;
    if (!direct && !call && call_stack_depth(&r->m->calls))
        detail_sp(r, (int32_t)(sp_after(r) - r->m->calls.top->sp));
    if (by_register && report_is_hand_written(r))
        report_note(r, code_last_writer(r->image, r->m, stop->pc, r->insn.rm),
                    "%s got its value here", name_of_register(r->insn.rm).text);

    if (label && label->users && strcmp(label->section, ".text") != 0)
        report_hint(r, "%s is in %s; if it is a routine, put .text before it", label->name,
                    label->section);
    else if (stop->address == HOST_JUNK)
        report_hint(
            r, "library calls change r0-r3 and r12: keep the address in one of r4-r11, or push it");
    else if (returning && !call_stack_depth(&r->m->calls))
        report_hint(r,
                    "nothing called %s, so it cannot return: end it with an exit call, %s "
                    "main, or add the file that has main",
                    r->routine.text,
                    symbol_named(r->image, r->routine.text) ? "name it"
                                                            : "label its first instruction");
    else if (returning)
        report_hint(r,
                    "the return address was lost: look for a write past the end of a local array");
    else if (direct)
        report_hint(r, "branch to a label that has instructions after it");
    else
        report_hint(r, "check where the address came from: a pointer to a routine may be unset");
}

static void explain_running_off(Report *r)
{
    report_headline(r, "%s runs past its last instruction", r->routine.text);
    if (r->stop->reason == STOP_RAN_OFF_ROUTINE)
        report_hint(r, "end it with a return: bx lr, or pop {..., pc} if it pushed lr");
    else if (call_stack_depth(&r->m->calls))
        report_hint(r, "the program ends here; to end it properly, return with bx lr or call exit");
    else
        report_hint(r, "the program ends here; to end it properly, add mov r7, #1 and svc #0");
}

/* Whether this return is in the very routine that the lost call went to, a second time. */
static bool ran_into_routine(const Report *r)
{
    Insn call = report_origin(r);
    const Symbol *here = symbol_routine_at(r->image, r->place.address);
    return call.op == OP_BL && here == symbol_routine_at(r->image, call.imm & ~1u) &&
           here != symbol_routine_at(r->image, r->stop->origin);
}

static void hint_lost_lr(Report *r)
{
    Phrase caller = name_of_routine(r->image, r->stop->origin);
    if (ran_into_routine(r))
        report_hint(r, "%s ran on into %s after calling it: end %s with %s", caller.text,
                    r->routine.text, caller.text,
                    call_stack_depth(&r->m->calls) ? "a return" : "an exit call or b .");
    else if (r->stop->callee)
        report_hint(r, "b %s returns to wherever lr points: restore lr first, or write bl %s",
                    r->callee.text, r->callee.text);
    else if ((int32_t)r->stop->value < 0)
        report_hint(r,
                    "push lr before the first call, and on every path pop it again: pop {..., pc}");
    else
        report_hint(r, "start %s with push {r4, lr}, and return with pop {r4, pc}",
                    r->routine.text);
}

static void explain_wrong_state(Report *r)
{
    uint32_t target = r->stop->address & ~1u;
    bool to_arm_code = r->stop->address & 1, jumped = target != r->stop->pc;
    Phrase name = name_of_address(r->image, target);
    const Symbol *label = symbol_at(r->image, target);
    report_headline(r, "%s is %s code, but would be run as %s", *name.text ? name.text : "this",
                    to_arm_code ? "ARM" : "Thumb", to_arm_code ? "Thumb" : "ARM");
    if (jumped && r->insn.op != OP_B && r->insn.op != OP_BL)
        report_detail(r, "bit 0 of the target, 0x%08x, chooses the state", r->stop->address);
    if (!r->place.users) { /* the start-up code's call to main */
        r->place = (UserPlace){target, r->m->calls.top, 0, true};
        r->routine = name;
    } else if (jumped)
        report_note(r, target, "it was assembled after %s", to_arm_code ? ".arm" : ".thumb");

    bool returning = (r->m->calls.top->return_address & ~1u) == target && jumped;
    if (r->m->cpu.thumb && op_unit(r->insn.op) == UNIT_ALU && jumped)
        report_hint(r, "in Thumb, a mov or add to pc cannot change state: use bx");
    else if (returning && !to_arm_code)
        report_hint(r, "an address in Thumb code needs 1 added: adr lr, label + 1");
    else if (!jumped && target != (r->m->calls.top->entry & ~1u))
        report_hint(r, ".arm and .thumb tell only the assembler: change state with bx or blx");
    else if (label && label->address == target && !label->typed)
        report_hint(r, "put .type %s, %%function before it, so that the linker knows its state",
                    label->name);
    else
        report_hint(r, "call it with bl and its label, or with an address that is %s",
                    to_arm_code ? "even" : "odd");
}

bool explain_jump(Report *r)
{
    const Stop *stop = r->stop;
    switch (stop->reason) {
    case STOP_NOT_CODE:
        explain_not_code(r);
        return true;
    case STOP_WRONG_STATE:
        explain_wrong_state(r);
        return true;
    case STOP_RAN_OFF_END:
    case STOP_RAN_OFF_ROUTINE:
        explain_running_off(r);
        return true;
    case STOP_RETURN_LOST_LR:
        explain_bad_return(r, ", because lr was overwritten");
        report_note(r, stop->origin, "this call overwrote lr");
        hint_lost_lr(r);
        return true;
    case STOP_RETURN_UNBALANCED:
        explain_bad_return(r, ", because its pushes and pops do not match");
        blame_imbalance(r, (int32_t)stop->value);
        return true;
    case STOP_RETURN_SMASHED:
        explain_bad_return(r, ", because its saved return address was overwritten");
        report_note(r, stop->origin, "this overwrote it");
        report_hint(r, "make room for locals with sub sp, sp, #N, and store only within that room");
        return true;
    case STOP_RETURN_ELSEWHERE:
        explain_bad_return(r, "");
        report_note(r, stop->origin, "lr got its value here");
        if (report_origin(r).rn == REG_SP)
            report_hint(r, "this is not the word in which lr was saved: check the offset, and pop "
                           "in the opposite order to the pushes");
        else
            report_hint(r,
                        "lr holds the return address: if %s must change it, push it first and pop "
                        "it into pc",
                        r->routine.text);
        return true;
    case STOP_SP_CHANGED:
        report_headline(r, "%s when %s returns", sp_error((int32_t)stop->value).text,
                        r->routine.text);
        blame_imbalance(r, (int32_t)stop->value);
        return true;
    default:
        return false;
    }
}

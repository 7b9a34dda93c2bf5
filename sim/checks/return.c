#include "sim/checks/return.h"

#include "sim/checks/callee_saved.h"
#include "sim/checks/report.h"
#include "sim/checks/stack_slots.h"
#include "sim/exec/step.h"
#include "sim/exec/transfer.h"

#include <stdlib.h>

void return_note_smash(Machine *m, uint32_t address, uint32_t size)
{
    Smash *smash = &m->progress.checks.smash;
    if (!(mem_shadow(&m->memory, address, size).any & SHADOW_LINK))
        return;
    while (!(mem_shadow(&m->memory, address, 1).any & SHADOW_LINK))
        address++;
    address &= ~3u;
    /* An overrun goes on to outer frames, but the innermost is the first to return. */
    bool inner_is_smashed =
        smash->pc && smash->address >= m->cpu.r[REG_SP] && smash->address < address;
    if (address >= m->cpu.r[REG_SP] && !inner_is_smashed) {
        *smash = (Smash){.pc = check_place(m), .address = address};
        mem_peek(&m->memory, address, &smash->return_address, sizeof smash->return_address);
    }
    mem_mark(&m->memory, address, 4, 0, SHADOW_LINK);
}

static bool is_call_instruction(const Insn *insn)
{
    return insn->op == OP_BL || insn->op == OP_BLX;
}

/* A routine has a return or a jump before it, while a label has code that runs into it. */
static bool is_run_into(const Machine *m, uint32_t address)
{
    Insn before;
    if (code_kind(&m->config.code, address - 2) != CODE_HAND || !decode_before(m, address, &before))
        return false;
    bool jumps = insn_writes(&before) & 1u << REG_PC;
    return before.cond != COND_AL || !(jumps || before.op == OP_SVC);
}

bool return_frame_is_goto(const Machine *m, const Frame *frame)
{
    unsigned by_hand = FRAME_HAND | FRAME_FROM_HAND;
    Insn call;
    if ((frame->flags & by_hand) != by_hand || !decode_before(m, frame->return_address, &call))
        return false;
    return call.cond != COND_AL || is_run_into(m, frame->entry) ||
           (frame->entry | 1) == (frame->return_address | 1) ||
           !is_code(m, frame->return_address) ||
           (frame[-1].entry <= frame->entry && frame->entry < frame->return_address &&
            frame[-1].sp == frame->sp);
}

static bool skips_only_gotos(const Machine *m, const Frame *outer)
{
    for (const Frame *frame = outer + 1; frame <= m->calls.top; frame++)
        if (frame->return_address != frame[-1].return_address && !return_frame_is_goto(m, frame))
            return false;
    return true;
}

/* A longjmp or a coroutine written by hand loads sp, and goes to where some call once was. */
static bool switches_stack(const Machine *m, const Trail *trail, uint32_t target)
{
    const Visit *last = trail_last_write(trail, 1u << REG_SP, UINT64_MAX);
    if (!last || !is_code(m, target))
        return false;
    const Insn *insn = &last->insn;
    return !insn_addresses_stack(insn) && insn->rm != REG_FP;
}

/* The last write to lr before the routine used it: at this return, or when it saved it. */
static const Visit *link_source(const Machine *m, const Trail *trail)
{
    const Insn *returning = &m->step->current->insn;
    const Visit *write = trail_last_write(trail, 1u << REG_LR, UINT64_MAX);
    if (!insn_transferred(returning) && !(write && insn_transferred(&write->insn) & 1u << REG_LR))
        return write;
    for (size_t i = trail->count; i-- > trail->first_recent;) {
        const Visit *save = &trail->visits[i];
        if (insn_transferred(&save->insn) & 1u << REG_LR && op_stores(save->insn.op)) {
            const Visit *earlier = trail_last_write(trail, 1u << REG_LR, save->time);
            if (earlier && earlier >= trail->visits + trail->first_recent)
                return earlier;
            break;
        }
    }
    return insn_transferred(returning) ? NULL : write;
}

static Stop diagnose(const Machine *m, const Frame *frame, const Trail *trail, uint32_t target)
{
    const Smash *smash = &m->progress.checks.smash;
    const Visit *source = link_source(m, trail);
    int32_t difference = (int32_t)(m->cpu.r[REG_SP] - frame->sp);
    Stop finding = {.reason = STOP_RETURN_ELSEWHERE,
                    .address = target,
                    .value = (uint32_t)difference,
                    .expected = frame->return_address,
                    .origin = source ? source->address : 0};
    if (source && is_call_instruction(&source->insn)) {
        finding.reason = STOP_RETURN_LOST_LR;
    } else if (difference != 0) {
        finding.reason = STOP_RETURN_UNBALANCED;
        finding.origin = stack_slots_unmatched(trail, difference);
    } else if (smash->pc && smash->return_address == frame->return_address &&
               smash->address < frame->sp) {
        finding.reason = STOP_RETURN_SMASHED;
        finding.origin = smash->pc;
    }
    return finding;
}

static bool report_stray(Machine *m, Jump *planned, uint32_t target)
{
    const Frame *frame = m->calls.top;
    if (is_code(m, target) && (m->calls.lossy || !check_applies(m, CHECK_RETURN, step_address(m))))
        return true;
    Trail trail = trail_of(m, frame);
    Stop finding = diagnose(m, frame, &trail, target);
    bool deliberate = switches_stack(m, &trail, target);
    free(trail.visits);
    if (deliberate) {
        /* The frames that remain may belong to another stack. */
        m->calls.lossy = true;
        return true;
    }
    if (finding.reason == STOP_RETURN_LOST_LR)
        planned->kind = JUMP_PLAIN;
    return check_report(m, finding);
}

static bool is_checked(const Frame *frame)
{
    return (frame->flags & (FRAME_HAND | FRAME_UNCHECKED)) == FRAME_HAND;
}

bool return_check(Machine *m, Jump *planned, uint32_t target)
{
    const Frame *frame = planned->frame;
    if (planned->kind != JUMP_RETURN || frame->return_address != target ||
        !skips_only_gotos(m, frame))
        return !is_checked(m->calls.top) || report_stray(m, planned, target);
    if (!is_checked(frame))
        return true;
    int32_t difference = (int32_t)(m->cpu.r[REG_SP] - frame->sp);
    return (difference == 0 || stack_slots_check_return(m, frame, difference)) &&
           callee_saved_check(m, frame);
}

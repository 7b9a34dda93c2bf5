#include "sim/checks/return.h"

#include "sim/checks/callee_saved.h"
#include "sim/checks/report.h"
#include "sim/checks/stack_slots.h"
#include "sim/exec/step.h"
#include "sim/exec/transfer.h"

#include <stdlib.h>

enum { LONGEST_INLINE_OPERANDS = 4096, THUMB_FP = 7 };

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

/* For the instruction that ends at an address. In Thumb its condition lies in the one before. */
static bool is_conditional(const Machine *m, uint32_t end, const Insn *insn)
{
    Insn before;
    return insn->cond != COND_AL ||
           (end & 1 && decode_before(m, end - insn->size, &before) && before.op == OP_IT);
}

static bool follows_call(const Machine *m, uint32_t address)
{
    Insn before;
    return decode_before(m, address, &before) && is_call_instruction(&before);
}

/* A routine has a return or a jump before it, while a label has code that runs into it. */
static bool is_run_into(const Machine *m, uint32_t address)
{
    Insn before;
    if (code_kind(&m->config.code, address - 2) != CODE_HAND || !decode_before(m, address, &before))
        return false;
    bool jumps = insn_writes(&before) & 1u << REG_PC;
    return is_conditional(m, address, &before) || !(jumps || before.op == OP_SVC);
}

static bool is_label(const Machine *m, uint32_t address)
{
    return code_traits(&m->config.code, address) & TRAIT_LABEL;
}

bool return_frame_is_goto(const Machine *m, const Frame *frame)
{
    unsigned by_hand = FRAME_HAND | FRAME_FROM_HAND;
    Insn call;
    if ((frame->flags & by_hand) != by_hand)
        return false;
    /* Coroutines resume each other by calling the return address that they were given. */
    if (frame->entry == frame[-1].return_address ||
        (frame < m->calls.top && frame[1].entry == frame->return_address))
        return true;
    return decode_before(m, frame->return_address, &call) &&
           (is_conditional(m, frame->return_address, &call) || is_run_into(m, frame->entry) ||
            (frame->entry | 1) == (frame->return_address | 1) ||
            !is_code(m, frame->return_address) ||
            (frame[-1].entry <= frame->entry && frame->entry < frame->return_address &&
             frame[-1].sp == frame->sp));
}

/* Whether the routine has a reason to return past the calls that were made after `outer`. What
 * follows a `bl` that was meant as a jump has a label, or it could never run. */
static bool may_skip_to(const Machine *m, const Frame *outer)
{
    if (outer == m->calls.top)
        return true;
    const CodeMap *code = &m->config.code;
    const Routine *here = code_routine(code, step_address(m));
    if (here == code_routine(code, outer->entry) && here != code_routine(code, m->calls.top->entry))
        return true;
    for (const Frame *frame = outer + 1; frame <= m->calls.top; frame++)
        if (frame->return_address != frame[-1].return_address &&
            !is_label(m, frame->return_address) && !return_frame_is_goto(m, frame))
            return false;
    return true;
}

/* A longjmp or a coroutine written by hand loads sp from somewhere other than its own frame. */
static bool switches_stack(const Machine *m, const Trail *trail)
{
    for (size_t i = trail->first_recent; i < trail->count; i++) {
        const Insn *insn = &trail->visits[i].insn;
        if (insn_writes(insn) & 1u << REG_SP && !insn_addresses_stack(insn) && insn->rm != REG_FP &&
            !(m->cpu.thumb && insn->rm == THUMB_FP))
            return true;
    }
    return false;
}

/* A routine may step over operands that follow the call, or over a branch that it takes only when
 * it has failed. */
static bool skips_operands(const Machine *m, const Frame *frame, uint32_t target)
{
    uint32_t expected = frame->return_address, encoding;
    if (target - expected > LONGEST_INLINE_OPERANDS || m->cpu.r[REG_SP] != frame->sp)
        return false;
    Insn skipped;
    return !is_code(m, expected) || code_traits(&m->config.code, expected) & TRAIT_DATA ||
           (machine_decode(m, expected, 0, &skipped, &encoding) && skipped.op == OP_B &&
            target == expected + skipped.size);
}

static bool is_smashed(const Machine *m, const Frame *frame)
{
    const Smash *smash = &m->progress.checks.smash;
    return smash->pc && smash->return_address == frame->return_address &&
           smash->address < frame->sp;
}

/* Whether nothing but a conditional jump can keep the code at `address` from coming back here. */
static bool leads_back_here(const Machine *m, uint32_t address)
{
    Insn insn;
    uint32_t encoding;
    for (uint8_t it = 0; (address & ~1u) < step_address(m); address += insn.size) {
        if (!machine_decode(m, address, it, &insn, &encoding) ||
            (insn.cond == COND_AL && insn_writes(&insn) & 1u << REG_PC))
            return false;
        it = it_after(&insn, it);
    }
    return (address & ~1u) == step_address(m);
}

/* A return to an address that the program worked out for itself, in some linkage of its own for
 * which no frame was made. */
static bool is_own_linkage(const Machine *m, const Frame *frame, uint32_t target)
{
    return is_label(m, target) && !m->progress.checks.link_set && !is_smashed(m, frame) &&
           !follows_call(m, target) && !leads_back_here(m, target);
}

/* The last write to lr before the routine used it: at this return, or when it saved it. */
static const Visit *link_source(const Machine *m, const Trail *trail)
{
    const Insn *returning = &m->step->current->insn;
    bool pops = insn_transferred(returning) && !m->step->callee;
    const Visit *write = trail_last_write(trail, 1u << REG_LR, UINT64_MAX);
    if (!pops && !(write && insn_transferred(&write->insn) & 1u << REG_LR))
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
    return pops ? NULL : write;
}

/* The address of the instruction that ends at a return address, or 0 if it has not run. */
static uint32_t call_before(const Trail *trail, uint32_t target)
{
    for (size_t i = 0; i < trail->count; i++)
        if (trail->visits[i].address + trail->visits[i].insn.size == (target & ~1u))
            return trail->visits[i].address;
    return 0;
}

static Stop diagnose(const Machine *m, const Frame *frame, const Trail *trail, uint32_t target)
{
    const Visit *source = link_source(m, trail);
    int32_t difference = (int32_t)(m->cpu.r[REG_SP] - frame->sp);
    Stop finding = {.reason = STOP_RETURN_ELSEWHERE,
                    .address = target,
                    .value = (uint32_t)difference,
                    .expected = frame->return_address,
                    .origin = source ? source->address : 0};
    bool called = source && (is_call_instruction(&source->insn) ||
                             (insn_sets_link(&source->insn) && leads_back_here(m, target)));
    if (called) {
        finding.reason = STOP_RETURN_LOST_LR;
    } else if (difference != 0) {
        finding.reason = STOP_RETURN_UNBALANCED;
        finding.origin = stack_slots_unmatched(m, trail, difference);
    } else if (is_smashed(m, frame)) {
        finding.reason = STOP_RETURN_SMASHED;
        finding.origin = m->progress.checks.smash.pc;
    } else if (source && !insn_addresses_stack(&source->insn) && leads_back_here(m, target) &&
               follows_call(m, target)) {
        /* It was kept in a variable that the callee uses too. */
        finding.reason = STOP_RETURN_LOST_LR;
        finding.origin = call_before(trail, target);
    }
    return finding;
}

static bool check_convention(Machine *m, const Frame *frame)
{
    int32_t difference = (int32_t)(m->cpu.r[REG_SP] - frame->sp);
    if (difference != 0 && check_applies(m, CHECK_STACK_BALANCE, step_address(m))) {
        Trail trail = trail_of(m, frame);
        /* Two coroutines may be suspended at the same call. */
        bool switched = m->calls.lossy && switches_stack(m, &trail);
        bool go_on = switched || stack_slots_check_return(m, frame, &trail);
        free(trail.visits);
        if (switched || !go_on)
            return go_on;
    }
    return callee_saved_check(m, frame);
}

static bool check_stray(Machine *m, Jump *planned, uint32_t target)
{
    const Frame *frame = m->calls.top;
    bool to_code = is_code(m, target);
    /* The jump itself will be stopped, and the state named as the cause. */
    if (!to_code && target == (frame->return_address ^ 1))
        return true;
    if (to_code && skips_operands(m, frame, target))
        return callee_saved_check(m, frame);
    if (to_code && is_own_linkage(m, frame, target)) {
        planned->kind = planned->frame == frame ? JUMP_PLAIN : planned->kind;
        return true;
    }
    if (to_code && (m->calls.lossy || !check_applies(m, CHECK_RETURN, step_address(m))))
        return true;

    Trail trail = trail_of(m, frame);
    Stop finding = diagnose(m, frame, &trail, target);
    bool lost = finding.reason == STOP_RETURN_LOST_LR;
    bool deliberate = to_code && !lost && switches_stack(m, &trail);
    free(trail.visits);
    if (deliberate) {
        /* The frames that remain may belong to another stack. */
        m->calls.lossy = true;
        return true;
    }
    if (lost)
        planned->kind = JUMP_PLAIN;
    return check_report(m, finding);
}

/* Nothing called the entry point, but it may run on into a routine that it has just called. */
static bool check_without_caller(Machine *m, uint32_t target)
{
    if (m->calls.lossy || !follows_call(m, target) ||
        !check_applies(m, CHECK_RETURN, step_address(m)))
        return true;
    Trail trail = trail_of(m, m->calls.top);
    Stop finding = diagnose(m, m->calls.top, &trail, target);
    bool own_call = finding.origin == call_before(&trail, target);
    free(trail.visits);
    if (finding.reason == STOP_RETURN_LOST_LR && own_call)
        return check_report(m, finding);
    check_found_nothing(m, CHECK_RETURN, step_address(m));
    return true;
}

static bool is_checked(const Frame *frame)
{
    return (frame->flags & (FRAME_HAND | FRAME_UNCHECKED)) == FRAME_HAND;
}

bool return_check(Machine *m, Jump *planned, uint32_t target)
{
    const Frame *frame = planned->frame;
    if (m->calls.top == m->calls.frames)
        return check_without_caller(m, target);
    if (planned->kind != JUMP_RETURN || frame->return_address != target || !may_skip_to(m, frame))
        return !is_checked(m->calls.top) || check_stray(m, planned, target);
    return !is_checked(frame) || check_convention(m, frame);
}

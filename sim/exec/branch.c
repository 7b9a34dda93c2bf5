#include "sim/exec/branch.h"

#include "sim/checks/div_zero.h"
#include "sim/checks/fall_off.h"
#include "sim/checks/return.h"
#include "sim/checks/stack_slots.h"
#include "sim/checks/unset.h"
#include "sim/exec/frame.h"
#include "sim/exec/step.h"
#include "sim/exec/units.h"

#include <string.h>

bool insn_looks_like_return(const Insn *insn)
{
    if (op_unit(insn->op) == UNIT_ALU)
        return insn->rd == REG_PC && (insn->rn == REG_LR || insn->rm == REG_LR);
    if (insn->op == OP_LDR)
        return insn->rd == REG_PC && insn_addresses_stack(insn) && insn->operand == OPERAND_IMM;
    if (insn->op == OP_LDM)
        return insn->imm & 1u << REG_PC && insn_addresses_stack(insn);
    return insn->op == OP_BX && insn->rm == REG_LR;
}

bool insn_sets_link(const Insn *insn)
{
    if (insn->rd != REG_LR)
        return false;
    if (insn->op == OP_MOV)
        return insn->operand == OPERAND_IMM || insn->rm == REG_PC;
    bool relative = insn->op == OP_ADD || insn->op == OP_SUB || insn->op == OP_LDR;
    return insn->op == OP_MOVT || (relative && insn->rn == REG_PC);
}

bool branch_follows_link(const Machine *m, const Fetched *jump)
{
    Insn before;
    return decode_before(m, jump->address | jump->thumb, &before) && insn_sets_link(&before);
}

void branch_note_link(Machine *m, const Fetched *fetched)
{
    if (fetched->writes & 1u << REG_LR)
        m->progress.checks.link_set = insn_sets_link(&fetched->insn) &&
                                      code_kind(&m->config.code, m->cpu.r[REG_LR]) == CODE_HAND;
}

void branch_push_frame(Machine *m, uint32_t entry, uint32_t return_address, unsigned flags)
{
    if (code_kind(&m->config.code, entry) == CODE_HAND)
        flags |= FRAME_HAND;
    Frame *frame = call_stack_push(&m->calls);
    *frame = (Frame){.call = step_address(m)};
    frame_fill(m, frame, entry, return_address, flags | FRAME_REGISTERS);
}

static void note_tail_call(Machine *m)
{
    CheckState *checks = &m->progress.checks;
    m->calls.top->flags |= FRAME_TAIL;
    checks->tail_depth = call_stack_depth(&m->calls);
    checks->tail_call = (Frame){.return_address = m->cpu.r[REG_LR],
                                .sp = m->cpu.r[REG_SP],
                                .entry = m->step->next,
                                .flags = FRAME_FROM_HAND,
                                .unset = checks->unset,
                                .call = step_address(m)};
}

void branch_commit(Machine *m)
{
    const Step *state = m->step;
    bool from_hand = state->current->kind == CODE_HAND;
    switch (state->jump.kind) {
    case JUMP_NONE:
        return;
    case JUMP_CALL:
        branch_push_frame(m, state->next, m->cpu.r[REG_LR] | state->current->thumb,
                          from_hand ? FRAME_FROM_HAND : 0);
        break;
    case JUMP_RETURN:
        unset_return(m, state->jump.frame, from_hand);
        if (m->progress.checks.unset)
            unset_jump(m, state->next);
        m->calls.top = state->jump.frame - 1;
        break;
    case JUMP_UNWIND:
        call_stack_unwind(&m->calls, m->cpu.r[REG_SP]);
        /* fall through */
    case JUMP_PLAIN:
        if (from_hand && code_kind(&m->config.code, state->next) == CODE_LIBRARY)
            note_tail_call(m);
        if (from_hand)
            unset_jump(m, state->next);
    }
    m->progress.checks.link_set = false;
}

static bool is_direct(const Insn *insn)
{
    if (insn->op == OP_BX)
        return insn->rm == REG_PC; /* how ARMv4T's veneers leave Thumb */
    return op_unit(insn->op) == UNIT_BRANCH && insn->op != OP_BLX;
}

static bool is_call(const Machine *m, const Insn *insn, uint32_t target)
{
    if (insn->op == OP_BL || insn->op == OP_BLX)
        return true;
    uint32_t link = m->cpu.r[REG_LR] | 1;
    bool counts_in_lr = insn->op == OP_LE || insn->op == OP_WLS;
    if (counts_in_lr || link == (target | 1) || insn_looks_like_return(insn))
        return false;
    bool returns_here = link == (m->step->next | 1);
    if (m->progress.checks.link_set)
        return returns_here || insn->cond == COND_AL;
    return returns_here && branch_follows_link(m, m->step->current);
}

static bool check_target(Machine *m, const Insn *insn, uint32_t target)
{
    bool lacks_state = m->config.profile == PROFILE_M && !(target & 1);
    if (!lacks_state && step_recent(m->step, target))
        return true;
    if (lacks_state && is_code(m, target | 1))
        return machine_stop(m, (Stop){.reason = STOP_UNSUPPORTED,
                                      .text = "jump to ARM state, which the M profile lacks",
                                      .hint = "put .thumb_func before the label jumped to"});
    if (is_other_state(m, target))
        return machine_stop(m, (Stop){.reason = STOP_WRONG_STATE, .address = target});
    if (is_code(m, target) || fall_off_ends_at(m, target & ~1u))
        return true;
    const Region *region = mem_region(&m->memory, target);
    bool trampoline = region && region->kind == REGION_STACK && (target & 3) != 2 &&
                      !step_is_hand(m) && !insn_looks_like_return(insn);
    return trampoline || machine_stop(m, (Stop){.reason = STOP_NOT_CODE,
                                                .address = target,
                                                .value = m->cpu.r[REG_SP] - m->calls.top->sp});
}

static bool stop_at_self_branch(Machine *m, const Insn *insn)
{
    const Routine *routine = code_routine(&m->config.code, step_address(m));
    if ((step_is_hand(m) || m->config.unknown_author) && insn->cond == COND_AL)
        return machine_stop(m, (Stop){.reason = STOP_HALT});
    if (routine && routine->role == ROLE_EXIT)
        return machine_stop(m, (Stop){.reason = STOP_EXIT, .value = m->cpu.r[0]});
    return machine_stop(m, (Stop){.reason = STOP_ENDLESS_LOOP});
}

/* For a jump that the innermost frame does not expect. */
static Jump resynchronise(const Machine *m, uint32_t target, bool returning)
{
    Frame *top = m->calls.top;
    uint32_t sp = m->cpu.r[REG_SP];
    bool hand = step_is_hand(m);
    if (top == m->calls.frames || (!returning && sp <= top->sp))
        return (Jump){JUMP_PLAIN, NULL};
    Frame *outer = call_stack_find_outer(&m->calls, target, sp);
    if (outer)
        return (Jump){JUMP_RETURN, outer};
    if (sp > top->sp && (returning || !hand))
        return (Jump){JUMP_UNWIND, NULL};
    /* Thumb-1's switch routines, and routines that skip over their inline arguments. */
    if (sp == top->sp && hand == ((top->flags & (FRAME_HAND | FRAME_TAIL)) == FRAME_HAND))
        return (Jump){JUMP_RETURN, top};
    return (Jump){JUMP_PLAIN, NULL};
}

static Jump classify_indirect(const Machine *m, uint32_t target, bool returning)
{
    Frame *top = m->calls.top;
    if (top > m->calls.frames && target == top->return_address)
        return (Jump){JUMP_RETURN, top};
    return resynchronise(m, target, returning);
}

static Jump classify(const Machine *m, const Insn *insn, uint32_t target)
{
    if (is_call(m, insn, target))
        return (Jump){JUMP_CALL, NULL};
    if (is_direct(insn))
        return (Jump){JUMP_PLAIN, NULL};
    return classify_indirect(m, target, insn_looks_like_return(insn));
}

/* The library will return to lr on the routine's behalf, so this is the time to judge that. */
static bool check_tail_call(Machine *m, const Routine *callee)
{
    uint32_t link = m->cpu.r[REG_LR];
    if (!callee->scratch || m->progress.checks.link_set)
        return true;
    Jump planned = classify_indirect(m, link, true);
    return return_check(m, &planned, link);
}

static bool check_hand_written(Machine *m, const Insn *insn, Jump *planned, uint32_t target)
{
    if (planned->kind == JUMP_RETURN || insn_looks_like_return(insn))
        return return_check(m, planned, target);
    const Routine *callee = code_routine(&m->config.code, target);
    if (!callee)
        return true;
    m->step->callee = code_is_users(&m->config.code, target) ? 0 : target;
    return div_zero_check_call(m, callee) && unset_check_arguments(m, callee) &&
           (planned->kind == JUMP_CALL || check_tail_call(m, callee));
}

/* The other registers already hold their new values. */
static bool jump(Machine *m, const Insn *insn, uint32_t target)
{
    Step *state = m->step;
    if (insn->op == OP_B && target == (state->current->address | state->current->thumb))
        return stop_at_self_branch(m, insn);

    Jump planned = classify(m, insn, target);
    if ((step_is_hand(m) && !check_hand_written(m, insn, &planned, target)) ||
        !check_target(m, insn, target))
        return false;
    state->jump = planned;
    state->next = target;
    return true;
}

static bool table_branch(Machine *m, const Insn *insn)
{
    const Cpu *cpu = &m->cpu;
    uint8_t size = insn->op == OP_TBH ? 2 : 1;
    uint16_t offset = 0;
    return access_load(m, cpu->r[insn->rn] + cpu->r[insn->rm] * size, &offset, size,
                       (Alignment){size, false}) &&
           jump(m, insn, (cpu->r[REG_PC] + 2u * offset) | 1);
}

/* In Thumb, `mov pc, lr` does not change state. A return to the C library does all the same,
 * because the state of the library is armlet's choice and not the user's. */
static uint32_t alu_target(const Machine *m, uint32_t value)
{
    if (!m->cpu.thumb)
        return value;
    const Frame *top = m->calls.top;
    bool to_library = top > m->calls.frames && value == top->return_address &&
                      !code_is_users(&m->config.code, value);
    return to_library ? value : value | 1;
}

static bool execute_jump(Machine *m, const Insn *insn)
{
    Cpu *cpu = &m->cpu;
    uint32_t target = insn->op == OP_BX || insn->op == OP_BLX ? cpu->r[insn->rm] : insn->imm;
    switch (insn->op) {
    case OP_BL:
    case OP_BLX:
        cpu->r[REG_LR] = m->step->next;
        /* fall through */
    case OP_B:
    case OP_BX:
        return jump(m, insn, target);
    case OP_CBZ:
    case OP_CBNZ:
        return (cpu->r[insn->rn] == 0) != (insn->op == OP_CBZ) || jump(m, insn, target);
    case OP_WLS:
        if (cpu->r[insn->rn] == 0)
            return jump(m, insn, target);
        cpu->r[REG_LR] = cpu->r[insn->rn];
        return true;
    case OP_LE:
        if (cpu->r[REG_LR] <= 1)
            return true;
        cpu->r[REG_LR]--;
        return jump(m, insn, target);
    case OP_TBB:
    case OP_TBH:
        return table_branch(m, insn);
    default:
        if (!step_execute(m, insn))
            return false;
        target = cpu->r[REG_PC];
        return jump(m, insn, op_unit(insn->op) == UNIT_ALU ? alu_target(m, target) : target);
    }
}

bool branch_execute(Machine *m, const Insn *insn)
{
    uint32_t before[REG_PC];
    memcpy(before, m->cpu.r, sizeof before);
    if (execute_jump(m, insn))
        return true;
    memcpy(m->cpu.r, before, sizeof before);
    return false;
}

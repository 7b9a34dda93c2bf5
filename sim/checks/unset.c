#include "sim/checks/unset.h"

#include "sim/checks/callee_saved.h"
#include "sim/checks/report.h"
#include "sim/checks/stack_slots.h"
#include "sim/exec/step.h"
#include "sim/exec/transfer.h"

enum {
    ARGUMENTS = 0x000f,
    GENERAL = 0x1fff, /* r0-r12 */
    VALUES = GENERAL | 1 << REG_LR | SET_FLAGS,
};

RegisterSet unset_values_read(const Insn *insn)
{
    RegisterSet reads = insn_reads(insn) & VALUES;
    Op op = insn->op;
    if (op_unit(op) != UNIT_ALU)
        return reads & ~SET_FLAGS;
    bool rrx = insn->operand == OPERAND_SHIFTED && insn->shift == SHIFT_RRX;
    if (!(op_uses(op) & READS_CARRY) && !rrx)
        reads &= ~SET_FLAGS;

    bool cancels = op == OP_EOR || op == OP_SUB || op == OP_RSB || op == OP_BIC || op == OP_SBC ||
                   op == OP_CMP || op == OP_TEQ;
    bool with_itself = insn->operand == OPERAND_REG && insn->rn == insn->rm;
    bool masked_out = op == OP_AND && insn->operand == OPERAND_IMM && insn->imm == 0;
    if ((cancels && with_itself) || masked_out)
        return reads & SET_FLAGS;
    /* These build a value piece by piece. */
    if (op == OP_MOVT || op == OP_BFI)
        return register_set(insn->rn) & VALUES;
    return reads;
}

/* The lowest register of a set, or the flags. */
static unsigned first_of(RegisterSet set)
{
    return set & 0xffff ? (unsigned)__builtin_ctz(set) : STOP_REG_FLAGS;
}

ALWAYS_INLINE void forget_value(CheckState *state, RegisterSet registers, Origin origin)
{
    state->unset |= registers;
    FOR_EACH_LISTED (reg, registers & VALUES)
        state->origins[reg] = origin;
    if (registers & SET_FLAGS)
        state->origins[STOP_REG_FLAGS] = origin;
}

static void begin_without(CheckState *state, RegisterSet registers)
{
    state->unset |= registers | SET_FLAGS;
    FOR_EACH_REGISTER (reg, registers)
        state->origins[reg] = (Origin){.reg = reg};
    state->origins[STOP_REG_FLAGS] = (Origin){.reg = STOP_REG_FLAGS};
}

static Stop describe(const CheckState *state, unsigned reg, Use use)
{
    const Origin *origin = &state->origins[reg];
    return (Stop){.reason = origin->scratch ? STOP_SCRATCH : STOP_UNINIT,
                  .reg = reg,
                  .use = use,
                  .value = origin->reg,
                  .origin = origin->pc,
                  .address = origin->address};
}

/* Afterwards the registers count as set, so that the program goes on at full speed. */
static bool report_use(Machine *m, RegisterSet used, Use use)
{
    CheckState *state = &m->progress.checks;
    while (used & state->unset) {
        unsigned reg = first_of(used & state->unset);
        if (!check_report(m, describe(state, reg, use)))
            return false;
        state->unset &= ~(reg == STOP_REG_FLAGS ? SET_FLAGS : register_set(reg));
    }
    return true;
}

static RegisterSet scratch_among(const CheckState *state, RegisterSet registers)
{
    RegisterSet scratch = state->origins[STOP_REG_FLAGS].scratch ? registers & SET_FLAGS : 0;
    FOR_EACH_REGISTER (reg, registers)
        scratch |= state->origins[reg].scratch ? 1u << reg : 0;
    return scratch;
}

/* At -O0, gcc ends a function that lacks a return statement with `nop` and `mov r0, r3`. */
static bool returns_nothing(const Machine *m, const Fetched *fetched)
{
    const Insn *insn = &fetched->insn;
    Insn before;
    return insn->op == OP_MOV && insn->rd == 0 && insn->rm == 3 &&
           decode_before(m, fetched->address | fetched->thumb, &before) &&
           (before.op == OP_NOP || (before.op == OP_MOV && before.rd == before.rm));
}

bool unset_check_inputs(Machine *m, const Fetched *fetched, bool passed)
{
    const CheckState *state = &m->progress.checks;
    const Insn *insn = &fetched->insn;
    if (!report_use(m, condition_reads(insn->cond), USE_BRANCH))
        return false;
    if (!passed)
        return true;
    if (state->unset & fetched->writes & SET_D8_D15)
        callee_saved_keep_vfp(m);

    RegisterSet reads = fetched->reads;
    if (!(reads & state->unset))
        return true;
    if (insn_transferred(insn)) {
        if (!report_use(m, register_set(insn->rn) | register_set(insn->rm), USE_ADDRESS))
            return false;
        if (insn_addresses_stack(insn) || insn->op == OP_STM)
            return true;
    } else if (fetched->writes & 1u << REG_PC) {
        /* The return check has more to say about a bad lr. */
        return insn_looks_like_return(insn) || report_use(m, reads, USE_BRANCH);
    }
    return returns_nothing(m, fetched) || report_use(m, scratch_among(state, reads), USE_OPERAND);
}

/* Calls `each` for every register that an instruction has moved, with its place in memory. */
static void for_each_moved(Machine *m, const Insn *insn,
                           void (*each)(Machine *m, unsigned reg, uint32_t address, uint32_t size))
{
    uint32_t address = m->step->address;
    if (op_unit(insn->op) == UNIT_MULTIPLE) {
        FOR_EACH_REGISTER (reg, insn->imm) {
            each(m, reg, address, 4);
            address += 4;
        }
        return;
    }
    each(m, insn->rd, address, m->step->size < 4 ? m->step->size : 4);
    if (insn->ra != REG_NONE)
        each(m, insn->ra, address + 4, 4);
}

/* A word with any byte set counts as set: programs load a word to get at one byte of it. */
static void note_loaded(Machine *m, unsigned reg, uint32_t address, uint32_t size)
{
    if (mem_shadow(&m->memory, address, size).all & SHADOW_UNSET)
        forget_value(&m->progress.checks, register_set(reg) & VALUES,
                     (Origin){.pc = step_address(m), .address = address});
}

static void note_stored(Machine *m, unsigned reg, uint32_t address, uint32_t size)
{
    if (m->progress.checks.unset & 1u << reg)
        mem_mark(&m->memory, address, size, SHADOW_UNSET, 0);
}

/* The host says nothing of which registers a system call sets. */
static RegisterSet set_by_host(const Machine *m, const uint32_t *before)
{
    RegisterSet set = 1u << 0 | SET_FLAGS;
    FOR_EACH_REGISTER (reg, GENERAL)
        set |= m->cpu.r[reg] != before[reg] ? 1u << reg : 0;
    return set;
}

/* A bit field or a word of flags is filled in a piece at a time, and then counts as set. */
static bool sets_some_bits(const Fetched *fetched, RegisterSet unset_inputs)
{
    const Insn *insn = &fetched->insn;
    return (insn->op == OP_ORR || insn->op == OP_BIC) &&
           (insn->operand == OPERAND_IMM || unset_inputs != fetched->reads);
}

void unset_note_results(Machine *m, const Fetched *fetched, const uint32_t *before)
{
    CheckState *state = &m->progress.checks;
    const Insn *insn = &fetched->insn;
    const Step *step = m->step;
    RegisterSet unset_inputs = fetched->reads & state->unset;
    bool transfers = insn_transferred(insn);

    if (transfers && step->access == ACCESS_WRITE && unset_inputs)
        for_each_moved(m, insn, note_stored);
    state->unset &= ~fetched->writes;
    if (transfers && step->access == ACCESS_READ && step->shadow.any & SHADOW_UNSET)
        for_each_moved(m, insn, note_loaded);
    else if (!transfers && unset_inputs && !sets_some_bits(fetched, unset_inputs))
        forget_value(state, fetched->writes & VALUES, state->origins[first_of(unset_inputs)]);
    else if (insn->op == OP_SVC || insn->op == OP_BKPT || insn->op == OP_HLT)
        state->unset &= ~set_by_host(m, before);
}

bool unset_check_arguments(Machine *m, const Routine *callee)
{
    return report_use(m, callee->arguments, USE_ARGUMENT);
}

bool check_argument_register(Machine *m, unsigned reg)
{
    const CheckState *state = &m->progress.checks;
    const Frame *call = check_library_call(m);
    if (!((call ? call->unset : state->unset) & 1u << reg))
        return true;
    Stop finding = describe(state, reg, USE_ARGUMENT);
    finding.pc = check_place(m);
    return check_report(m, finding);
}

bool check_argument_memory(Machine *m, uint32_t address, uint32_t size)
{
    if (mem_is_plain(&m->memory, address, size, SHADOW_READ, SHADOW_UNSET))
        return true;
    size = mem_extent(&m->memory, address, size, PERMIT_READ);
    if (!(mem_shadow(&m->memory, address, size).any & SHADOW_UNSET) ||
        !(step_is_hand(m) || check_library_call(m)))
        return true;
    while (!(mem_shadow(&m->memory, address, 1).any & SHADOW_UNSET))
        address++;
    return check_report(m, (Stop){.reason = STOP_UNINIT,
                                  .pc = check_place(m),
                                  .reg = STOP_REG_MEMORY,
                                  .use = USE_ARGUMENT,
                                  .address = address});
}

void unset_start(Machine *m, uint32_t entry)
{
    m->progress.checks = (CheckState){0};
    if (code_kind(&m->config.code, entry) == CODE_HAND)
        begin_without(&m->progress.checks, GENERAL);
}

void unset_enter_from_outside(Machine *m)
{
    begin_without(&m->progress.checks, GENERAL & ~ARGUMENTS);
}

void unset_jump(Machine *m, uint32_t target)
{
    if (code_kind(&m->config.code, target) != CODE_HAND)
        m->progress.checks.unset = 0;
}

void unset_return_from_outside(Machine *m, const Frame *frame)
{
    /* A hand-written callee that left through compiled code may have set anything. */
    if (frame->flags & FRAME_HAND && !(frame = check_tail_call_of(m, frame)))
        return;
    CheckState *state = &m->progress.checks;
    const Routine *callee = code_routine(&m->config.code, frame->entry);
    state->unset = frame->unset & SET_CALLEE_SAVED;
    if (callee)
        forget_value(
            state, callee->scratch,
            (Origin){.pc = frame_call(frame), .address = frame->entry & ~1u, .scratch = true});
}

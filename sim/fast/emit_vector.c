/* Chooses the handlers for VFP and NEON. */
#include "sim/exec/neon/neon.h"
#include "sim/fast/emit.h"
#include "sim/fast/forwarding.h"

/* Compilers write a load that moves its base as a VLDM of one register. */
static bool emit_as_single(Emitter *e, const Insn *insn, uint32_t distance)
{
    if (op_unit(insn->op) != UNIT_VFP || insn->imm > 8 || insn->vd % insn->imm)
        return false;
    Insn single = *insn;
    single.op = insn->op == OP_VLDM ? OP_VLDR : OP_VSTR;
    single.width = insn->imm == 8 ? WIDTH_64 : WIDTH_32;
    single.writeback = insn->writeback && distance == insn->imm;
    single.imm = insn->subtract ? distance : 0;
    emit_vfp(e, &single);
    if (insn->writeback && !single.writeback)
        emit_move_of_base(e, (Insn){.rn = insn->rn, .rm = REG_NONE, .imm = distance});
    return true;
}

static void emit_vector_transfer(Emitter *e, const Insn *insn)
{
    if (e->block->hand && insn->rn == REG_SP) { /* the stack's checks must see it */
        emit(e, execute_in_place, insn);
        forget_results(e);
        return;
    }
    bool is_neon = op_unit(insn->op) == UNIT_NEON;
    uint32_t distance = is_neon ? insn->imm : (insn->subtract ? -4u : 4u) * insn->amount;
    if (emit_as_single(e, insn, distance))
        return;
    Insn access = *insn;
    access.writeback = false;
    access.rm = REG_NONE;
    forget_results(e);
    Slot *slot = emit(e, vector_transfer_handler(insn), &access);
    slot->rd = insn->vd;
    slot->imm = insn->subtract ? distance : 0;
    slot->aux = (is_neon ? neon_alignment(insn).bytes : 4) - 1;
    if (insn->writeback)
        emit_move_of_base(e, (Insn){.rn = insn->rn,
                                    .rm = insn->rm,
                                    .operand = insn->rm == REG_NONE ? OPERAND_IMM : OPERAND_REG,
                                    .imm = distance});
}

void emit_neon(Emitter *e, const Insn *insn)
{
    if (neon_is_transfer(insn->op)) {
        emit_vector_transfer(e, insn);
        return;
    }
    forget_results(e);
    Slot *slot = emit(e, neon_handler(insn), insn);
    slot->rd = insn->vd;
    slot->rn = insn->vn;
    slot->rm = insn->vm;
    slot->aux = insn->rounding;
}

static bool is_at_hand(const Emitter *e, const Insn *insn, unsigned age, unsigned reg)
{
    const Result *result = age ? &e->results[insn->width == WIDTH_64][age - 1] : NULL;
    return !result || (result->known && result->reg == reg);
}

/* The pattern that forwards the most operands, and the newest. */
static unsigned best_forwarding(const Emitter *e, const Insn *insn)
{
    static const unsigned worth[] = {0, 3, 2};
    unsigned best = 0, best_worth = 0;
    for (unsigned i = 1; i < FORWARDING_COUNT; i++) {
        Forwarding from = forwarding(i);
        unsigned total = worth[from.d] + worth[from.n] + worth[from.m];
        if (total > best_worth && (vfp_accumulates(insn->op) || !from.d) &&
            is_at_hand(e, insn, from.d, insn->vd) && is_at_hand(e, insn, from.n, insn->vn) &&
            is_at_hand(e, insn, from.m, insn->vm)) {
            best = i;
            best_worth = total;
        }
    }
    return best;
}

void forget_results(Emitter *e)
{
    memset(e->results, 0, sizeof e->results);
}

static void note_result(Emitter *e, const Insn *insn)
{
    Op op = insn->op;
    if (op == OP_VSTR || op == OP_VCMP || op == OP_VCMP_ZERO || op == OP_VMRS_FLAGS ||
        op == OP_VMOV_TO_CORE)
        return;
    if (!forwards_result(op) || insn->cond != COND_AL || insn->width < WIDTH_32) {
        forget_results(e);
        return;
    }
    for (unsigned i = 0; i < 4; i++) {
        Result *result = &e->results[i / 2][i % 2];
        bool same_precision = i / 2 == (insn->width == WIDTH_64);
        if (same_precision ? result->reg == insn->vd : result->reg / 8 == insn->vd / 8)
            result->known = false;
    }
    Result *results = e->results[insn->width == WIDTH_64];
    results[1] = results[0];
    results[0] = (Result){true, insn->vd};
}

static Handler *quick_handler(Emitter *e, Insn insn, unsigned from)
{
    Variant variant = insn.set_flags   ? VARIANT_FLAGS
                      : insn.writeback ? VARIANT_POST
                                       : VARIANT_PLAIN;
    Wish wish = emit_wish(e, form_of(&insn), variant);
    insn.amount = from;
    Handler *handler = kinds_choose(vfp_kinds, &insn, wish);
    return handler ? handler : fused_handler(&insn, wish);
}

/* One test serves the rest of the block, so it must not be among slots that may be skipped. */
static bool test_fpscr(Emitter *e, const Insn *insn)
{
    if (!e->fpscr_test && insn->cond == COND_AL && fpscr_is_usual(e->m->cpu.fpscr))
        e->fpscr_test = emit(e, expect_usual_fpscr, insn);
    return e->fpscr_test;
}

void emit_vfp(Emitter *e, const Insn *insn)
{
    if (insn->op == OP_VLDM || insn->op == OP_VSTM) {
        emit_vector_transfer(e, insn);
        return;
    }
    unsigned from = best_forwarding(e, insn);
    bool has_base = insn->op == OP_VLDR || insn->op == OP_VSTR;
    bool has_width = insn->width >= WIDTH_32 || insn->op == OP_VMRS_FLAGS;
    Handler *handler = has_width ? quick_handler(e, *insn, from) : NULL;
    if (handler && !has_base && !test_fpscr(e, insn))
        handler = NULL;
    bool expects_fpscr = handler && !has_base;
    if (has_width && !handler)
        handler = kinds_find(vfp_kinds, insn, form_of(insn), VARIANT_GENERAL);
    if (!handler)
        e->fpscr_test = NULL;
    Slot *slot = emit(e, handler ? handler : execute_in_place, insn);
    if (expects_fpscr) {
        emit_info(e, slot)->expects_fpscr = true;
        e->fpscr_test->imm = slot - e->fpscr_test;
    }
    if (has_base && insn->writeback)
        emit_info(e, slot)->must_pass = true; /* only VLDM and VSTM can move their base in place */
    if (has_base)
        slot->imm -= e->m->memory.window_start;
    slot->rd = insn->rd != REG_NONE ? insn->rd : insn->vd;
    slot->rn = insn->rn != REG_NONE || has_base ? insn->rn : insn->vn;
    slot->rm = insn->rm != REG_NONE ? insn->rm : insn->vm;
    slot->aux = insn->ra != REG_NONE ? insn->ra : from;
    note_result(e, insn);
}

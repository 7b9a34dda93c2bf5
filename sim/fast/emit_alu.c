/* Chooses the handlers for UNIT_ALU.
 *
 * A handler that looks up a register just written waits several cycles for it, which costs more
 * than a second handler does. So an instruction may be split in two that fix all their registers.
 */
#include "sim/fast/emit.h"

enum { RECENT_INSTRUCTIONS = 3, EVERY_REGISTER = 0xffff, MAX_SHAPES = 4 };

RegisterSet recently_written(const Emitter *e)
{
    /* In long straight code, every slot saved is worth more than a wait. */
    if (e->block->straight || e->block->scout)
        return 0;
    RegisterSet written = 0;
    for (int i = 1; i <= RECENT_INSTRUCTIONS && i <= e->item - e->block->items; i++)
        written |= e->item[-i].fetched.writes;
    return written & ~(1u << REG_PC);
}

static bool commutes(const Insn *insn)
{
    Op op = insn->op;
    if (op_unit(op) == UNIT_TRANSFER)
        return !insn->writeback && !insn->subtract;
    return op == OP_ADD || op == OP_ADC || op == OP_AND || op == OP_ORR || op == OP_EOR ||
           op == OP_MUL || op == OP_MLA;
}

Handler *choose_handler(const Kind *kinds, Insn *insn, Wish wish)
{
    Handler *handler = kinds_choose(kinds, insn, wish);
    if (handler || wish.form != FORM_REG || !commutes(insn))
        return handler;
    Insn swapped = *insn;
    swapped.rn = insn->rm;
    swapped.rm = insn->rn;
    if ((handler = kinds_choose(kinds, &swapped, wish)))
        *insn = swapped;
    return handler;
}

/* An instruction, and the few kinds that serve its operation, form and variant. */
typedef struct Candidate {
    Insn insn;
    Kind kinds[MAX_SHAPES + 1];
} Candidate;

static Candidate candidate_for(Insn insn)
{
    static const Kind *const tables[] = {arithmetic_kinds, bitwise_kinds, uncommon_alu_kinds};
    Candidate candidate = {.insn = insn};
    Form form = form_of(&insn);
    Variant variant = insn.set_flags ? VARIANT_FLAGS : VARIANT_PLAIN;
    for (size_t i = 0, count = 0; i < COUNT_OF(tables); i++)
        for (const Kind *kind = tables[i]; kind->handlers; kind++)
            if (kind->op == insn.op && kind->form == form && kind->variant == variant &&
                count < MAX_SHAPES)
                candidate.kinds[count++] = *kind;
    return candidate;
}

static Handler *choose_alu(Emitter *e, Candidate *candidate, RegisterSet avoid)
{
    Wish wish = emit_wish(e, candidate->kinds[0].form, candidate->kinds[0].variant);
    wish.avoid = avoid;
    return choose_handler(candidate->kinds, &candidate->insn, wish);
}

static bool emit_one(Emitter *e, Candidate *candidate, RegisterSet avoid)
{
    Handler *handler = choose_alu(e, candidate, avoid);
    if (handler)
        emit(e, handler, &candidate->insn);
    return handler;
}

static bool emit_two(Emitter *e, Insn first, Insn second, RegisterSet avoid)
{
    Candidate later = candidate_for(second);
    if (!choose_alu(e, &later, avoid))
        return false;
    Candidate earlier = candidate_for(first);
    return emit_one(e, &earlier, avoid) && emit_one(e, &later, avoid);
}

/* Works out the shifted operand in `temporary` first. The shifter's carry is lost that way. */
static bool emit_shift_first(Emitter *e, const Insn *insn, unsigned temporary, RegisterSet avoid)
{
    if (insn->operand < OPERAND_SHIFTED || temporary == insn->rn || insn->op == OP_MOV ||
        (insn->set_flags && !(op_uses(insn->op) & SETS_CV)))
        return false;
    Insn shift = *insn, rest = *insn;
    shift.op = OP_MOV;
    shift.rd = rest.rm = temporary;
    shift.rn = rest.ra = REG_NONE;
    shift.set_flags = false;
    rest.operand = OPERAND_REG;
    return emit_two(e, shift, rest, avoid);
}

static bool emit_copy_first(Emitter *e, const Insn *insn)
{
    if (insn->rd == insn->rm || insn->rd == insn->ra || op_uses(insn->op) & READS_RD)
        return false;
    Insn in_place = *insn;
    in_place.rn = insn->rd;
    return emit_two(e, insn_move(insn->rd, insn->rn), in_place, EVERY_REGISTER);
}

void emit_alu(Emitter *e, const Insn *insn)
{
    Candidate whole = candidate_for(*insn);
    bool splits = insn->rd < REG_PC && insn->rn != REG_NONE && insn->rm != REG_NONE;
    if (emit_one(e, &whole, EVERY_REGISTER) || emit_one(e, &whole, recently_written(e)))
        return;
    if (splits && (emit_shift_first(e, insn, insn->rd, EVERY_REGISTER) || emit_copy_first(e, insn)))
        return;
    if (!emit_one(e, &whole, 0) && !emit_shift_first(e, insn, REG_PC, 0))
        emit(e, general_alu, insn);
}

bool emit_conditional_operation(Emitter *e, const Insn *insn)
{
    if (insn_reads(insn) & 1u << REG_PC || insn->set_flags)
        return false;
    Insn chosen = *insn;
    Handler *handler =
        choose_handler(conditional_kinds, &chosen, emit_wish(e, form_of(insn), VARIANT_IF));
    if (handler)
        emit(e, handler, &chosen)->aux = insn->cond;
    return handler;
}

/* The inner loops of libgcc's integer and floating-point division, each run by one handler.
 *
 * Most ARM cores that courses target cannot divide, so these few lines are hot in many programs,
 * and every instruction in them waits on the flags of the one before. Written out as constants,
 * they compile to about what the host would do natively. */
#include "sim/exec/alu.h"
#include "sim/fast/handlers/handlers.h"

typedef enum Idiom {
    IDIOM_ONE_BIT,      /* ARMv5 and later: one step of an unrolled integer division */
    IDIOM_FOUR_BITS,    /* ARMv4's integer division, and single precision */
    IDIOM_FOUR_BITS_64, /* double precision */
} Idiom;

/* The registers for the remainder and the quotient; and a shift, or the register with the bit. */
typedef struct Instance {
    uint8_t idiom, rest, quotient, detail;
} Instance;

ALWAYS_INLINE Insn line(Op op, Condition cond, bool set_flags, unsigned rd, unsigned rn,
                        unsigned rm, Shift shift, unsigned amount)
{
    return (Insn){.op = op,
                  .cond = cond,
                  .set_flags = set_flags,
                  .rd = rd,
                  .rn = rn,
                  .rm = rm,
                  .operand = amount ? OPERAND_SHIFTED : OPERAND_REG,
                  .shift = shift,
                  .amount = amount};
}

ALWAYS_INLINE unsigned length_of(Instance in)
{
    return in.idiom == IDIOM_ONE_BIT ? 3 : in.idiom == IDIOM_FOUR_BITS ? 4 * 3 : 4 * 7 - 2;
}

ALWAYS_INLINE Insn line_of(Instance in, unsigned index)
{
    enum { NONE = REG_NONE, IP = REG_IP, LR = REG_LR };
    unsigned rest = in.rest, quotient = in.quotient;
    // clang-format off
    if (in.idiom == IDIOM_ONE_BIT) {
        switch (index) {
        case 0:  return line(OP_CMP, COND_AL, true,  NONE, rest, 1, SHIFT_LSL, in.detail);
        case 1:  return line(OP_ADC, COND_AL, false, quotient, quotient, quotient, SHIFT_LSL, 0);
        default: return line(OP_SUB, COND_CS, false, rest, rest, 1, SHIFT_LSL, in.detail);
        }
    }
    if (in.idiom == IDIOM_FOUR_BITS) {
        unsigned bit = index / 3;
        switch (index % 3) {
        case 0:  return line(OP_CMP, COND_AL, true,  NONE, rest, 1, SHIFT_LSR, bit);
        case 1:  return line(OP_SUB, COND_CS, false, rest, rest, 1, SHIFT_LSR, bit);
        default: return line(OP_ORR, COND_CS, false, quotient, quotient, in.detail, SHIFT_LSR, bit);
        }
    }
    switch (index % 7) {
    case 0:  return line(OP_SUB, COND_AL, true,  LR, 6,    2,  SHIFT_LSL, 0);
    case 1:  return line(OP_SBC, COND_AL, true,  LR, 5,    3,  SHIFT_LSL, 0);
    case 2:  return line(OP_SUB, COND_CS, false, 6,  6,    2,  SHIFT_LSL, 0);
    case 3:  return line(OP_MOV, COND_CS, false, 5,  NONE, LR, SHIFT_LSL, 0);
    case 4:  return line(OP_ORR, COND_CS, false, 0,  0,    IP, SHIFT_LSR, index / 7);
    case 5:  return line(OP_MOV, COND_AL, true,  3,  NONE, 3,  SHIFT_LSR, 1);
    default: return line(OP_MOV, COND_AL, false, 2,  NONE, 2,  SHIFT_RRX, 1);
    }
    // clang-format on
}

ALWAYS_INLINE int64_t perform(STATE_PARAMETERS, Instance instance)
{
#pragma GCC unroll 28
    for (unsigned i = 0; i < length_of(instance); i++) {
        Insn insn = line_of(instance, i);
        if (insn.cond == COND_AL)
            alu_execute(&m->cpu, insn);
        else
            alu_execute_if(&m->cpu, insn);
    }
    return dispatch(STATE_AT(slot + 1));
}

// clang-format off
#define EACH_SHIFT(X, r, q) \
    X(ONE_BIT, r, q, 0)  X(ONE_BIT, r, q, 1)  X(ONE_BIT, r, q, 2)  X(ONE_BIT, r, q, 3)  \
    X(ONE_BIT, r, q, 4)  X(ONE_BIT, r, q, 5)  X(ONE_BIT, r, q, 6)  X(ONE_BIT, r, q, 7)  \
    X(ONE_BIT, r, q, 8)  X(ONE_BIT, r, q, 9)  X(ONE_BIT, r, q, 10) X(ONE_BIT, r, q, 11) \
    X(ONE_BIT, r, q, 12) X(ONE_BIT, r, q, 13) X(ONE_BIT, r, q, 14) X(ONE_BIT, r, q, 15) \
    X(ONE_BIT, r, q, 16) X(ONE_BIT, r, q, 17) X(ONE_BIT, r, q, 18) X(ONE_BIT, r, q, 19) \
    X(ONE_BIT, r, q, 20) X(ONE_BIT, r, q, 21) X(ONE_BIT, r, q, 22) X(ONE_BIT, r, q, 23) \
    X(ONE_BIT, r, q, 24) X(ONE_BIT, r, q, 25) X(ONE_BIT, r, q, 26) X(ONE_BIT, r, q, 27) \
    X(ONE_BIT, r, q, 28) X(ONE_BIT, r, q, 29) X(ONE_BIT, r, q, 30) X(ONE_BIT, r, q, 31)

#define INSTANCES(X) \
    X(FOUR_BITS, 0, 2, 3) X(FOUR_BITS, 3, 0, 2) X(FOUR_BITS, 3, 0, 12) X(FOUR_BITS_64, 0, 0, 0) \
    EACH_SHIFT(X, 0, 2) EACH_SHIFT(X, 3, 0)
// clang-format on

#define DEFINE_HANDLER(idiom, rest, quotient, detail)                                              \
    static int64_t idiom##_##rest##_##quotient##_##detail(STATE_PARAMETERS)                        \
    {                                                                                              \
        return perform(STATE, (Instance){IDIOM_##idiom, rest, quotient, detail});                  \
    }
INSTANCES(DEFINE_HANDLER)

#define LIST_HANDLER(idiom, rest, quotient, detail)                                                \
    {{IDIOM_##idiom, rest, quotient, detail}, idiom##_##rest##_##quotient##_##detail},

static const struct {
    Instance instance;
    Handler *handler;
} handlers[] = {INSTANCES(LIST_HANDLER)};

static bool is_line(const Insn *insn, Insn line)
{
    return insn->op == line.op && insn->cond == line.cond && insn->set_flags == line.set_flags &&
           insn->rd == line.rd && insn->rn == line.rn && insn->rm == line.rm &&
           insn->operand == line.operand &&
           (line.operand == OPERAND_REG ||
            (insn->shift == line.shift && insn->amount == line.amount));
}

static unsigned items_matching(const Item *first, const Item *end, Instance instance)
{
    const Item *item = first;
    for (unsigned i = 0; i < length_of(instance); i++, item++) {
        while (item < end && item->role == ITEM_SKIP &&
               op_unit(item->fetched.insn.op) == UNIT_CONTROL)
            item++;
        if (item == end || item->role != ITEM_RUN ||
            !is_line(&item->fetched.insn, line_of(instance, i)))
            return 0;
    }
    return (unsigned)(item - first);
}

Handler *idiom_handler(const Item *first, const Item *end, unsigned *length)
{
    const Insn *insn = &first->fetched.insn;
    if (!(insn->op == OP_CMP && insn->rm == 1) && !(insn->op == OP_SUB && insn->rd == REG_LR))
        return NULL;
    for (size_t i = 0; i < COUNT_OF(handlers); i++)
        if ((*length = items_matching(first, end, handlers[i].instance)))
            return handlers[i].handler;
    return NULL;
}

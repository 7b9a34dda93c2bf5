/* The handlers for the NEON operations that compilers and people use most. */
#include "sim/exec/neon/host_vector.h"
#include "sim/exec/neon/integer.h"
#include "sim/exec/neon/shape.h"
#include "sim/fast/handlers/handlers.h"

enum {
    FOR_D = 0,
    FOR_Q = SHAPE_QUAD,
    FOR_Q_IMMEDIATE = SHAPE_QUAD | SHAPE_IMMEDIATE,
    FOR_Q_SCALAR = SHAPE_QUAD | SHAPE_SCALAR,
    FOR_LONG = SHAPE_LONG,
    FOR_LONG_SCALAR = SHAPE_LONG | SHAPE_SCALAR,
    FOR_WIDE = SHAPE_WIDE,
    FOR_TRUNCATE = SHAPE_TRUNCATE,
    FOR_SATURATE_UNSIGNED = SHAPE_SATURATE_UNSIGNED,
};

/* X(operation, shape, S or U, bits), as the decoder gives them: where the sign or the width makes
 * no difference, it is S or 8. */
// clang-format off
#define UP_TO_32(X, op, shape, sign) X(op, shape, sign, 8) X(op, shape, sign, 16) X(op, shape, sign, 32)
#define UP_TO_64(X, op, shape, sign) UP_TO_32(X, op, shape, sign) X(op, shape, sign, 64)
#define FROM_16(X, op, shape, sign)  X(op, shape, sign, 16) X(op, shape, sign, 32) X(op, shape, sign, 64)
#define EACH_SIGN(widths, X, op, shape) widths(X, op, shape, S) widths(X, op, shape, U)
#define D_AND_Q(X, op, bits) X(op, D, S, bits) X(op, Q, S, bits)

#define COMMON_OPERATIONS(X) \
    D_AND_Q(X, AND, 8) D_AND_Q(X, ORR, 8) D_AND_Q(X, EOR, 8) D_AND_Q(X, ADD, 32) D_AND_Q(X, ADD, 64) \
    X(BIC, Q, S, 8) X(MVN, Q, S, 8) X(BSL, Q, S, 8) X(BIT, Q, S, 8) X(BIF, Q, S, 8) \
    X(MOV, Q_IMMEDIATE, S, 8) X(MOV, Q_SCALAR, S, 32) X(ADD, Q, S, 8) X(ADD, Q, S, 16) \
    UP_TO_64(X, SUB, Q, S) UP_TO_64(X, SHL, Q, S) UP_TO_32(X, ABS, Q, S) UP_TO_32(X, CEQ, Q, S) \
    UP_TO_32(X, MUL, Q, S) UP_TO_32(X, MLA, Q, S) UP_TO_32(X, MLS, Q, S) \
    EACH_SIGN(UP_TO_64, X, SHR, Q)    EACH_SIGN(UP_TO_32, X, SRA, Q) \
    EACH_SIGN(UP_TO_32, X, MAX, Q)    EACH_SIGN(UP_TO_32, X, MIN, Q) \
    EACH_SIGN(UP_TO_32, X, CGT, Q)    EACH_SIGN(UP_TO_32, X, CGE, Q) \
    EACH_SIGN(UP_TO_32, X, QADD, Q)   EACH_SIGN(UP_TO_32, X, QSUB, Q) \
    EACH_SIGN(FROM_16, X, PADAL, Q)   EACH_SIGN(FROM_16, X, SHL, WIDE) \
    EACH_SIGN(FROM_16, X, ADD, WIDE)  EACH_SIGN(FROM_16, X, ADD, LONG) \
    EACH_SIGN(FROM_16, X, SUB, LONG)  EACH_SIGN(FROM_16, X, MUL, LONG) \
    EACH_SIGN(FROM_16, X, MLA, LONG)  X(MLA, LONG_SCALAR, S, 32) \
    X(ABD, Q, U, 8) X(ABD, LONG, U, 16) X(ABA, LONG, U, 16) \
    FROM_16(X, MOV, TRUNCATE, S) FROM_16(X, SHR, TRUNCATE, S) X(MOV, SATURATE_UNSIGNED, S, 16) \
    D_AND_Q(X, FADD, 32) D_AND_Q(X, FSUB, 32) D_AND_Q(X, FMUL, 32) \
    X(FMLA, Q, S, 32) X(FMLS, Q, S, 32) X(FFMA, Q, S, 32) X(FFMS, Q, S, 32) \
    X(FMUL, Q_SCALAR, S, 32) X(FMLA, Q_SCALAR, S, 32) X(FMAX, Q, S, 32) X(FMIN, Q, S, 32) \
    X(FCGT, Q, S, 32) X(TO_FIXED, Q, S, 32) X(FROM_FIXED, Q, S, 32)
// clang-format on

ALWAYS_INLINE int64_t perform(STATE_PARAMETERS, Insn insn)
{
    Cpu *cpu = &m->cpu;
    insn.vd = slot->rd;
    insn.vn = slot->rn;
    insn.vm = slot->rm;
    insn.imm = slot->imm;
    insn.rounding = slot->aux;
    Vectors in = neon_operands(cpu, &insn);
    Vector result;
    if (!neon_is_float(insn.op))
        result = neon_integer_kernel(&insn)(cpu, &insn, in.d, in.n, in.m);
    else if (!neon_try_host(cpu, &insn, in.d, in.n, in.m, &result))
        return execute_in_place(STATE);
    neon_set_result(cpu, &insn, result);
    return dispatch(STATE_AT(slot + 1));
}

#define FIELDS(name, form, sign, bits)                                                             \
    .op = OP_NEON_##name, .shape = FOR_##form, .is_unsigned = COLUMN_##sign, .width = WIDTH_##bits

#define DEFINE_HANDLER(op, shape, sign, bits)                                                      \
    __attribute__((flatten)) static int64_t op##_##shape##_##sign##bits(STATE_PARAMETERS)          \
    {                                                                                              \
        return perform(STATE, (Insn){FIELDS(op, shape, sign, bits)});                              \
    }
COMMON_OPERATIONS(DEFINE_HANDLER)

#define LIST_HANDLER(op, shape, sign, bits)                                                        \
    {FIELDS(op, shape, sign, bits), .handler = op##_##shape##_##sign##bits},

static const struct {
    uint16_t op;
    uint8_t shape, width;
    bool is_unsigned;
    Handler *handler;
} handlers[] = {COMMON_OPERATIONS(LIST_HANDLER)};

/* Nothing but a load or a store can stop the machine. */
static int64_t any_operation(STATE_PARAMETERS)
{
    neon_execute(m, &slot_info(m, slot)->fetched.insn);
    return dispatch(STATE_AT(slot + 1));
}

Handler *neon_handler(const Insn *insn)
{
    for (size_t i = 0; i < COUNT_OF(handlers); i++)
        if (handlers[i].op == insn->op && handlers[i].shape == insn->shape &&
            handlers[i].width == insn->width && handlers[i].is_unsigned == insn->is_unsigned)
            return handlers[i].handler;
    return any_operation;
}

/* Turns a list from kinds.h into handlers. Given
 *
 *     ALWAYS_INLINE int64_t perform(STATE_PARAMETERS, Insn insn, Variant variant)
 *
 * INSTANTIATE(table, LIST, perform) defines the handlers and their table of kinds. */
#ifndef SIM_FAST_HANDLERS_INSTANTIATE_H
#define SIM_FAST_HANDLERS_INSTANTIATE_H

#include "sim/fast/kinds.h"

enum { FROM_SLOT = 0xff };

ALWAYS_INLINE Insn insn_of_kind(const Slot *slot, Op op, Form form, Variant variant)
{
    bool index = form == FORM_INDEX, shifted = index || (form >= FORM_LSL && form <= FORM_RRX);
    bool by_register = form >= FORM_LSL_BY_REG && form <= FORM_ROR_BY_REG;
    return (Insn){
        .op = op,
        .cond = slot->aux,
        .rd = slot->rd,
        .rn = slot->rn,
        .rm = slot->rm,
        .ra = slot->aux,
        .operand = by_register        ? OPERAND_SHIFTED_BY_REG
                   : shifted          ? OPERAND_SHIFTED
                   : form == FORM_REG ? OPERAND_REG
                                      : OPERAND_IMM,
        .shift = index ? SHIFT_LSL : form - (by_register ? FORM_LSL_BY_REG : FORM_LSL),
        .amount = index     ? 2
                  : shifted ? (uint8_t)slot->imm
                            : slot->aux,
        .set_flags =
            variant == VARIANT_FLAGS || variant == VARIANT_BRANCH || variant == VARIANT_LAZY,
        .imm_rotated = form == FORM_IMM_CARRY,
        .pre_index = variant != VARIANT_POST,
        .subtract = variant == VARIANT_MINUS,
        .writeback = variant == VARIANT_PRE || variant == VARIANT_POST,
        .imm = slot->imm,
        .vd = slot->rd,
        .vn = slot->rn,
        .vm = slot->rm,
        .width = form == FORM_DOUBLE ? WIDTH_64 : WIDTH_32,
    };
}

ALWAYS_INLINE Insn with_field(Insn insn, Field field, unsigned value)
{
    if (value == FROM_SLOT)
        return insn;
    if (field == FIELD_D || field == FIELD_DN)
        insn.rd = value;
    if (field == FIELD_N || field == FIELD_DN)
        insn.rn = value;
    if (field == FIELD_SPILL) {
        insn.rd = value / FRAME_BASES;
        insn.rn = frame_base(value % FRAME_BASES);
    }
    if (field == FIELD_M)
        insn.rm = value;
    if (field == FIELD_A)
        insn.ra = value;
    if (field == FIELD_FROM)
        insn.amount = value;
    if (field == FIELD_COND || field == FIELD_ZERO)
        insn.cond = value;
    return insn;
}

// clang-format off
#define EACH_0(X, name) X(name, FROM_SLOT, FROM_SLOT)
#define EACH_SECOND(X, name, a) \
    X(name, a, 0) X(name, a, 1) X(name, a, 2) X(name, a, 3) X(name, a, 4) X(name, a, 5) \
    X(name, a, 6) X(name, a, 7) X(name, a, 8) X(name, a, 9) X(name, a, 10) X(name, a, 11) \
    X(name, a, 12) X(name, a, 13) X(name, a, 14)
#define EACH_1(X, name) EACH_SECOND(X, name, FROM_SLOT) X(name, FROM_SLOT, 15)
#define EACH_2(X, name) \
    EACH_SECOND(X, name, 0) EACH_SECOND(X, name, 1) EACH_SECOND(X, name, 2) \
    EACH_SECOND(X, name, 3) EACH_SECOND(X, name, 4) EACH_SECOND(X, name, 5) \
    EACH_SECOND(X, name, 6) EACH_SECOND(X, name, 7) EACH_SECOND(X, name, 8) \
    EACH_SECOND(X, name, 9) EACH_SECOND(X, name, 10) EACH_SECOND(X, name, 11) \
    EACH_SECOND(X, name, 12) EACH_SECOND(X, name, 13) EACH_SECOND(X, name, 14)

/* Overflow is seldom tested, and "always" never is. */
#define EACH_COND(X, name) \
    EACH_SECOND(X, name, 0) EACH_SECOND(X, name, 1) EACH_SECOND(X, name, 2) \
    EACH_SECOND(X, name, 3) EACH_SECOND(X, name, 4) EACH_SECOND(X, name, 5) \
    EACH_SECOND(X##_IF_RARE, name, 6) EACH_SECOND(X##_IF_RARE, name, 7) EACH_SECOND(X, name, 8) \
    EACH_SECOND(X, name, 9) EACH_SECOND(X, name, 10) EACH_SECOND(X, name, 11) \
    EACH_SECOND(X, name, 12) EACH_SECOND(X, name, 13) EACH_SECOND(X##_IF_RARE, name, 14)

#define EACH_ZERO_TEST(X, name) EACH_SECOND(X, name, 0) EACH_SECOND(X, name, 1)

/* Each shape is how to repeat, and its two fields. */
#define SHAPE_ANY     EACH_0, FIELD_NONE, FIELD_NONE
#define SHAPE_D       EACH_1, FIELD_NONE, FIELD_D
#define SHAPE_N       EACH_1, FIELD_NONE, FIELD_N
#define SHAPE_M       EACH_1, FIELD_NONE, FIELD_M
#define SHAPE_COPY    EACH_1, FIELD_NONE, FIELD_COPY
#define SHAPE_FROM    EACH_1, FIELD_NONE, FIELD_FROM
#define SHAPE_DN      EACH_1, FIELD_NONE, FIELD_DN
#define SHAPE_COND    EACH_1, FIELD_NONE, FIELD_COND
#define SHAPE_D_N     EACH_2, FIELD_D,    FIELD_N
#define SHAPE_D_M     EACH_2, FIELD_D,    FIELD_M
#define SHAPE_D_A     EACH_2, FIELD_D,    FIELD_A
#define SHAPE_D_COPY  EACH_2, FIELD_D,    FIELD_COPY
#define SHAPE_SPILL_COPY EACH_2, FIELD_SPILL, FIELD_COPY
#define SHAPE_DN_COPY EACH_2, FIELD_DN,   FIELD_COPY
#define SHAPE_COND_COPY EACH_2, FIELD_COND, FIELD_COPY
#define SHAPE_N_M     EACH_2, FIELD_N,    FIELD_M
#define SHAPE_DN_M    EACH_2, FIELD_DN,   FIELD_M
#define SHAPE_COND_D  EACH_COND, FIELD_COND, FIELD_D
#define SHAPE_COND_N  EACH_COND, FIELD_COND, FIELD_N
#define SHAPE_ZERO_D  EACH_ZERO_TEST, FIELD_ZERO, FIELD_D
#define SHAPE_ZERO_N  EACH_ZERO_TEST, FIELD_ZERO, FIELD_N
#define SHAPE_COND_DN EACH_COND, FIELD_COND, FIELD_DN
// clang-format on

#define HANDLER_ATTRIBUTES
#define DEFINE_HANDLER(name, a, b)                                                                 \
    HANDLER_ATTRIBUTES static int64_t name##_##a##_##b(STATE_PARAMETERS)                           \
    {                                                                                              \
        return name(STATE, a, b);                                                                  \
    }
#define NAME_HANDLER(name, a, b) name##_##a##_##b,
#define DEFINE_HANDLER_IF_RARE(name, a, b)
#define NAME_HANDLER_IF_RARE(name, a, b) name##_general,

/* The handlers that fix nothing lie together, so that a short run touches few pages. */
#define DEFINE_GENERAL_HANDLER(name)                                                               \
    HANDLER_ATTRIBUTES                                                                             \
    __attribute__((section(".text.general"))) static int64_t name##_general(STATE_PARAMETERS)      \
    {                                                                                              \
        return name(STATE, FROM_SLOT, FROM_SLOT);                                                  \
    }

/* Sanitizers and linters would take many minutes over every handler, and learn nothing more. */
#ifdef ARMLET_UNSPECIALISED
#define NAME_GENERAL(name, a, b) name##_general,
#define NAME_GENERAL_IF_RARE NAME_GENERAL
#define DEFINE_HANDLERS(name, each)                                                                \
    static Handler *const name##_handlers[] = {each(NAME_GENERAL, name)};
#else
#define DEFINE_HANDLERS(name, each)                                                                \
    each(DEFINE_HANDLER, name) static Handler *const name##_handlers[] = {each(NAME_HANDLER, name)};
#endif

/* The kind is trimmed once, so that each of its many handlers starts from a few lines. */
#define DEFINE_SHAPED(name, op, form, variant, each, first, second)                                \
    ALWAYS_INLINE int64_t name(STATE_PARAMETERS, unsigned a, unsigned b)                           \
    {                                                                                              \
        Insn insn = insn_of_kind(slot, op, form, variant);                                         \
        return perform_kind(STATE, with_field(with_field(insn, first, a), second, b), variant);    \
    }                                                                                              \
    DEFINE_GENERAL_HANDLER(name) DEFINE_HANDLERS(name, each)
#define LIST_SHAPED(name, op, form, variant, each, first, second)                                  \
    {op, form, variant, {first, second}, name##_handlers, name##_general},

#define APPLY(macro, ...) macro(__VA_ARGS__)
#define DEFINE_KIND(op, form, variant, shape)                                                      \
    APPLY(DEFINE_SHAPED, op##_##form##_##variant##_##shape, OP_##op, FORM_##form,                  \
          VARIANT_##variant, SHAPE_##shape)
#define LIST_KIND(op, form, variant, shape)                                                        \
    APPLY(LIST_SHAPED, op##_##form##_##variant##_##shape, OP_##op, FORM_##form, VARIANT_##variant, \
          SHAPE_##shape)

#define INSTANTIATE(table, LIST, function)                                                         \
    ALWAYS_INLINE int64_t perform_kind(STATE_PARAMETERS, Insn insn, Variant variant)               \
    {                                                                                              \
        return function(STATE, insn, variant);                                                     \
    }                                                                                              \
    LIST(DEFINE_KIND) const Kind table[] = {LIST(LIST_KIND){0}}

#endif

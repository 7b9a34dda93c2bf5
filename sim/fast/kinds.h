/* The one list of specialised handlers. Nothing here changes what an instruction does, so a reader
 * of the core can skip this folder.
 *
 * A kind is X(operation, form, variant, shape). The first three say which instructions it serves.
 * The shape says which fields become constants, with one handler made for each value that they can
 * take: D_N gives 225, named from ADD_IMM_PLAIN_D_N_0_0 to ADD_IMM_PLAIN_D_N_14_14. Every handler
 * is the one inline definition of its operation, which the compiler trims to fit.
 *
 * Constant register numbers pay twice. The host can forward a store to a fixed address at no cost,
 * and a handler that few instructions share has an indirect jump with one target, which is two to
 * three times as fast as one with several. The first kind that fits an instruction is the one used,
 * and an instruction that fits none runs through a general handler. */
#ifndef SIM_FAST_KINDS_H
#define SIM_FAST_KINDS_H

#include "sim/exec/vfp/native.h"
#include "sim/fast/slot.h"

/* The second operand or the offset. */
typedef enum Form {
    FORM_IMM,
    FORM_IMM_CARRY, /* imm_rotated */
    FORM_REG,
    FORM_LSL, /* from here, in the order of Shift */
    FORM_LSR,
    FORM_ASR,
    FORM_ROR,
    FORM_RRX,
    FORM_LSL_BY_REG,
    FORM_LSR_BY_REG,
    FORM_ASR_BY_REG,
    FORM_ROR_BY_REG,
    FORM_INDEX,  /* for LDR and STR: LSL #2, which indexes an array of words */
    FORM_SINGLE, /* for VFP, the precision instead */
    FORM_DOUBLE,
} Form;

typedef enum Variant {
    VARIANT_PLAIN,
    VARIANT_FLAGS,  /* for VCMP: fused with the VMRS after it */
    VARIANT_IF,     /* conditional, with no branch on the host */
    VARIANT_BRANCH, /* sets the flags, and is fused with the conditional branch after it */
    VARIANT_LAZY,   /* the same, but it sets them only if the branch is taken */
    VARIANT_INLINE, /* a return that goes on in the same block */
    VARIANT_PRE,    /* writeback */
    VARIANT_POST,
    VARIANT_MINUS,   /* a register offset is subtracted */
    VARIANT_GENERAL, /* whatever FPSCR holds */
    VARIANT_UNALIGNED,
    VARIANT_WRAPPING, /* unsigned lanes */
    VARIANT_SATURATING,
    VARIANT_FOR_STORE, /* a load that makes the test for a later store to its word */
    VARIANT_KNOWN,     /* an earlier access in the block has passed the test for this word */
} Variant;

/* What a shape can fix. DN stands for rd and rn where they are one register. COPY is no field at
 * all: it makes several handlers that are the same, for instructions that are everywhere. FROM says
 * where the operands come from; see forwarding.h. */
typedef enum Field {
    FIELD_NONE,
    FIELD_D,
    FIELD_N,
    FIELD_M,
    FIELD_A,
    FIELD_DN,
    FIELD_COND,
    FIELD_ZERO, /* a condition that is EQ or NE */
    FIELD_COPY,
    FIELD_SPILL,
    FIELD_FROM
} Field;

/* FIELD_SPILL is rd among r0-r4, together with rn among these. */
enum { FRAME_BASES = 3 };
ALWAYS_INLINE unsigned frame_base(unsigned index)
{
    return index == 0 ? REG_SP : index == 1 ? REG_FP : 7;
}

// clang-format off
#define ARITHMETIC_KINDS(X) \
    X(ADD, IMM, PLAIN, DN_COPY) \
    X(ADD, IMM, PLAIN, D_N)   X(ADD, IMM, FLAGS, D_N)   X(SUB, IMM, FLAGS, D_N) \
    X(ADD, REG, PLAIN, DN_M)  X(ADD, REG, PLAIN, D_N)   X(ADD, REG, FLAGS, D_N) \
    X(SUB, REG, PLAIN, DN_M)  X(SUB, REG, PLAIN, D_N)   X(SUB, REG, FLAGS, D_N) \
    X(ADD, LSL, PLAIN, DN_M)  X(ADD, LSL, PLAIN, D_M)   X(ADD, ROR, PLAIN, DN_M) \
    X(RSB, IMM, PLAIN, D_N)   X(CMP, REG, FLAGS, N_M) \
    X(MUL, REG, PLAIN, D_N)   X(MLA, REG, PLAIN, D_N) \
    X(UMULL, REG, PLAIN, D_A) X(SMULL, REG, PLAIN, D_A) X(UMLAL, REG, PLAIN, D_A) \
    X(CMN, IMM, FLAGS, N)     X(TST, IMM, FLAGS, N) \
    X(MLS, REG, PLAIN, D)     X(SMLAL, REG, PLAIN, D)   X(MUL, REG, FLAGS, D) \
    X(SDIV, REG, PLAIN, D)    X(UDIV, REG, PLAIN, D)

#define BITWISE_KINDS(X) \
    X(MOV, IMM, PLAIN, D_COPY) X(MOVT, IMM, PLAIN, D) \
    X(MOV, REG, PLAIN, D_M)   X(MOV, LSL, PLAIN, D_M)   X(MOV, LSR, PLAIN, D_M) \
    X(MOV, ASR, PLAIN, D_M)   X(MOV, ROR, PLAIN, D_M)   X(MOV, LSL, FLAGS, D_M) \
    X(MOV, LSR, FLAGS, D_M)   X(AND, IMM, PLAIN, D_N)   X(UBFX, IMM, PLAIN, D) \
    X(AND, REG, PLAIN, DN_M)  X(AND, REG, PLAIN, D_N)   X(AND, REG, FLAGS, DN_M) \
    X(EOR, REG, PLAIN, DN_M)  X(EOR, REG, PLAIN, D_N)   X(EOR, REG, FLAGS, DN_M) \
    X(ORR, REG, PLAIN, DN_M)  X(ORR, LSL, PLAIN, DN_M)  X(ORR, LSR, PLAIN, DN_M) \
    X(EOR, LSR, PLAIN, DN_M)  X(EOR, LSL, PLAIN, DN_M)  X(EOR, ROR, PLAIN, DN_M) \
    X(ORR, IMM, PLAIN, DN)    X(EOR, IMM, PLAIN, DN) \
    X(UXTB, REG, PLAIN, D)    X(UXTH, REG, PLAIN, D)    X(SXTB, REG, PLAIN, D) \
    X(SXTH, REG, PLAIN, D)    X(SBFX, IMM, PLAIN, D)    X(BFI, IMM, PLAIN, D) \
    X(CLZ, REG, PLAIN, D)     X(REV, REG, PLAIN, D) \
    X(MOV, RRX, PLAIN, D)     X(MOV, RRX, FLAGS, D) \
    X(AND, IMM_CARRY, FLAGS, D)  X(TST, IMM_CARRY, FLAGS, N) \
    X(MOV, LSL_BY_REG, PLAIN, D) X(MOV, LSR_BY_REG, PLAIN, D) X(MOV, ASR_BY_REG, PLAIN, D) \
    X(MOV, LSL_BY_REG, FLAGS, D) X(MOV, LSR_BY_REG, FLAGS, D) X(MOV, ROR_BY_REG, PLAIN, D) \
    X(ORR, LSL_BY_REG, PLAIN, D) X(ORR, LSR_BY_REG, PLAIN, D)

#define CONDITIONAL_KINDS(X) \
    X(MOV, IMM, IF, COND_D)   X(MOV, REG, IF, COND_D)   X(ADD, IMM, IF, COND_D) \
    X(ADD, REG, IF, COND_DN)  X(SUB, REG, IF, COND_DN)  X(RSB, IMM, IF, COND_DN) \
    X(ORR, IMM, IF, COND_DN)  X(EOR, IMM, IF, COND_DN)  X(EOR, REG, IF, COND_DN)

#define COMPARISONS(X, variant) \
    X(CMP, IMM, variant, COND_N) X(CMP, REG, variant, COND_N) X(SUB, IMM, variant, COND_DN) \
    X(CMN, IMM, variant, COND)   X(CMP, LSL, variant, COND) \
    X(TST, IMM, variant, ZERO_N) X(TST, IMM_CARRY, variant, ZERO_N) X(TST, REG, variant, ZERO_N) \
    X(TEQ, REG, variant, ZERO_N) X(AND, IMM, variant, ZERO_D)       X(ADD, IMM, variant, ZERO_D) \
    X(SUB, IMM, variant, ZERO_D) X(SUB, REG, variant, ZERO_D)       X(ORR, REG, variant, ZERO_D)
#define COMPARISON_KINDS(X) COMPARISONS(X, BRANCH) COMPARISONS(X, LAZY)

/* What the string routines and compilers use. */
#define MEDIA_KINDS(X) \
    X(ADD8, REG, WRAPPING, D) X(SUB8, REG, SATURATING, D) X(SEL, REG, PLAIN, D) \
    X(SMLAXY, REG, PLAIN, D)  X(USAT, REG, PLAIN, D)      X(SSAT, REG, PLAIN, D) \
    X(REV16, REG, PLAIN, D)   X(RBIT, REG, PLAIN, D)

#define CALL_KINDS(X) \
    X(BL, IMM, PLAIN, COPY) X(BLX, REG, PLAIN, M) X(BX, REG, PLAIN, COPY) X(BX, REG, INLINE, COPY)

/* For hand-written code. NOP stands for a guard (+1), which stamps the time, imm being the
 * instructions so far, and leaves if what follows would read a register with no value. */
#define HAND_KINDS(X) X(NOP, IMM, PLAIN, COPY) X(STR, IMM, PLAIN, D) X(LDR, IMM, PLAIN, D)

/* TBB stands for any switch that cannot be a return, and LDR for any that could. */
#define SWITCH_KINDS(X) X(TBB, REG, PLAIN, M) X(LDR, REG, PLAIN, M)

#define EACH_REGISTER_FORM(X, op, variant, shape) \
    X(op, REG, variant, shape) X(op, LSL, variant, shape) \
    X(op, LSR, variant, shape) X(op, ASR, variant, shape)
#define EACH_FORM(X, op, variant, shape) \
    X(op, IMM, variant, shape) EACH_REGISTER_FORM(X, op, variant, shape)
#define WITH_AND_WITHOUT_FLAGS(X, op) \
    EACH_FORM(X, op, PLAIN, D) X(op, IMM, FLAGS, D) X(op, REG, FLAGS, D) \
    X(op, LSL, FLAGS, D) X(op, LSR, FLAGS, D)

#define UNCOMMON_ALU_KINDS(X) \
    WITH_AND_WITHOUT_FLAGS(X, AND) WITH_AND_WITHOUT_FLAGS(X, EOR) WITH_AND_WITHOUT_FLAGS(X, SUB) \
    WITH_AND_WITHOUT_FLAGS(X, RSB) WITH_AND_WITHOUT_FLAGS(X, ADD) WITH_AND_WITHOUT_FLAGS(X, ADC) \
    WITH_AND_WITHOUT_FLAGS(X, SBC) WITH_AND_WITHOUT_FLAGS(X, ORR) WITH_AND_WITHOUT_FLAGS(X, MOV) \
    WITH_AND_WITHOUT_FLAGS(X, BIC) WITH_AND_WITHOUT_FLAGS(X, MVN) \
    EACH_FORM(X, CMP, FLAGS, N)    EACH_REGISTER_FORM(X, CMN, FLAGS, ANY) \
    EACH_FORM(X, TEQ, FLAGS, ANY)  EACH_REGISTER_FORM(X, TST, FLAGS, ANY) \
    X(MOV, ASR, FLAGS, D) X(MVN, ASR, FLAGS, D) X(TEQ, IMM_CARRY, FLAGS, ANY) \
    X(RSC, IMM, PLAIN, D) X(ORN, REG, PLAIN, D) X(MOV, ROR, PLAIN, D) \
    X(EOR, ROR, PLAIN, D) X(ADD, ROR, PLAIN, D)

#define EACH_OFFSET(X, op) \
    X(op, IMM, PLAIN, D) X(op, REG, PLAIN, D) X(op, LSL, PLAIN, D) X(op, REG, MINUS, D)

#define EACH_UNALIGNED(X, op) X(op, IMM, UNALIGNED, D) X(op, REG, UNALIGNED, D)

#define LOAD_KINDS(X) \
    X(LDR, IMM, PLAIN, SPILL_COPY) X(LDR, IMM, FOR_STORE, SPILL_COPY) \
    X(LDR, IMM, KNOWN, SPILL_COPY) X(LDR, IMM, KNOWN, D) X(LDR, IMM, FOR_STORE, D) \
    X(LDR, IMM, PLAIN, D_N)   X(LDR, INDEX, PLAIN, D_M)   X(LDR, REG, PLAIN, D_N) \
    X(LDR, IMM, PRE, D_N)     X(LDR, IMM, POST, D_N) \
    X(LDRB, IMM, PLAIN, D_N)  X(LDRB, REG, PLAIN, D_N)  X(LDRB, IMM, PRE, D_N) \
    X(LDRB, IMM, POST, D_N)   X(LDRH, IMM, PLAIN, D_N)  X(LDRH, REG, PLAIN, D_N) \
    X(LDRD, IMM, PLAIN, D_A)  X(LDRD, IMM, KNOWN, D_A)  X(LDR, INDEX, PLAIN, D) \
    EACH_OFFSET(X, LDR)   EACH_OFFSET(X, LDRB)  EACH_OFFSET(X, LDRH) \
    EACH_OFFSET(X, LDRSB) EACH_OFFSET(X, LDRSH) X(LDRD, REG, PLAIN, D) \
    EACH_UNALIGNED(X, LDR) EACH_UNALIGNED(X, LDRH)

#define STORE_KINDS(X) \
    X(STR, IMM, PLAIN, SPILL_COPY) X(STR, IMM, KNOWN, SPILL_COPY) X(STR, IMM, KNOWN, D) \
    X(STR, IMM, PLAIN, D_N)   X(STR, IMM, POST, D_N)    X(STRD, IMM, KNOWN, D) \
    X(STR, INDEX, PLAIN, D_M) X(STR, INDEX, PLAIN, D) \
    X(STRB, IMM, PLAIN, D_N)  X(STRB, IMM, POST, D_N)   X(STRB, IMM, PRE, N) \
    EACH_OFFSET(X, STR) EACH_OFFSET(X, STRB) EACH_OFFSET(X, STRH) EACH_OFFSET(X, STRD) \
    EACH_UNALIGNED(X, STR) EACH_UNALIGNED(X, STRH)

#define EACH_PRECISION(X, op, variant, shape) X(op, SINGLE, variant, shape) X(op, DOUBLE, variant, shape)

/* Every operation that VFP can do natively also has a GENERAL kind. */
#define VFP_KINDS(X) \
    EACH_PRECISION(X, VLDR, PLAIN, N)     EACH_PRECISION(X, VSTR, PLAIN, N) \
    EACH_PRECISION(X, VLDR, POST, N)      EACH_PRECISION(X, VSTR, POST, N) \
    EACH_PRECISION(X, VLDR, PLAIN, ANY)   EACH_PRECISION(X, VSTR, PLAIN, ANY) \
    EACH_PRECISION(X, VADD, PLAIN, FROM)  EACH_PRECISION(X, VSUB, PLAIN, FROM) \
    EACH_PRECISION(X, VMUL, PLAIN, FROM)  EACH_PRECISION(X, VMLA, PLAIN, FROM) \
    EACH_PRECISION(X, VMLS, PLAIN, FROM)  EACH_PRECISION(X, VNMLS, PLAIN, FROM) \
    EACH_PRECISION(X, VMOV, PLAIN, FROM)  EACH_PRECISION(X, VDIV, PLAIN, FROM) \
    EACH_PRECISION(X, VSQRT, PLAIN, FROM) EACH_PRECISION(X, VCVT_TO_S32, PLAIN, FROM) \
    EACH_PRECISION(X, VCMP, FLAGS, FROM)  EACH_PRECISION(X, VCMP_ZERO, FLAGS, FROM)

#define FUSED_KINDS(X) \
    EACH_PRECISION(X, VFMA, PLAIN, FROM)  EACH_PRECISION(X, VFMS, PLAIN, FROM) \
    EACH_PRECISION(X, VFNMA, PLAIN, FROM) EACH_PRECISION(X, VFNMS, PLAIN, FROM)

/* The register lists, less lr or pc, that have push and pop handlers of their own. */
#define COMMON_LISTS(X, ...) \
    X(0x000, __VA_ARGS__) X(0x008, __VA_ARGS__) X(0x010, __VA_ARGS__) X(0x030, __VA_ARGS__) \
    X(0x038, __VA_ARGS__) X(0x070, __VA_ARGS__) X(0x0f0, __VA_ARGS__) X(0x0f8, __VA_ARGS__) \
    X(0x1f0, __VA_ARGS__) X(0x3f0, __VA_ARGS__) X(0x3f8, __VA_ARGS__) X(0x7f0, __VA_ARGS__) \
    X(0xff0, __VA_ARGS__) X(0xff8, __VA_ARGS__) X(0x080, __VA_ARGS__) X(0x090, __VA_ARGS__) \
    X(0x0b0, __VA_ARGS__) X(0x800, __VA_ARGS__) X(0x810, __VA_ARGS__) X(0x830, __VA_ARGS__) \
    X(0x1000, __VA_ARGS__) X(0x001, __VA_ARGS__) X(0x003, __VA_ARGS__) X(0x006, __VA_ARGS__) \
    X(0x002, __VA_ARGS__) X(0x004, __VA_ARGS__)
// clang-format on

typedef struct Kind {
    uint16_t op;
    uint8_t form, variant;
    uint8_t fields[2];
    Handler *const *handlers;
    Handler *general; /* fixes no field */
} Kind;

/* Each table ends with a kind that has no handlers. */
extern const Kind arithmetic_kinds[], bitwise_kinds[], conditional_kinds[], uncommon_alu_kinds[],
    load_kinds[], store_kinds[], vfp_kinds[], branch_kinds[], comparison_kinds[], media_kinds[],
    call_kinds[], switch_kinds[], hand_kinds[];

/* A shape of two fields fixes r0-r14, and a shape of one r0-r15. */
enum { PAIR_VALUES = 15, SINGLE_VALUES = 16 };

Form form_of(const Insn *insn);

/* What the translator asks of a handler, besides the instruction. */
typedef struct Wish {
    Form form;
    Variant variant;
    RegisterSet avoid; /* registers that the handler should not have to look up */
    unsigned copy;     /* for FIELD_COPY */
    bool general;      /* for a scout, which must not teach the host wrong things about a trace's
                          handlers */
} Wish;

/* The handler of the first kind that fits, or NULL. */
Handler *kinds_choose(const Kind *kinds, const Insn *insn, Wish wish);

/* Likewise among FUSED_KINDS, which not every host can run. */
Handler *fused_handler(const Insn *insn, Wish wish);

static inline Handler *kinds_find(const Kind *kinds, const Insn *insn, Form form, Variant variant)
{
    return kinds_choose(kinds, insn, (Wish){.form = form, .variant = variant});
}

#endif

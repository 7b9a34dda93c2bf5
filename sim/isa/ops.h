/* Every operation, whichever instruction set encodes it. */
#ifndef SIM_ISA_OPS_H
#define SIM_ISA_OPS_H

#include "sim/isa/media_ops.h"
#include "sim/isa/neon_ops.h"
#include "sim/isa/system_ops.h"
#include "sim/isa/vfp_ops.h"

/* Which part of exec/ carries an operation out. */
typedef enum Unit {
    UNIT_ALU,      /* alu.h */
    UNIT_TRANSFER, /* transfer.h */
    UNIT_MULTIPLE, /* transfer.h */
    UNIT_BRANCH,   /* branch.c */
    UNIT_CONTROL,  /* step.c */
    UNIT_MEDIA,    /* media.h: DSP, saturating and packed arithmetic */
    UNIT_SYSTEM,   /* system.c: status registers, coprocessors, exclusives */
    UNIT_VFP,      /* vfp/ */
    UNIT_NEON,     /* neon/ */
} Unit;

/* How an operation uses its fields. It always reads rn and rm, and writes rd unless told here. */
enum {
    READS_RD = 1 << 0,
    KEEPS_RD = 1 << 1,
    READS_RA = 1 << 2,
    WRITES_RA = 1 << 3,
    READS_CARRY = 1 << 4,
    SETS_CV = 1 << 5, /* with set_flags it sets all of NZCV, and not only NZ and the shifter's C */
    STORES_RD = READS_RD | KEEPS_RD,
};

/* X(name, unit, uses) */
#define CORE_OPS(X)                                                                                \
    /* rd = rn OP second operand */                                                                \
    X(AND, ALU, 0)                                                                                 \
    X(EOR, ALU, 0)                                                                                 \
    X(SUB, ALU, SETS_CV)                                                                           \
    X(RSB, ALU, SETS_CV)                                                                           \
    X(ADD, ALU, SETS_CV)                                                                           \
    X(ADC, ALU, SETS_CV | READS_CARRY)                                                             \
    X(SBC, ALU, SETS_CV | READS_CARRY)                                                             \
    X(RSC, ALU, SETS_CV | READS_CARRY)                                                             \
    X(TST, ALU, KEEPS_RD)                                                                          \
    X(TEQ, ALU, KEEPS_RD)                                                                          \
    X(CMP, ALU, KEEPS_RD | SETS_CV)                                                                \
    X(CMN, ALU, KEEPS_RD | SETS_CV)                                                                \
    X(ORR, ALU, 0)                                                                                 \
    X(MOV, ALU, 0) /* also MOVW and the shifts */                                                  \
    X(BIC, ALU, 0)                                                                                 \
    X(MVN, ALU, 0)                                                                                 \
    X(ORN, ALU, 0)                                                                                 \
    X(MOVT, ALU, READS_RD) /* imm is the halfword */                                               \
    /* rn * rm, with the addend or the high word in ra */                                          \
    X(MUL, ALU, 0)                                                                                 \
    X(MLA, ALU, READS_RA)                                                                          \
    X(MLS, ALU, READS_RA)                                                                          \
    X(UMULL, ALU, WRITES_RA)                                                                       \
    X(SMULL, ALU, WRITES_RA)                                                                       \
    X(UMLAL, ALU, READS_RD | READS_RA | WRITES_RA)                                                 \
    X(SMLAL, ALU, READS_RD | READS_RA | WRITES_RA)                                                 \
    /* rn / rm */                                                                                  \
    X(SDIV, ALU, 0)                                                                                \
    X(UDIV, ALU, 0)                                                                                \
    /* of rm */                                                                                    \
    X(CLZ, ALU, 0)                                                                                 \
    X(REV, ALU, 0)                                                                                 \
    /* rn (or REG_NONE) + rm rotated right by amount */                                            \
    X(UXTB, ALU, 0)                                                                                \
    X(UXTH, ALU, 0)                                                                                \
    X(SXTB, ALU, 0)                                                                                \
    X(SXTH, ALU, 0)                                                                                \
    /* imm bits of rn at bit amount; BFC is BFI from REG_NONE */                                   \
    X(UBFX, ALU, 0)                                                                                \
    X(SBFX, ALU, 0)                                                                                \
    X(BFI, ALU, READS_RD)                                                                          \
    /* rd (and ra) from or to rn + second operand */                                               \
    X(LDR, TRANSFER, 0)                                                                            \
    X(LDRB, TRANSFER, 0)                                                                           \
    X(LDRH, TRANSFER, 0)                                                                           \
    X(LDRSB, TRANSFER, 0)                                                                          \
    X(LDRSH, TRANSFER, 0)                                                                          \
    X(LDRD, TRANSFER, WRITES_RA)                                                                   \
    X(STR, TRANSFER, STORES_RD)                                                                    \
    X(STRB, TRANSFER, STORES_RD)                                                                   \
    X(STRH, TRANSFER, STORES_RD)                                                                   \
    X(STRD, TRANSFER, STORES_RD | READS_RA)                                                        \
    /* imm is the register list; also PUSH and POP */                                              \
    X(LDM, MULTIPLE, 0)                                                                            \
    X(STM, MULTIPLE, 0)                                                                            \
    /* imm is the target, plus 1 if it is Thumb code; BL is also BLX with a label */               \
    X(B, BRANCH, 0)                                                                                \
    X(BL, BRANCH, 0)                                                                               \
    X(CBZ, BRANCH, 0)                                                                              \
    X(CBNZ, BRANCH, 0)                                                                             \
    X(WLS, BRANCH, 0) /* if rn is 0; otherwise lr = rn */                                          \
    X(LE, BRANCH, 0)  /* if lr is over 1, taking 1 from it */                                      \
    /* to rm, or through the table at rn */                                                        \
    X(BX, BRANCH, 0)                                                                               \
    X(BLX, BRANCH, 0)                                                                              \
    X(TBB, BRANCH, 0)                                                                              \
    X(TBH, BRANCH, 0)                                                                              \
    X(IT, CONTROL, 0)  /* imm is the new ITSTATE */                                                \
    X(NOP, CONTROL, 0) /* also hints, barriers and preloads */                                     \
    X(SVC, CONTROL, 0)                                                                             \
    X(BKPT, CONTROL, 0)                                                                            \
    X(HLT, CONTROL, 0)                                                                             \
    X(UNDEFINED, CONTROL, 0)                                                                       \
    X(UNPREDICTABLE, CONTROL, 0)

#define ALL_OPS(X) CORE_OPS(X) MEDIA_OPS(X) SYSTEM_OPS(X) VFP_OPS(X) NEON_OPS(X)

typedef enum Op {
#define X(name, unit, uses) OP_##name,
    ALL_OPS(X)
#undef X
        OP_COUNT
} Op;

/* Inline, so that they fold away when the operation is a constant. */
static inline Unit op_unit(Op op)
{
    static const unsigned char units[] = {
#define X(name, unit, uses) UNIT_##unit,
        ALL_OPS(X)
#undef X
    };
    return (Unit)units[op];
}

static inline unsigned op_uses(Op op)
{
    static const unsigned char table[] = {
#define X(name, unit, uses) uses,
        ALL_OPS(X)
#undef X
    };
    return table[op];
}

#endif

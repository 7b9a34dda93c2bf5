/* The Advanced SIMD operations. There are far fewer than there are instructions, because an
 * instruction is an operation together with a Shape: VMLAL by a scalar is NEON_MLA with widened
 * operands, and VQRSHRN is NEON_RSHR with a saturated, narrowed result. */
#ifndef SIM_ISA_NEON_OPS_H
#define SIM_ISA_NEON_OPS_H

/* Each element of vd from the same one of vd, vn and vm; those with one operand take vm. */
#define NEON_INTEGER_OPS(X)                                                                        \
    X(NEON_MOV, NEON, 0)                                                                           \
    X(NEON_MVN, NEON, 0)                                                                           \
    X(NEON_AND, NEON, 0)                                                                           \
    X(NEON_BIC, NEON, 0)                                                                           \
    X(NEON_ORR, NEON, 0)                                                                           \
    X(NEON_ORN, NEON, 0)                                                                           \
    X(NEON_EOR, NEON, 0)                                                                           \
    X(NEON_BSL, NEON, 0)                                                                           \
    X(NEON_BIT, NEON, 0)                                                                           \
    X(NEON_BIF, NEON, 0)                                                                           \
    X(NEON_BYTE_MASK, NEON, 0) /* a byte for each bit of imm */                                    \
    X(NEON_REV, NEON, 0)       /* the byte at i comes from i ^ imm */                              \
    X(NEON_ADD, NEON, 0)                                                                           \
    X(NEON_SUB, NEON, 0)                                                                           \
    X(NEON_NEG, NEON, 0)                                                                           \
    X(NEON_ABS, NEON, 0)                                                                           \
    X(NEON_ABD, NEON, 0)                                                                           \
    X(NEON_ABA, NEON, 0)                                                                           \
    X(NEON_MAX, NEON, 0)                                                                           \
    X(NEON_MIN, NEON, 0)                                                                           \
    X(NEON_HADD, NEON, 0)                                                                          \
    X(NEON_RHADD, NEON, 0)                                                                         \
    X(NEON_HSUB, NEON, 0)                                                                          \
    X(NEON_ADDH, NEON, 0)                                                                          \
    X(NEON_RADDH, NEON, 0)                                                                         \
    X(NEON_SUBH, NEON, 0)                                                                          \
    X(NEON_RSUBH, NEON, 0)                                                                         \
    X(NEON_PADDL, NEON, 0)                                                                         \
    X(NEON_PADAL, NEON, 0)                                                                         \
    X(NEON_QADD, NEON, 0)                                                                          \
    X(NEON_QSUB, NEON, 0)                                                                          \
    X(NEON_QNEG, NEON, 0)                                                                          \
    X(NEON_QABS, NEON, 0)                                                                          \
    X(NEON_TST, NEON, 0)                                                                           \
    X(NEON_CEQ, NEON, 0)                                                                           \
    X(NEON_CGE, NEON, 0)                                                                           \
    X(NEON_CGT, NEON, 0)                                                                           \
    X(NEON_CLE, NEON, 0)                                                                           \
    X(NEON_CLT, NEON, 0)                                                                           \
    X(NEON_MUL, NEON, 0)                                                                           \
    X(NEON_MLA, NEON, 0)                                                                           \
    X(NEON_MLS, NEON, 0)                                                                           \
    X(NEON_PMUL, NEON, 0)                                                                          \
    X(NEON_QDMUL, NEON, 0)                                                                         \
    X(NEON_QDMLA, NEON, 0)                                                                         \
    X(NEON_QDMLS, NEON, 0)                                                                         \
    X(NEON_QDMULH, NEON, 0)                                                                        \
    X(NEON_QRDMULH, NEON, 0)                                                                       \
    X(NEON_CLZ, NEON, 0)                                                                           \
    X(NEON_CLS, NEON, 0)                                                                           \
    X(NEON_CNT, NEON, 0)                                                                           \
    /* vm shifted by imm */                                                                        \
    X(NEON_SHL, NEON, 0)                                                                           \
    X(NEON_SLI, NEON, 0)                                                                           \
    X(NEON_QSHL, NEON, 0)                                                                          \
    X(NEON_QSHLU, NEON, 0)                                                                         \
    X(NEON_SHR, NEON, 0)                                                                           \
    X(NEON_SRA, NEON, 0)                                                                           \
    X(NEON_RSHR, NEON, 0)                                                                          \
    X(NEON_RSRA, NEON, 0)                                                                          \
    X(NEON_SRI, NEON, 0)                                                                           \
    /* vm shifted by vn */                                                                         \
    X(NEON_SHIFT, NEON, 0)                                                                         \
    X(NEON_RSHIFT, NEON, 0)                                                                        \
    X(NEON_QSHIFT, NEON, 0)                                                                        \
    X(NEON_QRSHIFT, NEON, 0)

/* Likewise, in single precision. */
#define NEON_FLOAT_OPS(X)                                                                          \
    X(NEON_FADD, NEON, 0)                                                                          \
    X(NEON_FSUB, NEON, 0)                                                                          \
    X(NEON_FABD, NEON, 0)                                                                          \
    X(NEON_FMUL, NEON, 0)                                                                          \
    X(NEON_FMLA, NEON, 0)                                                                          \
    X(NEON_FMLS, NEON, 0)                                                                          \
    X(NEON_FFMA, NEON, 0)                                                                          \
    X(NEON_FFMS, NEON, 0)                                                                          \
    X(NEON_FMAX, NEON, 0)                                                                          \
    X(NEON_FMIN, NEON, 0)                                                                          \
    X(NEON_FMAXNM, NEON, 0)                                                                        \
    X(NEON_FMINNM, NEON, 0)                                                                        \
    X(NEON_FCEQ, NEON, 0)                                                                          \
    X(NEON_FCGE, NEON, 0)                                                                          \
    X(NEON_FCGT, NEON, 0)                                                                          \
    X(NEON_FCLE, NEON, 0)                                                                          \
    X(NEON_FCLT, NEON, 0)                                                                          \
    X(NEON_FACGE, NEON, 0)                                                                         \
    X(NEON_FACGT, NEON, 0)                                                                         \
    X(NEON_FRECPE, NEON, 0)                                                                        \
    X(NEON_FRSQRTE, NEON, 0)                                                                       \
    X(NEON_URECPE, NEON, 0)                                                                        \
    X(NEON_URSQRTE, NEON, 0)                                                                       \
    X(NEON_FRECPS, NEON, 0)                                                                        \
    X(NEON_FRSQRTS, NEON, 0)                                                                       \
    X(NEON_FRINT, NEON, 0) /* by `rounding` */                                                     \
    X(NEON_FRINTX, NEON, 0)                                                                        \
    X(NEON_TO_FIXED, NEON, 0) /* with imm fraction bits */                                         \
    X(NEON_FROM_FIXED, NEON, 0)                                                                    \
    X(NEON_TO_HALF, NEON, 0)                                                                       \
    X(NEON_FROM_HALF, NEON, 0)

#define NEON_MOVE_OPS(X)                                                                           \
    X(NEON_SWP, NEON, 0) /* these four write vm too */                                             \
    X(NEON_TRN, NEON, 0)                                                                           \
    X(NEON_UZP, NEON, 0)                                                                           \
    X(NEON_ZIP, NEON, 0)                                                                           \
    X(NEON_EXT, NEON, 0) /* from byte imm */                                                       \
    X(NEON_TBL, NEON, 0) /* the table is imm bytes at vn */                                        \
    X(NEON_TBX, NEON, 0)                                                                           \
    X(NEON_DUP_CORE, NEON, 0) /* vd from rn */                                                     \
    X(NEON_FROM_CORE, NEON, 0)                                                                     \
    X(NEON_TO_CORE, NEON, 0) /* rd from vm */

/* imm bytes at rn, which must be a multiple of `amount` unless that is 0. Writeback adds rm, or
 * else imm. A structure has `members` elements, in registers `spacing` bytes apart from vd on. */
#define NEON_TRANSFER_OPS(X)                                                                       \
    X(NEON_VST1, NEON, 0) /* a plain copy, of whole registers or one element */                    \
    X(NEON_VLD1, NEON, 0)                                                                          \
    X(NEON_STORE, NEON, 0) /* as many structures as fill the registers */                          \
    X(NEON_LOAD, NEON, 0)                                                                          \
    X(NEON_STORE_LANE, NEON, 0)                                                                    \
    X(NEON_LOAD_LANE, NEON, 0)                                                                     \
    X(NEON_LOAD_ALL_LANES, NEON, 0)

#define NEON_OPS(X) NEON_INTEGER_OPS(X) NEON_FLOAT_OPS(X) NEON_MOVE_OPS(X) NEON_TRANSFER_OPS(X)

#endif

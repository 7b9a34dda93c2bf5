/* The VFP operations. Insn.width is their precision, unless a comment says otherwise. */
#ifndef SIM_ISA_VFP_OPS_H
#define SIM_ISA_VFP_OPS_H

/* The system registers, by their numbers in VMRS and VMSR. */
enum { VFP_FPSID = 0, VFP_FPSCR = 1, VFP_MVFR2 = 5, VFP_MVFR1 = 6, VFP_MVFR0 = 7, VFP_FPEXC = 8 };

/* X(name, unit, uses) */
#define VFP_OPS(X)                                                                                 \
    /* vd from vn and vm. From VADD to VMOV_IMM they can work on short vectors. */                 \
    X(VADD, VFP, 0)                                                                                \
    X(VSUB, VFP, 0)                                                                                \
    X(VMUL, VFP, 0)                                                                                \
    X(VNMUL, VFP, 0)                                                                               \
    X(VDIV, VFP, 0)                                                                                \
    X(VMLA, VFP, 0)                                                                                \
    X(VMLS, VFP, 0)                                                                                \
    X(VNMLA, VFP, 0)                                                                               \
    X(VNMLS, VFP, 0)                                                                               \
    /* vd from vm */                                                                               \
    X(VMOV, VFP, 0)                                                                                \
    X(VABS, VFP, 0)                                                                                \
    X(VNEG, VFP, 0)                                                                                \
    X(VSQRT, VFP, 0)                                                                               \
    X(VMOV_IMM, VFP, 0) /* imm is the number's top word */                                         \
    /* vd from vn and vm */                                                                        \
    X(VFMA, VFP, 0)                                                                                \
    X(VFMS, VFP, 0)                                                                                \
    X(VFNMA, VFP, 0)                                                                               \
    X(VFNMS, VFP, 0)                                                                               \
    X(VMAXNM, VFP, 0)                                                                              \
    X(VMINNM, VFP, 0)                                                                              \
    X(VSEL, VFP, 0) /* imm is the condition */                                                     \
    /* vn with vm or zero; imm is 1 for VCMPE */                                                   \
    X(VCMP, VFP, 0)                                                                                \
    X(VCMP_ZERO, VFP, 0)                                                                           \
    /* vd from vm */                                                                               \
    X(VRINT, VFP, 0) /* by `rounding` */                                                           \
    X(VRINTX, VFP, 0)                                                                              \
    X(VCVT_PRECISION, VFP, 0) /* width is that of vd */                                            \
    X(VCVT_TO_HALF, VFP, 0)                                                                        \
    X(VCVT_FROM_HALF, VFP, 0)                                                                      \
    X(VCVT_TO_S32, VFP, 0) /* these two round towards zero */                                      \
    X(VCVT_TO_U32, VFP, 0)                                                                         \
    X(VCVT_ROUNDED, VFP, 0) /* to a word, by `rounding` and is_unsigned */                         \
    X(VCVT_FROM_S32, VFP, 0)                                                                       \
    X(VCVT_FROM_U32, VFP, 0)                                                                       \
    /* imm bits, of which `amount` are fraction, by is_unsigned */                                 \
    X(VCVT_TO_FIXED, VFP, 0)                                                                       \
    X(VCVT_FROM_FIXED, VFP, 0)                                                                     \
    /* Any word or pair of words of the register file. */                                          \
    X(VMOV_TO_CORE, VFP, WRITES_RA) /* rd (and ra) from vm */                                      \
    X(VMOV_FROM_CORE, VFP, 0)       /* vd from rn (and rm) */                                      \
    /* rd from, or rn to, the system register imm */                                               \
    X(VMRS, VFP, 0)                                                                                \
    X(VMSR, VFP, 0)                                                                                \
    X(VMRS_FLAGS, VFP, SETS_CV)                                                                    \
    /* vd from or to rn + imm */                                                                   \
    X(VLDR, VFP, 0)                                                                                \
    X(VSTR, VFP, 0)                                                                                \
    /* imm bytes from vd on, at rn, or with `subtract` below it. The base moves by `amount` */     \
    /* words, which is one more than are transferred in FLDMX and FSTMX. Also VPOP and VPUSH. */   \
    X(VLDM, VFP, 0)                                                                                \
    X(VSTM, VFP, 0)

#endif

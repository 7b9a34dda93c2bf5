/* Operations on status registers, coprocessor 15 and the exclusive monitor; exec/system.c carries
 * them out. */
#ifndef SIM_ISA_SYSTEM_OPS_H
#define SIM_ISA_SYSTEM_OPS_H

/* The bytes that MSR writes, and whether MRS or MSR means SPSR. */
enum {
    STATUS_CONTROL = 1,
    STATUS_EXTENSION = 2,
    STATUS_GE = 4,
    STATUS_FLAGS = 8,
    STATUS_SAVED = 16,
};

/* A register of coprocessor 15. */
#define CP15(opc1, crn, crm, opc2) ((opc1) << 12 | (crn) << 8 | (crm) << 4 | (opc2))

/* What a valid instruction needs and armlet lacks. */
typedef enum Feature {
    FEATURE_INTERRUPTS,
    FEATURE_EXCEPTION_RETURN,
    FEATURE_EXCEPTION_STATE,
    FEATURE_HYPERVISOR,
    FEATURE_SECURITY,
    FEATURE_BIG_ENDIAN,
    FEATURE_WIDE_CP15,
    FEATURE_DEBUG,
    FEATURE_CRYPTOGRAPHY,
} Feature;

#define SYSTEM_OPS(X)                                                                              \
    /* amount has STATUS_ bits; MSR takes the second operand */                                    \
    X(MRS, SYSTEM, 0)                                                                              \
    X(MSR, SYSTEM, SETS_CV)                                                                        \
    /* imm is R:SYSm for another mode's register, or SYSm for one of the M profile's */            \
    X(MRS_BANKED, SYSTEM, 0)                                                                       \
    X(MSR_BANKED, SYSTEM, 0)                                                                       \
    X(MRS_SPECIAL, SYSTEM, 0)                                                                      \
    X(MSR_SPECIAL, SYSTEM, SETS_CV)                                                                \
    /* imm has A, I, F and the mode (or 0) as CPSR does; amount is the masks' new value */         \
    X(CPS, SYSTEM, 0)                                                                              \
    /* imm is a CP15() */                                                                          \
    X(MRC, SYSTEM, 0)                                                                              \
    X(MCR, SYSTEM, 0)                                                                              \
    /* amount bytes at rn + imm, to rd (and ra) or from rm (and ra) */                             \
    X(LDREX, SYSTEM, WRITES_RA)                                                                    \
    X(STREX, SYSTEM, READS_RA)                                                                     \
    X(LDA, SYSTEM, 0)                                                                              \
    X(STL, SYSTEM, 0)                                                                              \
    X(SWP, SYSTEM, 0)                                                                              \
    X(CLREX, SYSTEM, 0)                                                                            \
    X(CLRM, SYSTEM, SETS_CV) /* imm is the register list */                                        \
    X(TT, SYSTEM, 0)                                                                               \
    X(UNSUPPORTED, SYSTEM, 0) /* imm is the Feature */

#endif

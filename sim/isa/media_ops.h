/* The integer operations beyond those that compiled code leans on; exec/media.h carries them out.
 */
#ifndef SIM_ISA_MEDIA_OPS_H
#define SIM_ISA_MEDIA_OPS_H

/* What a parallel addition or subtraction does with each lane's result. */
typedef enum Lanes { LANES_WRAPPING, LANES_SATURATING, LANES_HALVING, LANES_UNSIGNED = 4 } Lanes;

/* Which halfwords a multiplication takes first. */
enum { TOP_OF_RN = 1, TOP_OF_RM = 2 };

#define MEDIA_OPS(X)                                                                               \
    /* rm and rn, saturated */                                                                     \
    X(QADD, MEDIA, 0)                                                                              \
    X(QSUB, MEDIA, 0)                                                                              \
    X(QDADD, MEDIA, 0)                                                                             \
    X(QDSUB, MEDIA, 0)                                                                             \
    /* the second operand, saturated to imm bits */                                                \
    X(SSAT, MEDIA, 0)                                                                              \
    X(USAT, MEDIA, 0)                                                                              \
    X(SSAT16, MEDIA, 0)                                                                            \
    X(USAT16, MEDIA, 0)                                                                            \
    /* imm is the Lanes */                                                                         \
    X(ADD16, MEDIA, 0)                                                                             \
    X(ASX, MEDIA, 0)                                                                               \
    X(SAX, MEDIA, 0)                                                                               \
    X(SUB16, MEDIA, 0)                                                                             \
    X(ADD8, MEDIA, 0)                                                                              \
    X(SUB8, MEDIA, 0)                                                                              \
    /* imm has TOP_OF_RN and TOP_OF_RM; those that do not accumulate have no ra */                 \
    X(SMLAXY, MEDIA, READS_RA)                                                                     \
    X(SMLAWY, MEDIA, READS_RA)                                                                     \
    X(SMLAD, MEDIA, READS_RA)                                                                      \
    X(SMLSD, MEDIA, READS_RA)                                                                      \
    X(SMLALXY, MEDIA, READS_RD | READS_RA | WRITES_RA)                                             \
    X(SMLALD, MEDIA, READS_RD | READS_RA | WRITES_RA)                                              \
    X(SMLSLD, MEDIA, READS_RD | READS_RA | WRITES_RA)                                              \
    /* imm is added to the low word, to round */                                                   \
    X(SMMLA, MEDIA, READS_RA)                                                                      \
    X(SMMLS, MEDIA, READS_RA)                                                                      \
    X(UMAAL, MEDIA, READS_RD | READS_RA | WRITES_RA)                                               \
    X(USADA8, MEDIA, READS_RA)                                                                     \
    X(PKHBT, MEDIA, 0)                                                                             \
    X(PKHTB, MEDIA, 0)                                                                             \
    X(SEL, MEDIA, 0)                                                                               \
    X(REV16, MEDIA, 0)                                                                             \
    X(REVSH, MEDIA, 0)                                                                             \
    X(RBIT, MEDIA, 0)                                                                              \
    /* as SXTB */                                                                                  \
    X(SXTB16, MEDIA, 0)                                                                            \
    X(UXTB16, MEDIA, 0)                                                                            \
    /* of rn and amount bits of rm */                                                              \
    X(CRC32, MEDIA, 0)                                                                             \
    X(CRC32C, MEDIA, 0)                                                                            \
    /* rn if the condition in imm holds, and otherwise a function of rm */                         \
    X(CSEL, MEDIA, 0)                                                                              \
    X(CSINC, MEDIA, 0)                                                                             \
    X(CSINV, MEDIA, 0)                                                                             \
    X(CSNEG, MEDIA, 0)

#endif

/* One decoded instruction, and the decoders that produce it from A32 and T32. */
#ifndef SIM_ISA_INSN_H
#define SIM_ISA_INSN_H

#include "sim/cpu.h"
#include "sim/isa/ops.h"
#include "sim/isa/vector.h"

#include <string.h>

/* The second operand of data processing, or the offset of a load or store. */
typedef enum Operand {
    OPERAND_IMM,            /* imm; a negative offset is in two's complement */
    OPERAND_REG,            /* rm */
    OPERAND_SHIFTED,        /* rm shifted by amount: 1-31, or 32 for LSR and ASR; RRX has 1 */
    OPERAND_SHIFTED_BY_REG, /* rm shifted by the low byte of ra */
} Operand;

typedef enum Shift { SHIFT_LSL, SHIFT_LSR, SHIFT_ASR, SHIFT_ROR, SHIFT_RRX } Shift;

static inline uint32_t rotate_right(uint32_t value, unsigned amount)
{
    amount &= 31;
    return value >> amount | value << (-amount & 31);
}

/* rd, rn, rm and ra name core registers only, and are REG_NONE where unused. Where the manual
 * reads Align(PC, 4), the decoder takes the difference off imm, so that pc has one value. */
typedef struct Insn {
    uint16_t op;
    uint8_t cond; /* from the encoding or from the IT block */
    uint8_t size; /* of the encoding: 2 or 4 bytes */
    uint8_t rd, rn, rm, ra;
    uint8_t operand, shift, amount;
    bool set_flags;   /* set for TST, TEQ, CMP and CMN, and whatever else writes NZCV */
    bool imm_rotated; /* a logical operation takes C from bit 31 of imm */
    bool pre_index;   /* the offset applies before the access; LDM and STM: "before" */
    bool subtract;    /* a register offset is subtracted; LDM and STM: "decrement" */
    bool writeback;
    uint32_t imm;
    /* VFP and NEON. Registers are byte offsets into Cpu.d, so that S, D and Q registers and their
     * elements are all named alike; they are 0 where unused. */
    uint8_t vd, vn, vm;
    uint8_t width;
    bool is_unsigned;
    union {
        struct {
            uint8_t rounding, shape;
        };
        struct {
            uint8_t members, spacing; /* NEON loads and stores */
        };
    };
} Insn;

/* The decoders return the row that matched (see table.h), so that tests can cover every one. */
typedef struct Row Row;

const Row *decode_a32(Insn *insn, uint32_t encoding, uint32_t address);

/* A 32-bit encoding has its first halfword in the high half. `it` is ITSTATE. */
const Row *decode_t32(Insn *insn, uint32_t encoding, uint32_t address, uint8_t it);

static inline bool t32_is_wide(uint16_t first_halfword)
{
    return first_halfword >= 0xe800;
}

/* Decodes the instruction in these four bytes, at an address (plus 1 for Thumb). Returns its
 * encoding. */
static inline uint32_t decode_bytes(const void *bytes, uint32_t address, uint8_t it, Insn *insn)
{
    uint32_t encoding;
    memcpy(&encoding, bytes, sizeof encoding);
    if (address & 1) {
        encoding = t32_is_wide(encoding) ? rotate_right(encoding, 16) : (uint16_t)encoding;
        decode_t32(insn, encoding, address & ~1u, it);
    } else {
        decode_a32(insn, encoding, address);
    }
    return encoding;
}

/* For IT, that of the first instruction in its block. */
static inline Condition insn_condition(const Insn *insn)
{
    return insn->op == OP_IT ? insn->imm >> 4 : insn->cond;
}

/* ITAdvance(): the state for the next instruction. */
static inline uint8_t it_advance(uint8_t it)
{
    return (it & 7) == 0 ? 0 : (uint8_t)((it & 0xe0) | (it << 1 & 0x1f));
}

/* ITSTATE for the instruction after this one. */
static inline uint8_t it_after(const Insn *insn, uint8_t it)
{
    return insn->op == OP_IT ? insn->imm : it_advance(it);
}

static inline bool insn_tests_for_zero(const Insn *insn)
{
    return insn->op == OP_CBZ || insn->op == OP_CBNZ;
}

/* Sets of registers: bit n is rn, and these follow. */
typedef uint32_t RegisterSet;
enum {
    SET_NZ = 1 << 16,
    SET_C = 1 << 17,
    SET_V = 1 << 18,
    SET_FLAGS = SET_NZ | SET_C | SET_V,
    SET_D8_D15 = 1 << 19, /* any of the callee-saved VFP registers */
    SET_CALLEE_SAVED = 0x0ff0,
};

/* Visits the core registers in a set, lowest first. */
#define FOR_EACH_REGISTER(reg, set)                                                                \
    for (unsigned reg##_rest = (set)&0xffff, reg = __builtin_ctz(reg##_rest | 1u << REG_NONE);     \
         reg##_rest;                                                                               \
         reg##_rest &= reg##_rest - 1, reg = __builtin_ctz(reg##_rest | 1u << REG_NONE))

/* The set of one register, which is empty for REG_NONE. */
static inline RegisterSet register_set(unsigned reg)
{
    return 1u << reg & 0xffff;
}

/* What an instruction may read (its condition aside) and may write. */
RegisterSet insn_reads(const Insn *insn);
RegisterSet insn_writes(const Insn *insn);

/* The flags that a condition tests. */
RegisterSet condition_reads(Condition cond);

/* Whether a VFP or NEON instruction may write any of d8-d15. */
bool insn_writes_d8_d15(const Insn *insn);

#endif

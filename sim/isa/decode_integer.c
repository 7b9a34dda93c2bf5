/* The integer tables, and their actions. Names in CamelCase are the manual's pseudocode. */
#include "sim/isa/decoding.h"

static uint32_t sign_extend(uint32_t value, unsigned bits)
{
    uint32_t sign = 1U << (bits - 1);
    return (value ^ sign) - sign;
}

/* Data processing. */

/* ARMExpandImm() */
static void a32_immediate(Decoding *decoding, uint32_t imm12)
{
    unsigned rotation = 2 * (imm12 >> 8);
    decoding->insn->imm = rotate_right(imm12 & 0xff, rotation);
    decoding->insn->imm_rotated = rotation != 0;
}

/* ThumbExpandImm() */
static void t32_immediate(Decoding *decoding, uint32_t imm12)
{
    static const uint32_t copies[] = {0x00000001, 0x00010001, 0x01000100, 0x01010101};
    Insn *insn = decoding->insn;
    uint32_t byte = imm12 & 0xff;
    insn->imm_rotated = imm12 >= 0x400;
    if (insn->imm_rotated) {
        insn->imm = rotate_right(byte | 0x80, imm12 >> 7);
    } else {
        insn->imm = byte * copies[imm12 >> 8];
        unpredictable_if(decoding, imm12 != 0 && byte == 0);
    }
}

/* DecodeImmShift() */
static inline void shifted(Decoding *decoding, Shift type, unsigned amount)
{
    Insn *insn = decoding->insn;
    if (amount == 0 && type == SHIFT_LSL)
        return;
    insn->operand = OPERAND_SHIFTED;
    insn->shift = amount == 0 && type == SHIFT_ROR ? SHIFT_RRX : type;
    insn->amount = amount != 0 ? amount : type == SHIFT_ROR ? 1 : 32;
}

static void shifted_by_register(Decoding *decoding, Shift type)
{
    decoding->insn->operand = OPERAND_SHIFTED_BY_REG;
    decoding->insn->shift = type;
}

static void flags_outside_it_block(Decoding *decoding)
{
    decoding->insn->set_flags = !in_it_block(decoding);
}

/* ADR, as an addition to or a subtraction from Align(PC, 4). */
static void address_of_label(Decoding *decoding, uint32_t distance)
{
    Insn *insn = decoding->insn;
    uint32_t excess = decoding->address & 2;
    insn->rn = REG_PC;
    insn->imm = insn->op == OP_ADD ? distance - excess : distance + excess;
}

static void bit_field(Decoding *decoding, int lsb, int width)
{
    decoding->insn->amount = lsb;
    decoding->insn->imm = width;
    unpredictable_if(decoding, width < 1 || lsb + width > 32);
}

/* Where pc stands for no register, or for zero. */
static unsigned unless_pc(unsigned reg)
{
    return reg == REG_PC ? REG_NONE : reg;
}

static void parallel(Decoding *decoding, bool is_unsigned, Lanes lanes)
{
    decoding->insn->imm = lanes | (is_unsigned ? LANES_UNSIGNED : 0);
    undefined_if(decoding, lanes > LANES_HALVING);
}

static void unsupported(Decoding *decoding, Feature feature)
{
    Insn *insn = decoding->insn;
    insn->op = OP_UNSUPPORTED;
    insn->imm = feature;
    insn->rd = insn->rn = insn->rm = insn->ra = REG_NONE;
    insn->set_flags = insn->writeback = false;
}

/* SUBS pc, lr and its relatives. */
static void may_return_from_exception(Decoding *decoding)
{
    if (decoding->insn->rd == REG_PC && decoding->insn->set_flags)
        unsupported(decoding, FEATURE_EXCEPTION_RETURN);
}

/* Loads and stores. */

static inline void indexed(Decoding *decoding, bool pre_index, bool writeback)
{
    Insn *insn = decoding->insn;
    insn->pre_index = pre_index;
    insn->writeback = writeback || !pre_index;
    bool base_is_taken = insn->rn == REG_PC || insn->rn == insn->rd || insn->rn == insn->ra;
    unpredictable_if(decoding, insn->writeback && base_is_taken);
}

/* In A32 the second register of a doubleword is implied. */
static void pair(Decoding *decoding, unsigned first)
{
    decoding->insn->ra = first + 1;
    unpredictable_if(decoding, first % 2 != 0 || first == REG_LR);
}

static void status_apart(Decoding *decoding)
{
    const Insn *insn = decoding->insn;
    unpredictable_if(decoding,
                     insn->rd == insn->rn || insn->rd == insn->rm || insn->rd == insn->ra);
}

static inline void multiple(Decoding *decoding, bool before, bool increment, bool writeback,
                            uint32_t list)
{
    Insn *insn = decoding->insn;
    insn->pre_index = before;
    insn->subtract = !increment;
    insn->writeback = writeback;
    insn->imm = list;
    unpredictable_if(decoding, list == 0 || insn->rn == REG_PC);
    unpredictable_if(decoding, insn->op == OP_LDM && writeback && (list >> insn->rn & 1));
}

static void t32_multiple(Decoding *decoding, bool increment, bool writeback, uint32_t list)
{
    multiple(decoding, !increment, increment, writeback, list);
    unpredictable_if(decoding, (list & (list - 1)) == 0 || (list >> REG_LR) == 3);
    unpredictable_if(decoding, writeback && (list >> decoding->insn->rn & 1));
}

/* Branches. */

static void target(Decoding *decoding, uint32_t distance)
{
    decoding->insn->imm = decoding->address + (decoding->thumb ? 4 + 1 : 8) + distance;
}

/* The distance of T32's B, BL and BLX. */
static uint32_t long_distance(uint32_t sign, uint32_t j1_j2, uint32_t halfwords)
{
    uint32_t i1_i2 = sign ? j1_j2 : j1_j2 ^ 3;
    return sign_extend(sign << 24 | i1_i2 << 22 | halfwords << 1, 25);
}

static void target_in_a32(Decoding *decoding, uint32_t distance)
{
    decoding->insn->imm = ((decoding->address + 4) & ~3U) + distance;
}

static void if_then(Decoding *decoding, Condition first, unsigned mask)
{
    decoding->insn->imm = first << 4 | mask;
    bool has_else = (mask & (mask - 1)) != 0;
    unpredictable_if(decoding, first > COND_AL || (first == COND_AL && has_else));
    outside_it_block(decoding);
}

/* Status registers. */

static void status_fields(Decoding *decoding, bool saved, unsigned mask)
{
    decoding->insn->amount = mask | (saved ? STATUS_SAVED : 0);
    decoding->insn->set_flags = !saved && (mask & STATUS_FLAGS);
    unpredictable_if(decoding, mask == 0);
}

static void change_state(Decoding *decoding, unsigned imod, unsigned masks, bool set_mode,
                         unsigned mode)
{
    decoding->insn->imm = masks << 6 | mode;
    decoding->insn->amount = imod & 1;
    unpredictable_if(decoding, set_mode != (mode != 0) || (imod >= 2) != (masks != 0));
    unpredictable_if(decoding, imod == 1 || (imod == 0 && !set_mode));
    outside_it_block(decoding);
}

#include "a32_table.h"
#include "coprocessor_table.h"
#include "t16_table.h"
#include "t32_table.h"

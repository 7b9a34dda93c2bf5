/* The VFP table, and its actions. */
#include "sim/isa/decoding_vector.h"

static uint8_t fp_register(bool is_double, unsigned field, unsigned extra)
{
    return is_double ? d_register(field, extra) : 4 * (field << 1 | extra);
}

static void to_element(Decoding *decoding, uint8_t reg, unsigned index, Width width)
{
    decoding->insn->vd = reg + (index << width);
    decoding->insn->width = width;
}

static void from_element(Decoding *decoding, uint8_t reg, unsigned index, Width width)
{
    decoding->insn->vm = reg + (index << width);
    decoding->insn->width = width;
}

static Condition select_condition(unsigned cc)
{
    static const uint8_t conditions[] = {COND_EQ, COND_VS, COND_GE, COND_GT};
    return (Condition)conditions[cc];
}

static void fixed_point(Decoding *decoding, bool is_unsigned, bool is_word, unsigned integer_bits)
{
    Insn *insn = decoding->insn;
    insn->vm = insn->vd;
    insn->is_unsigned = is_unsigned;
    insn->imm = is_word ? 32 : 16;
    insn->amount = insn->imm - integer_bits;
    unpredictable_if(decoding, integer_bits > insn->imm);
}

static void system_register(Decoding *decoding, unsigned number)
{
    bool exists = number == VFP_FPSID || number == VFP_FPSCR || number == VFP_FPEXC;
    bool read_only = number >= VFP_MVFR2 && number <= VFP_MVFR0;
    decoding->insn->imm = number;
    unpredictable_if(decoding, !exists && !(read_only && decoding->insn->op == OP_VMRS));
}

/* A D register, or two S registers in a row. */
static void register_pair(Decoding *decoding)
{
    Insn *insn = decoding->insn;
    unpredictable_if(decoding, (insn->vd | insn->vm) == fp_register(false, 15, 1));
    insn->width = WIDTH_64;
}

static void register_list(Decoding *decoding, bool writeback, unsigned words)
{
    Insn *insn = decoding->insn;
    insn->writeback = writeback;
    insn->amount = words;
    insn->imm = 4 * words & -width_bytes(insn->width);
    bool reaches_d31 = insn->width == WIDTH_64 && words % 2 == 0;
    unpredictable_if(decoding, insn->imm == 0 || insn->imm > 128);
    unpredictable_if(decoding, insn->vd + insn->imm > (reaches_d31 ? 256 : 128));
    unpredictable_if(decoding, insn->rn == REG_PC && (writeback || decoding->thumb));
}

#include "vfp_table.h"

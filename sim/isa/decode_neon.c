/* The NEON tables, and their actions. */
#include "sim/isa/decoding_vector.h"

static void within_registers(Decoding *decoding, unsigned first, unsigned bytes)
{
    unpredictable_if(decoding, first + bytes > 32 * sizeof(uint64_t));
}

/* Data processing. */

/* A long, wide or narrow instruction, whose encoding gives the lesser width. */
static void mixed(Decoding *decoding, Shape shape)
{
    decoding->insn->width++;
    vectors(decoding, shape);
}

/* A 16-bit scalar is in d0-d7 and a 32-bit one in d0-d15; the other bits are its index. */
static void scalar(Decoding *decoding, Width width, unsigned field, unsigned extra)
{
    decoding->insn->vm = width == WIDTH_16 ? d_register(field & 7, 0) + 4 * extra + 2 * (field >> 3)
                                           : d_register(field, 0) + 4 * extra;
}

/* The top set bit of L:imm6 is the element's size in bits, and the rest is the amount. */
static void shift_left(Decoding *decoding, unsigned field)
{
    Insn *insn = decoding->insn;
    insn->width = (field >= 16) + (field >= 32) + (field >= 64);
    insn->imm = field - width_bits(insn->width);
    undefined_if(decoding, field < 8);
}

static void shift_right(Decoding *decoding, unsigned field)
{
    shift_left(decoding, field);
    decoding->insn->imm = width_bits(decoding->insn->width) - decoding->insn->imm;
}

static uint32_t inverted_if(bool invert, uint32_t value)
{
    return invert ? ~value : value;
}

/* VORR or VBIC with an immediate. */
static void set_or_clear(Decoding *decoding, bool clear, uint32_t bits)
{
    Insn *insn = decoding->insn;
    insn->op = clear ? OP_NEON_BIC : OP_NEON_ORR;
    insn->vn = insn->vd;
    insn->imm = bits;
}

static void look_up_table(Decoding *decoding, unsigned registers)
{
    decoding->insn->imm = 8 * registers;
    within_registers(decoding, decoding->insn->vn, 8 * registers);
}

/* Loads and stores. */

/* Each load follows its store in the list of operations. */
static void load_if(Decoding *decoding, bool load)
{
    decoding->insn->op += load;
}

static void structures(Decoding *decoding, unsigned members, unsigned distance, unsigned bytes_each)
{
    Insn *insn = decoding->insn;
    insn->members = members;
    insn->spacing = 8 * distance;
    insn->imm = members * bytes_each;
    within_registers(decoding, insn->vd, (members - 1) * insn->spacing + bytes_each);
}

static void multiple(Decoding *decoding, unsigned members, unsigned distance, unsigned registers)
{
    const Insn *insn = decoding->insn;
    structures(decoding, members, distance, 8 * registers);
    undefined_if(decoding, insn->amount != 0 && insn->imm % insn->amount != 0);
}

static void single(Decoding *decoding, unsigned members, unsigned distance, Width width,
                   unsigned lane)
{
    decoding->insn->width = width;
    decoding->insn->vd += lane << width;
    structures(decoding, members, distance, width_bytes(width));
}

#include "neon_table.h"
#include "neon_transfer_table.h"

/* Chooses the table for an encoding, and applies the rules that hold for every row. */
#include "sim/compiler.h"
#include "sim/isa/decoding.h"

static void clear(Insn *insn, Op op, Condition cond, unsigned size)
{
    *insn = (Insn){.op = op, .cond = cond, .size = size};
    insn->rd = insn->rn = insn->rm = insn->ra = REG_NONE;
}

static const Table *table_for_a32(uint32_t encoding)
{
    bool coprocessor = (encoding >> 26 & 3) == 3 && (encoding >> 24 & 15) != 15;
    if (coprocessor)
        return (encoding >> 9 & 7) == 5 ? &vfp_table : &coprocessor_table;
    if (encoding >> 25 == 0xf2 >> 1)
        return &neon_table;
    if ((encoding & 0xff100000) == 0xf4000000)
        return &neon_transfer_table;
    return &a32_table;
}

/* T32 shares its coprocessor, VFP and NEON encodings with A32, but for the top byte. If this is one
 * of them, it becomes the A32 one. */
static bool convert_to_a32(uint32_t *encoding)
{
    uint32_t top = *encoding >> 24, rest = *encoding & 0xffffff;
    if ((top & 0xef) == 0xef) /* NEON data processing: 111U 1111 is 1111 001U */
        top = 0xf2 | (top >> 4 & 1);
    else if (top == 0xf9 && !(rest >> 20 & 1)) /* NEON loads and stores */
        top = 0xf4;
    else if ((top & 0xec) != 0xec)
        return false;
    *encoding = top << 24 | rest;
    return true;
}

static void apply_it_state(Decoding *decoding)
{
    Insn *insn = decoding->insn;
    if (insn->op != OP_BKPT && insn->op != OP_HLT)
        insn->cond = decoding->it >> 4;
    bool last = it_advance(decoding->it) == 0;
    unpredictable_if(decoding, !last && (insn_writes(insn) & 1U << REG_PC));
}

ALWAYS_INLINE const Row *decode(Decoding *decoding, const Table *table, uint32_t encoding)
{
    Insn *insn = decoding->insn;
    clear(insn, OP_UNDEFINED, COND_AL, table == &t16_table ? 2 : 4);
    const Row *row = table->decode(decoding, encoding);
    unpredictable_if(decoding, (encoding & row->should_mask) != row->should_bits);
    if (in_it_block(decoding))
        apply_it_state(decoding);

    if (UNLIKELY(decoding->undefined || insn->op == OP_UNDEFINED))
        clear(insn, OP_UNDEFINED, insn->cond, insn->size);
    else if (UNLIKELY(decoding->unpredictable))
        clear(insn, OP_UNPREDICTABLE, insn->cond, insn->size);
    return row;
}

const Row *decode_a32(Insn *insn, uint32_t encoding, uint32_t address)
{
    Decoding decoding = {.insn = insn, .address = address};
    return decode(&decoding, table_for_a32(encoding), encoding);
}

const Row *decode_t32(Insn *insn, uint32_t encoding, uint32_t address, uint8_t it)
{
    Decoding decoding = {.insn = insn, .address = address, .it = it, .thumb = true};
    if (encoding <= UINT16_MAX)
        return decode(&decoding, &t16_table, encoding);
    const Table *table = convert_to_a32(&encoding) ? table_for_a32(encoding) : &t32_table;
    return decode(&decoding, table, encoding);
}

/* The operations that move elements from one place to another. */
#include "sim/exec/neon/neon.h"

ALWAYS_INLINE Vector high_half(Vector x)
{
    return (Vector){x[1]};
}

/* The four that rewrite both their registers. Two D registers are unzipped or zipped as one Q. */
static void permute(Cpu *cpu, const Insn *insn)
{
    Width width = insn->width;
    bool quad = insn->shape & SHAPE_QUAD;
    Vector d = vector_read(cpu, insn->vd, quad), m = vector_read(cpu, insn->vm, quad);
    Vector first = m, second = d;
    if (insn->op == OP_NEON_TRN) {
        Vector evens = vector_repeat(width + 1, element_mask(width));
        first = SELECT(evens, d, m << width_bits(width));
        second = SELECT(evens, d >> width_bits(width), m);
    } else if (insn->op == OP_NEON_UZP) {
        d = quad ? d : (Vector){d[0], m[0]};
        first = vector_evens(width, d, m);
        second = vector_odds(width, d, m);
    } else if (insn->op == OP_NEON_ZIP) {
        first = vector_zip(width, d, m);
        second = quad ? vector_zip(width, high_half(d), high_half(m)) : high_half(first);
    }
    vector_write(cpu, insn->vd, quad, first);
    vector_write(cpu, insn->vm, quad, second);
}

static void extract(Cpu *cpu, const Insn *insn)
{
    bool quad = insn->shape & SHAPE_QUAD;
    Vector n = vector_read(cpu, insn->vn, quad), m = vector_read(cpu, insn->vm, quad);
    Vector middle = quad ? (Vector){n[1], m[0]} : m;
    Vector low = insn->imm < 8 ? n : middle, high = insn->imm < 8 ? middle : m;
    unsigned bits = insn->imm % 8 * 8;
    vector_write(cpu, insn->vd, quad, low >> bits | high << (63 - bits) << 1);
}

static void look_up(Cpu *cpu, const Insn *insn)
{
    const uint8_t *table = vfp_bytes(cpu, insn->vn), *indices = vfp_bytes(cpu, insn->vm);
    uint64_t old = insn->op == OP_NEON_TBX ? vfp_read(cpu, insn->vd, WIDTH_64) : 0, result = 0;
    for (int i = 7; i >= 0; i--)
        result =
            result << 8 | (indices[i] < insn->imm ? table[indices[i]] : (uint8_t)(old >> 8 * i));
    vfp_write(cpu, insn->vd, WIDTH_64, result);
}

void neon_move(Cpu *cpu, const Insn *insn)
{
    Width width = insn->width;
    uint64_t element;
    switch (insn->op) {
    case OP_NEON_EXT:
        extract(cpu, insn);
        break;
    case OP_NEON_TBL:
    case OP_NEON_TBX:
        look_up(cpu, insn);
        break;
    case OP_NEON_DUP_CORE:
        vector_write(cpu, insn->vd, insn->shape & SHAPE_QUAD,
                     vector_repeat(width, cpu->r[insn->rn]));
        break;
    case OP_NEON_FROM_CORE:
        vfp_write(cpu, insn->vd, width, cpu->r[insn->rn]);
        break;
    case OP_NEON_TO_CORE:
        element = vfp_read(cpu, insn->vm, width);
        cpu->r[insn->rd] =
            insn->is_unsigned ? (uint32_t)element : (uint32_t)element_signed(width, element);
        break;
    default:
        permute(cpu, insn);
    }
}

/* VLD1-VLD4 and VST1-VST4. */
#include "sim/exec/neon/neon.h"

enum { MAX_BYTES = 32 };

/* Between whole D registers and structures in memory: element i of a member's registers is that
 * member of structure i. */
ALWAYS_INLINE void interleave(Cpu *cpu, const Insn *insn, uint8_t *bytes, Width width, bool load)
{
    unsigned size = width_bytes(width), members = insn->members;
    for (unsigned row = 0; row * members < insn->imm; row += 8) {
        for (unsigned member = 0; member < members; member++) {
            unsigned reg = insn->vd + member * insn->spacing + row;
            uint8_t *first = bytes + row * members + member * size;
            uint64_t value = load ? 0 : vfp_read(cpu, reg, WIDTH_64);
#pragma GCC unroll 8
            for (unsigned offset = 0; offset < 8; offset += size) {
                if (load)
                    value |= element_read(first + offset * members, width) << 8 * offset;
                else
                    element_write(first + offset * members, width, value >> 8 * offset);
            }
            if (load)
                vfp_write(cpu, reg, WIDTH_64, value);
        }
    }
}

ALWAYS_INLINE void move_structures(Cpu *cpu, const Insn *insn, uint8_t *bytes, bool load)
{
    if (insn->width == WIDTH_8)
        interleave(cpu, insn, bytes, WIDTH_8, load);
    else if (insn->width == WIDTH_16)
        interleave(cpu, insn, bytes, WIDTH_16, load);
    else
        interleave(cpu, insn, bytes, WIDTH_32, load);
}

static void move_one_structure(Cpu *cpu, const Insn *insn, uint8_t *bytes)
{
    Width width = insn->width;
    for (unsigned member = 0; member < insn->members; member++) {
        unsigned reg = insn->vd + member * insn->spacing;
        /* VLD1 may fill two registers from its one element. */
        uint8_t *element = bytes + (member << width < insn->imm ? member << width : 0);
        if (insn->op == OP_NEON_STORE_LANE)
            element_write(element, width, vfp_read(cpu, reg, width));
        else if (insn->op == OP_NEON_LOAD_LANE)
            vfp_write(cpu, reg, width, element_read(element, width));
        else
            vector_write(cpu, reg, false, vector_repeat(width, element_read(element, width)));
    }
}

void neon_move_data(Cpu *cpu, const Insn *insn, uint8_t *bytes)
{
    if (insn->op == OP_NEON_VLD1)
        memcpy(vfp_bytes(cpu, insn->vd), bytes, insn->imm);
    else if (insn->op == OP_NEON_VST1)
        memcpy(bytes, vfp_bytes(cpu, insn->vd), insn->imm);
    else if (insn->op == OP_NEON_LOAD)
        move_structures(cpu, insn, bytes, true);
    else if (insn->op == OP_NEON_STORE)
        move_structures(cpu, insn, bytes, false);
    else
        move_one_structure(cpu, insn, bytes);
}

bool neon_transfer(Machine *m, const Insn *insn)
{
    uint32_t *r = m->cpu.r;
    uint8_t bytes[MAX_BYTES] = {0};
    bool store = neon_is_store(insn->op);
    if (!store && !access_load(m, r[insn->rn], bytes, insn->imm, neon_alignment(insn)))
        return false;
    neon_move_data(&m->cpu, insn, bytes);
    if (store && !access_store(m, r[insn->rn], bytes, insn->imm, neon_alignment(insn)))
        return false;
    if (insn->writeback)
        r[insn->rn] += insn->rm == REG_NONE ? insn->imm : r[insn->rm];
    return true;
}

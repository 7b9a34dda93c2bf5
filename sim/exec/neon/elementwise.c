/* The integer operations that host vectors lack, taken one element at a time. */
#include "sim/exec/neon/neon.h"

/* Elements come and go as the low bits of a doubleword. */
typedef uint64_t ElementOperation(Cpu *cpu, const Insn *insn, Width width, uint64_t n, uint64_t m);

ALWAYS_INLINE Vector map_at(Width width, ElementOperation *operation, Cpu *cpu, const Insn *insn,
                            Vector n, Vector m)
{
    uint64_t mask = element_mask(width), halves[2] = {0};
    for (int half = 0; half <= (insn->shape & SHAPE_QUAD); half++) {
        for (unsigned bit = 0; bit < 64; bit += width_bits(width)) {
            uint64_t element =
                operation(cpu, insn, width, n[half] >> bit & mask, m[half] >> bit & mask);
            halves[half] |= (element & mask) << bit;
        }
    }
    return (Vector){halves[0], halves[1]};
}

/* Words are by far the commonest, and get a copy of their own. */
ALWAYS_INLINE Vector map(ElementOperation *operation, Cpu *cpu, const Insn *insn, Vector n,
                         Vector m)
{
    return insn->width == WIDTH_32 ? map_at(WIDTH_32, operation, cpu, insn, n, m)
                                   : map_at(insn->width, operation, cpu, insn, n, m);
}

/* `fill` is all ones if the value is negative. */
ALWAYS_INLINE uint64_t shift_right(uint64_t value, uint64_t fill, unsigned amount)
{
    return amount < 64 ? ((value ^ fill) >> amount) ^ fill : fill;
}

/* m shifted left by the signed low byte of n. */
ALWAYS_INLINE uint64_t shift(Cpu *cpu, const Insn *insn, Width width, uint64_t n, uint64_t m)
{
    int amount = (int)element_signed(WIDTH_8, n);
    uint64_t value = insn->is_unsigned ? m : (uint64_t)element_signed(width, m);
    uint64_t fill = !insn->is_unsigned && (int64_t)value < 0 ? UINT64_MAX : 0;
    if (amount < 0) {
        bool rounds = insn->op == OP_NEON_RSHIFT || insn->op == OP_NEON_QRSHIFT;
        return shift_right(value, fill, -amount) + (shift_right(value, fill, -amount - 1) & rounds);
    }

    int room = (int)width_bits(width) - !insn->is_unsigned - amount;
    bool saturates = insn->op == OP_NEON_QSHIFT || insn->op == OP_NEON_QRSHIFT;
    if (saturates && value != 0 && (room < 0 || shift_right(value, fill, room) != fill)) {
        cpu->fpscr |= FPSCR_SATURATED;
        return (element_mask(width) >> !insn->is_unsigned) ^ fill;
    }
    return amount < 64 ? value << amount : 0;
}

ALWAYS_INLINE uint64_t count_leading(Cpu *cpu, const Insn *insn, Width width, uint64_t n,
                                     uint64_t m)
{
    (void)cpu, (void)n;
    bool signs = insn->op == OP_NEON_CLS;
    if (signs && element_signed(width, m) < 0)
        m ^= element_mask(width);
    return __builtin_clzll(m << 1 | 1) - (63 - width_bits(width)) - signs;
}

Vector neon_shift_by_vector(Cpu *cpu, const Insn *insn, Vector d, Vector n, Vector m)
{
    (void)d;
    return map(shift, cpu, insn, n, m);
}

Vector neon_count_leading(Cpu *cpu, const Insn *insn, Vector d, Vector n, Vector m)
{
    (void)d;
    return map(count_leading, cpu, insn, n, m);
}

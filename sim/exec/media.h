/* DSP, saturating and packed arithmetic: every operation of UNIT_MEDIA. */
#ifndef SIM_EXEC_MEDIA_H
#define SIM_EXEC_MEDIA_H

#include "sim/exec/alu.h"

ALWAYS_INLINE uint32_t low_bits(unsigned count)
{
    return (uint32_t)((UINT64_C(1) << count) - 1);
}

/* Lane `index` of a word that is cut into lanes of this many bits. */
ALWAYS_INLINE int32_t lane(uint32_t word, unsigned index, unsigned bits, bool is_signed)
{
    uint32_t at_top = word << (32 - bits * (index + 1));
    return is_signed ? (int32_t)at_top >> (32 - bits) : (int32_t)(at_top >> (32 - bits));
}

ALWAYS_INLINE int64_t signed_half(uint32_t word, bool top)
{
    return lane(word, top, 16, true);
}

ALWAYS_INLINE uint32_t halves(uint32_t top, uint32_t bottom)
{
    return top << 16 | (bottom & 0xffff);
}

/* Sat() */
ALWAYS_INLINE int64_t clamp(int64_t value, unsigned bits, bool is_signed)
{
    int64_t most = low_bits(bits - is_signed), least = is_signed ? -most - 1 : 0;
    return value < least ? least : value > most ? most : value;
}

ALWAYS_INLINE int64_t saturate(Cpu *cpu, int64_t value, unsigned bits, bool is_signed)
{
    int64_t result = clamp(value, bits, is_signed);
    cpu->q |= result != value;
    return result;
}

ALWAYS_INLINE uint32_t saturate_halves(Cpu *cpu, uint32_t word, unsigned bits, bool is_signed)
{
    uint32_t bottom = saturate(cpu, signed_half(word, false), bits, is_signed);
    return halves(saturate(cpu, signed_half(word, true), bits, is_signed), bottom);
}

ALWAYS_INLINE int64_t saturate_word(Cpu *cpu, int64_t value)
{
    return saturate(cpu, value, 32, true);
}

/* A sum that wraps, and sets Q if it does. */
ALWAYS_INLINE uint32_t note_overflow(Cpu *cpu, int64_t sum)
{
    cpu->q |= sum != (int32_t)sum;
    return (uint32_t)sum;
}

/* `subtracting` has a bit for each lane that subtracts. */
ALWAYS_INLINE uint32_t parallel(Cpu *cpu, Lanes how, uint32_t n, uint32_t m, unsigned bits,
                                unsigned subtracting)
{
    bool is_signed = !(how & LANES_UNSIGNED);
    how &= ~LANES_UNSIGNED;
    uint32_t result = 0, ge = 0;
    unsigned count = 32 / bits;
#pragma GCC unroll 4
    for (unsigned i = 0; i < count; i++) {
        int32_t a = lane(n, i, bits, is_signed), b = lane(m, i, bits, is_signed);
        bool subtracts = subtracting >> i & 1;
        int32_t value = subtracts ? a - b : a + b;
        bool reaches = value >= (is_signed || subtracts ? 0 : 1 << bits);
        ge |= reaches * low_bits(bits / 8) << (i * bits / 8);
        if (how == LANES_SATURATING)
            value = clamp(value, bits, is_signed);
        else if (how == LANES_HALVING)
            value >>= 1;
        result |= (value & low_bits(bits)) << (i * bits);
    }
    if (how == LANES_WRAPPING)
        cpu->ge = ge;
    return result;
}

ALWAYS_INLINE uint32_t select_bytes(const Cpu *cpu, uint32_t n, uint32_t m)
{
    /* The first product moves each of the four bits to the bottom of its own byte. */
    uint32_t from_n = (cpu->ge * 0x00204081U & 0x01010101) * 0xff;
    return (n & from_n) | (m & ~from_n);
}

ALWAYS_INLINE uint32_t sum_of_differences(uint32_t n, uint32_t m)
{
    uint32_t sum = 0;
    for (unsigned i = 0; i < 4; i++)
        sum += __builtin_abs(lane(n, i, 8, false) - lane(m, i, 8, false));
    return sum;
}

ALWAYS_INLINE uint32_t extend_halves(uint32_t n, uint32_t m, bool is_signed)
{
    return halves((n >> 16) + lane(m, 2, 8, is_signed), n + lane(m, 0, 8, is_signed));
}

ALWAYS_INLINE uint32_t reverse_bits(uint32_t word)
{
    word = (word & 0x55555555) << 1 | (word >> 1 & 0x55555555);
    word = (word & 0x33333333) << 2 | (word >> 2 & 0x33333333);
    word = (word & 0x0f0f0f0f) << 4 | (word >> 4 & 0x0f0f0f0f);
    return __builtin_bswap32(word);
}

ALWAYS_INLINE uint32_t crc(uint32_t sum, uint32_t data, unsigned bits, uint32_t reversed_polynomial)
{
    sum ^= data & low_bits(bits);
    while (bits--)
        sum = sum >> 1 ^ (sum & 1 ? reversed_polynomial : 0);
    return sum;
}

/* The product of the halfwords that the instruction takes first, or else of the other two. */
ALWAYS_INLINE int64_t product(const Cpu *cpu, const Insn *insn, bool first)
{
    unsigned tops = first ? insn->imm : ~insn->imm;
    return signed_half(cpu->r[insn->rn], tops & TOP_OF_RN) *
           signed_half(cpu->r[insn->rm], tops & TOP_OF_RM);
}

ALWAYS_INLINE int64_t dual_product(const Cpu *cpu, const Insn *insn, int sign)
{
    return product(cpu, insn, true) + sign * product(cpu, insn, false);
}

/* Writes ra, and returns the value for rd. */
ALWAYS_INLINE uint32_t long_result(Cpu *cpu, const Insn *insn, uint64_t result)
{
    cpu->r[insn->ra] = result >> 32;
    return (uint32_t)result;
}

ALWAYS_INLINE uint32_t multiply(Cpu *cpu, const Insn *insn)
{
    uint32_t d = cpu->r[insn->rd], n = cpu->r[insn->rn], m = cpu->r[insn->rm], a = cpu->r[insn->ra];
    int64_t signed_n = (int32_t)n, signed_m = (int32_t)m, addend = (int32_t)a;
    uint64_t high = (uint64_t)a << 32;
    bool top = insn->imm & TOP_OF_RM;
    switch (insn->op) {
    // clang-format off
    case OP_SMLAXY:  return note_overflow(cpu, addend + product(cpu, insn, true));
    case OP_SMLAWY:  return note_overflow(cpu, addend + (signed_n * signed_half(m, top) >> 16));
    case OP_SMLAD:   return note_overflow(cpu, addend + dual_product(cpu, insn, +1));
    case OP_SMLSD:   return note_overflow(cpu, addend + dual_product(cpu, insn, -1));
    case OP_SMLALXY: return long_result(cpu, insn, high + d + product(cpu, insn, true));
    case OP_SMLALD:  return long_result(cpu, insn, high + d + dual_product(cpu, insn, +1));
    case OP_SMLSLD:  return long_result(cpu, insn, high + d + dual_product(cpu, insn, -1));
    case OP_SMMLA:   return (high + signed_n * signed_m + insn->imm) >> 32;
    case OP_SMMLS:   return (high - signed_n * signed_m + insn->imm) >> 32;
    default:         return long_result(cpu, insn, (uint64_t)n * m + a + d); /* UMAAL */
        // clang-format on
    }
}

ALWAYS_INLINE uint32_t media_result(Cpu *cpu, const Insn *insn)
{
    uint32_t n = cpu->r[insn->rn], m = second_operand(cpu, *insn).value, imm = insn->imm;
    int64_t signed_n = (int32_t)n, signed_m = (int32_t)m;
    switch (insn->op) {
    // clang-format off
    case OP_QADD:   return saturate_word(cpu, signed_m + signed_n);
    case OP_QSUB:   return saturate_word(cpu, signed_m - signed_n);
    case OP_QDADD:  return saturate_word(cpu, signed_m + saturate_word(cpu, 2 * signed_n));
    case OP_QDSUB:  return saturate_word(cpu, signed_m - saturate_word(cpu, 2 * signed_n));
    case OP_SSAT:   return saturate(cpu, signed_m, imm, true);
    case OP_USAT:   return saturate(cpu, signed_m, imm, false);
    case OP_SSAT16: return saturate_halves(cpu, m, imm, true);
    case OP_USAT16: return saturate_halves(cpu, m, imm, false);
    case OP_ADD16:  return parallel(cpu, imm, n, m, 16, 0);
    case OP_ASX:    return parallel(cpu, imm, n, rotate_right(m, 16), 16, 1);
    case OP_SAX:    return parallel(cpu, imm, n, rotate_right(m, 16), 16, 2);
    case OP_SUB16:  return parallel(cpu, imm, n, m, 16, 3);
    case OP_ADD8:   return parallel(cpu, imm, n, m, 8, 0);
    case OP_SUB8:   return parallel(cpu, imm, n, m, 8, 15);
    case OP_USADA8: return cpu->r[insn->ra] + sum_of_differences(n, m);
    case OP_PKHBT:  return halves(m >> 16, n);
    case OP_PKHTB:  return halves(n >> 16, m);
    case OP_SEL:    return select_bytes(cpu, n, m);
    case OP_REV16:  return rotate_right(__builtin_bswap32(m), 16);
    case OP_REVSH:  return signed_half(__builtin_bswap32(m), true);
    case OP_RBIT:   return reverse_bits(m);
    case OP_SXTB16: return extend_halves(n, rotate_right(m, insn->amount), true);
    case OP_UXTB16: return extend_halves(n, rotate_right(m, insn->amount), false);
    case OP_CRC32:  return crc(n, m, insn->amount, 0xedb88320);
    case OP_CRC32C: return crc(n, m, insn->amount, 0x82f63b78);
    case OP_CSEL:   return condition_holds(cpu, imm) ? n : m;
    case OP_CSINC:  return condition_holds(cpu, imm) ? n : m + 1;
    case OP_CSINV:  return condition_holds(cpu, imm) ? n : ~m;
    case OP_CSNEG:  return condition_holds(cpu, imm) ? n : -m;
    default:        return multiply(cpu, insn);
        // clang-format on
    }
}

#endif

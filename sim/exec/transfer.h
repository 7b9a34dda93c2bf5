/* Loads and stores of core registers, apart from the access itself: which bytes they touch, and
 * what moves between those bytes and the registers. step.c and the fast path both use it. */
#ifndef SIM_EXEC_TRANSFER_H
#define SIM_EXEC_TRANSFER_H

#include "sim/exec/alu.h"

#include <string.h>

enum { MAX_TRANSFER_SIZE = 16 * 4 };

/* Like FOR_EACH_REGISTER, but with `reg` a constant each time round, so that the host knows which
 * register is written without waiting. */
#define FOR_EACH_LISTED(reg, list)                                                                 \
    _Pragma("GCC unroll 16") for (unsigned reg = 0; reg < 16; reg++) if ((list) >> reg & 1)

typedef struct Transfer {
    uint32_t address, size;
    uint32_t new_base; /* for writeback */
} Transfer;

ALWAYS_INLINE bool op_stores(Op op)
{
    return op == OP_STM || op_uses(op) & KEEPS_RD;
}

ALWAYS_INLINE uint32_t transfer_size(Op op)
{
    switch (op) {
    case OP_LDRB:
    case OP_LDRSB:
    case OP_STRB:
        return 1;
    case OP_LDRH:
    case OP_LDRSH:
    case OP_STRH:
        return 2;
    case OP_LDRD:
    case OP_STRD:
        return 8;
    default:
        return 4;
    }
}

ALWAYS_INLINE Transfer transfer_single(const Cpu *cpu, Insn insn)
{
    uint32_t base = cpu->r[insn.rn], offset = second_operand(cpu, insn).value;
    uint32_t moved = insn.subtract && insn.operand != OPERAND_IMM ? base - offset : base + offset;
    return (Transfer){insn.pre_index ? moved : base, transfer_size(insn.op), moved};
}

ALWAYS_INLINE Transfer transfer_multiple(const Cpu *cpu, Insn insn, uint32_t count)
{
    uint32_t base = cpu->r[insn.rn], size = 4 * count;
    if (insn.subtract)
        return (Transfer){base - size + (insn.pre_index ? 0 : 4), size, base - size};
    return (Transfer){base + (insn.pre_index ? 4 : 0), size, base + size};
}

ALWAYS_INLINE uint32_t get_word(const uint8_t *bytes)
{
    uint32_t word;
    memcpy(&word, bytes, sizeof word);
    return word;
}

ALWAYS_INLINE uint16_t get_halfword(const uint8_t *bytes)
{
    uint16_t halfword;
    memcpy(&halfword, bytes, sizeof halfword);
    return halfword;
}

ALWAYS_INLINE void put_word(uint8_t *bytes, uint32_t word)
{
    memcpy(bytes, &word, sizeof word);
}

ALWAYS_INLINE void transfer_load(Cpu *cpu, Insn insn, const uint8_t *bytes)
{
    switch (insn.op) {
    // clang-format off
    case OP_LDRB:  cpu->r[insn.rd] = *bytes; break;
    case OP_LDRSB: cpu->r[insn.rd] = (uint32_t)(int8_t)*bytes; break;
    case OP_LDRH:  cpu->r[insn.rd] = get_halfword(bytes); break;
    case OP_LDRSH: cpu->r[insn.rd] = (uint32_t)(int16_t)get_halfword(bytes); break;
    // clang-format on
    case OP_LDRD:
        cpu->r[insn.ra] = get_word(bytes + 4);
        /* fall through */
    default:
        cpu->r[insn.rd] = get_word(bytes);
    }
}

ALWAYS_INLINE void transfer_store(const Cpu *cpu, Insn insn, uint8_t *bytes)
{
    uint32_t value = cpu->r[insn.rd];
    if (insn.op == OP_STRD) {
        put_word(bytes + 4, cpu->r[insn.ra]);
        put_word(bytes, value);
    } else {
        memcpy(bytes, &value, insn.op == OP_STRB ? 1 : insn.op == OP_STRH ? 2 : 4);
    }
}

ALWAYS_INLINE void transfer_load_list(Cpu *cpu, RegisterSet list, const uint8_t *bytes)
{
    FOR_EACH_LISTED (reg, list) {
        cpu->r[reg] = get_word(bytes);
        bytes += 4;
    }
}

ALWAYS_INLINE void transfer_store_list(const Cpu *cpu, RegisterSet list, uint8_t *bytes)
{
    FOR_EACH_LISTED (reg, list) {
        put_word(bytes, cpu->r[reg]);
        bytes += 4;
    }
}

ALWAYS_INLINE void transfer_write_back(Cpu *cpu, Insn insn, Transfer transfer)
{
    if (insn.writeback)
        cpu->r[insn.rn] = transfer.new_base;
}

/* All of an operation of UNIT_TRANSFER, where nothing can go wrong with these bytes. */
ALWAYS_INLINE void transfer_move(Cpu *cpu, Insn insn, Transfer transfer, uint8_t *bytes)
{
    if (op_stores(insn.op))
        transfer_store(cpu, insn, bytes);
    transfer_write_back(cpu, insn, transfer);
    if (!op_stores(insn.op))
        transfer_load(cpu, insn, bytes);
}

#endif

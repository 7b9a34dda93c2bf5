/* Data processing, multiplication, division and bit fields: every operation of UNIT_ALU.
 *
 * step.c calls alu_execute with whatever it has decoded. The fast path calls it with an Insn that
 * is mostly constant, and the compiler keeps only the lines that apply. */
#ifndef SIM_EXEC_ALU_H
#define SIM_EXEC_ALU_H

#include "sim/compiler.h"
#include "sim/isa/insn.h"

/* ConditionHolds() */
ALWAYS_INLINE bool condition_holds(const Cpu *cpu, Condition cond)
{
    switch (cond) {
    // clang-format off
    case COND_EQ: return cpu_z(cpu);
    case COND_NE: return !cpu_z(cpu);
    case COND_CS: return cpu->c;
    case COND_CC: return !cpu->c;
    case COND_MI: return cpu_n(cpu);
    case COND_PL: return !cpu_n(cpu);
    case COND_VS: return cpu->v;
    case COND_VC: return !cpu->v;
    case COND_HI: return cpu->c & !cpu_z(cpu);
    case COND_LS: return !(cpu->c & !cpu_z(cpu));
    case COND_GE: return cpu_n(cpu) == cpu->v;
    case COND_LT: return cpu_n(cpu) != cpu->v;
    case COND_GT: return !((int)cpu_z(cpu) | (cpu_n(cpu) ^ cpu->v));
    case COND_LE: return (int)cpu_z(cpu) | (cpu_n(cpu) ^ cpu->v);
    default: return true;
        // clang-format on
    }
}

/* For B, CBZ and CBNZ. */
ALWAYS_INLINE bool branch_is_taken(const Cpu *cpu, Insn insn)
{
    if (insn_tests_for_zero(&insn))
        return (cpu->r[insn.rn] == 0) == (insn.op == OP_CBZ);
    return condition_holds(cpu, insn.cond);
}

typedef struct Shifted {
    uint32_t value;
    bool carry;
} Shifted;

/* Shift_C(), for amounts from 1 to 63. */
ALWAYS_INLINE Shifted shift_with_carry(uint32_t value, Shift shift, unsigned amount, bool carry)
{
    uint64_t wide = value;
    int64_t extended = (int32_t)value;
    switch (shift) {
    case SHIFT_LSL:
        return (Shifted){wide << amount, wide << amount >> 32 & 1};
    case SHIFT_LSR:
        return (Shifted){wide >> amount, wide >> (amount - 1) & 1};
    case SHIFT_ASR:
        return (Shifted){extended >> amount, extended >> (amount - 1) & 1};
    case SHIFT_ROR:
        return (Shifted){rotate_right(value, amount), rotate_right(value, amount) >> 31};
    default:
        return (Shifted){(uint32_t)carry << 31 | value >> 1, value & 1};
    }
}

ALWAYS_INLINE Shifted second_operand(const Cpu *cpu, Insn insn)
{
    unsigned amount = insn.amount;
    switch (insn.operand) {
    case OPERAND_IMM:
        return (Shifted){insn.imm, insn.imm_rotated ? insn.imm >> 31 : cpu->c};
    case OPERAND_REG:
        return (Shifted){cpu->r[insn.rm], cpu->c};
    case OPERAND_SHIFTED_BY_REG:
        amount = cpu->r[insn.ra] & 0xff;
        if (amount == 0)
            return (Shifted){cpu->r[insn.rm], cpu->c};
        if (insn.shift != SHIFT_ROR && amount > 63)
            amount = 63;
        break;
    }
    return shift_with_carry(cpu->r[insn.rm], insn.shift, amount, cpu->c);
}

ALWAYS_INLINE uint32_t logical(Cpu *cpu, Insn insn, uint32_t result, bool carry)
{
    if (insn.set_flags) {
        cpu_set_nz_from(cpu, result);
        cpu->c = carry;
    }
    return result;
}

ALWAYS_INLINE uint32_t add(Cpu *cpu, Insn insn, uint32_t a, uint32_t b)
{
    if (insn.set_flags) {
        int32_t sum;
        cpu->v = __builtin_add_overflow((int32_t)a, (int32_t)b, &sum);
        cpu->c = a + b < a;
        cpu_set_nz_from(cpu, a + b);
    }
    return a + b;
}

ALWAYS_INLINE uint32_t subtract(Cpu *cpu, Insn insn, uint32_t a, uint32_t b)
{
    if (insn.set_flags) {
        int32_t difference;
        cpu->v = __builtin_sub_overflow((int32_t)a, (int32_t)b, &difference);
        cpu->c = a >= b;
        cpu_set_nz_from(cpu, a - b);
    }
    return a - b;
}

/* AddWithCarry() */
ALWAYS_INLINE uint32_t add_with_carry(Cpu *cpu, Insn insn, uint32_t a, uint32_t b)
{
    uint64_t sum = (uint64_t)a + b + cpu->c;
    uint32_t result = (uint32_t)sum;
    if (insn.set_flags) {
        cpu->v = ((a ^ result) & (b ^ result)) >> 31;
        cpu->c = sum >> 32;
        cpu_set_nz_from(cpu, result);
    }
    return result;
}

ALWAYS_INLINE uint32_t data_processing(Cpu *cpu, Insn insn, uint32_t a, Shifted operand)
{
    uint32_t b = operand.value;
    switch (insn.op) {
    // clang-format off
    case OP_TST:
    case OP_AND: return logical(cpu, insn, a & b, operand.carry);
    case OP_TEQ:
    case OP_EOR: return logical(cpu, insn, a ^ b, operand.carry);
    case OP_ORR: return logical(cpu, insn, a | b, operand.carry);
    case OP_ORN: return logical(cpu, insn, a | ~b, operand.carry);
    case OP_BIC: return logical(cpu, insn, a & ~b, operand.carry);
    case OP_MOV: return logical(cpu, insn, b, operand.carry);
    case OP_MVN: return logical(cpu, insn, ~b, operand.carry);
    case OP_CMN:
    case OP_ADD: return add(cpu, insn, a, b);
    case OP_CMP:
    case OP_SUB: return subtract(cpu, insn, a, b);
    case OP_RSB: return subtract(cpu, insn, b, a);
    case OP_ADC: return add_with_carry(cpu, insn, a, b);
    case OP_SBC: return add_with_carry(cpu, insn, a, ~b);
    default:     return add_with_carry(cpu, insn, ~a, b); /* RSC */
        // clang-format on
    }
}

/* Sets the flags as an instruction would, given these values. It must not take C from a shift. */
ALWAYS_INLINE void compare_values(Cpu *cpu, Insn insn, uint32_t a, uint32_t b)
{
    data_processing(cpu, insn, a, (Shifted){b, insn.imm_rotated ? b >> 31 : cpu->c});
}

ALWAYS_INLINE uint32_t multiply_long(Cpu *cpu, Insn insn)
{
    uint32_t a = cpu->r[insn.rn], b = cpu->r[insn.rm];
    bool is_signed = insn.op == OP_SMULL || insn.op == OP_SMLAL;
    uint64_t result = is_signed ? (uint64_t)((int64_t)(int32_t)a * (int32_t)b) : (uint64_t)a * b;
    if (insn.op == OP_UMLAL || insn.op == OP_SMLAL)
        result += (uint64_t)cpu->r[insn.ra] << 32 | cpu->r[insn.rd];
    if (insn.set_flags)
        cpu_set_nz(cpu, result >> 63, result == 0);
    cpu->r[insn.ra] = result >> 32;
    return (uint32_t)result;
}

/* In 64 bits, INT32_MIN / -1 does not trap on the host. */
ALWAYS_INLINE uint32_t divide_signed(int32_t a, int32_t b)
{
    return b == 0 ? 0 : (uint32_t)((int64_t)a / b);
}

ALWAYS_INLINE uint32_t alu_result(Cpu *cpu, Insn insn)
{
    uint32_t n = cpu->r[insn.rn], m = cpu->r[insn.rm];
    uint32_t field = (uint32_t)((UINT64_C(1) << (insn.imm & 63)) - 1);
    unsigned above_field = (32 - insn.imm - insn.amount) & 31;
    switch (insn.op) {
    // clang-format off
    case OP_MOVT:  return (cpu->r[insn.rd] & 0xffff) | insn.imm << 16;
    case OP_MUL:   return logical(cpu, insn, n * m, cpu->c);
    case OP_MLA:   return logical(cpu, insn, cpu->r[insn.ra] + n * m, cpu->c);
    case OP_MLS:   return cpu->r[insn.ra] - n * m;
    case OP_UMULL:
    case OP_SMULL:
    case OP_UMLAL:
    case OP_SMLAL: return multiply_long(cpu, insn);
    case OP_SDIV:  return divide_signed((int32_t)n, (int32_t)m);
    case OP_UDIV:  return m ? n / m : 0;
    case OP_CLZ:   return m ? (uint32_t)__builtin_clz(m) : 32;
    case OP_REV:   return __builtin_bswap32(m);
    case OP_UXTB:  return n + (uint8_t)rotate_right(m, insn.amount);
    case OP_UXTH:  return n + (uint16_t)rotate_right(m, insn.amount);
    case OP_SXTB:  return n + (uint32_t)(int8_t)rotate_right(m, insn.amount);
    case OP_SXTH:  return n + (uint32_t)(int16_t)rotate_right(m, insn.amount);
    case OP_UBFX:  return n >> insn.amount & field;
    case OP_SBFX:  return (uint32_t)((int32_t)(n << above_field) >> ((32 - insn.imm) & 31));
    case OP_BFI:   return (cpu->r[insn.rd] & ~(field << insn.amount)) | (n & field) << insn.amount;
    default:       return data_processing(cpu, insn, n, second_operand(cpu, insn));
        // clang-format on
    }
}

ALWAYS_INLINE void alu_execute(Cpu *cpu, Insn insn)
{
    uint32_t result = alu_result(cpu, insn);
    if (!(op_uses(insn.op) & KEEPS_RD))
        cpu->r[insn.rd] = result;
}

/* A conditional operation that leaves the flags alone, with no branch for the host to guess. */
ALWAYS_INLINE void alu_execute_if(Cpu *cpu, Insn insn)
{
    uint32_t old = cpu->r[insn.rd], passed = -(uint32_t)condition_holds(cpu, insn.cond);
    cpu->r[insn.rd] = old ^ ((old ^ alu_result(cpu, insn)) & passed);
}

#endif

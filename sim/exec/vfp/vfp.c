/* Carries out VFP instructions: with the host's arithmetic if native.h can, and otherwise with
 * softfloat.h. */
#include "sim/exec/units.h"
#include "sim/exec/vfp/native.h"

static uint64_t soft_arithmetic(Fp *fp, Op op, uint64_t d, uint64_t n, uint64_t m)
{
    uint64_t addend = vfp_negates_addend(op) ? fp_neg(fp->width, d) : d;
    uint64_t product_sign = vfp_negates_product(op) ? fp_sign_bit(fp->width) : 0;
    switch (op) {
    case OP_VADD:
        return fp_add(fp, n, m);
    case OP_VSUB:
        return fp_sub(fp, n, m);
    case OP_VMUL:
    case OP_VNMUL:
        return fp_mul(fp, n, m) ^ product_sign;
    case OP_VDIV:
        return fp_div(fp, n, m);
    case OP_VSQRT:
        return fp_sqrt(fp, m);
    case OP_VMAXNM:
        return fp_extreme_number(fp, n, m, ORDER_GREATER);
    case OP_VMINNM:
        return fp_extreme_number(fp, n, m, ORDER_LESS);
    case OP_VMLA:
    case OP_VMLS:
    case OP_VNMLA:
    case OP_VNMLS:
        return fp_add(fp, addend, fp_mul(fp, n, m) ^ product_sign);
    default:
        return fp_mul_add(fp, addend, n ^ product_sign, m);
    }
}

/* The result for vd. */
static uint64_t soft_result(Fp *fp, Cpu *cpu, const Insn *insn)
{
    Width width = insn->width, other = other_precision(width);
    uint64_t m = vfp_read(cpu, insn->vm, width);
    Fixed word = {.bits = 32, .is_unsigned = insn->is_unsigned};
    Fixed fixed = {(uint8_t)insn->imm, insn->amount, insn->is_unsigned};
    switch (insn->op) {
    case OP_VRINT:
    case OP_VRINTX:
        return fp_round_int(fp, m, insn->rounding, insn->op == OP_VRINTX);
    case OP_VCVT_PRECISION:
        return fp_convert(fp, vfp_read(cpu, insn->vm, other), other);
    case OP_VCVT_TO_HALF:
        fp->width = WIDTH_16;
        return fp_convert(fp, m, width);
    case OP_VCVT_FROM_HALF:
        return fp_convert(fp, (uint16_t)m, WIDTH_16);
    case OP_VCVT_TO_S32:
    case OP_VCVT_TO_U32:
    case OP_VCVT_ROUNDED:
        return (uint64_t)fp_to_fixed(fp, m, word, insn->rounding);
    case OP_VCVT_FROM_S32:
    case OP_VCVT_FROM_U32:
        return fp_from_fixed(fp, (uint32_t)m, word, ROUND_AS_FPSCR);
    case OP_VCVT_TO_FIXED:
        return (uint64_t)fp_to_fixed(fp, m, fixed, ROUND_TO_ZERO);
    case OP_VCVT_FROM_FIXED:
        return fp_from_fixed(fp, (uint32_t)m, fixed, ROUND_TIES_EVEN);
    default:
        return soft_arithmetic(fp, insn->op, vfp_read(cpu, insn->vd, width),
                               vfp_read(cpu, insn->vn, width), m);
    }
}

static Width result_width(const Insn *insn)
{
    if (insn->op == OP_VCVT_TO_HALF)
        return WIDTH_16;
    return insn->op >= OP_VCVT_TO_S32 && insn->op <= OP_VCVT_ROUNDED ? WIDTH_32 : insn->width;
}

/* A short vector's FPSCR.Len must be 0 here. */
static void execute_scalar(Cpu *cpu, const Insn *insn)
{
    if (vfp_try_native(cpu, *insn, vfp_operands(cpu, *insn), cpu->fpscr))
        return;
    Fp fp = {insn->width, cpu->fpscr};
    if (insn->op == OP_VCMP || insn->op == OP_VCMP_ZERO) {
        uint64_t m = insn->op == OP_VCMP ? vfp_read(cpu, insn->vm, fp.width) : 0;
        vfp_set_order(cpu, fp_compare(&fp, vfp_read(cpu, insn->vn, fp.width), m, insn->imm));
    } else {
        vfp_write(cpu, insn->vd, result_width(insn), soft_result(&fp, cpu, insn));
    }
    cpu->fpscr |= fp.fpscr & FPSCR_EXCEPTIONS;
}

/* Short vectors left the architecture after VFPv2, but courses on the first Raspberry Pi teach
 * them. A vector wraps round within a bank of 32 bytes, and s0-s7 and d16-d19 are always scalars.
 */
enum { BANK_BYTES = 32 };

static bool is_in_scalar_bank(uint8_t offset)
{
    return offset % (4 * BANK_BYTES) < BANK_BYTES;
}

static uint8_t next_in_bank(uint8_t offset, unsigned step)
{
    return (offset & -BANK_BYTES) | (offset + step) % BANK_BYTES;
}

static void execute_short_vector(Cpu *cpu, Insn insn)
{
    uint32_t length = cpu->fpscr & FPSCR_LENGTH;
    bool is_vector = insn.op <= OP_VMOV_IMM && !is_in_scalar_bank(insn.vd);
    unsigned count = is_vector ? (length >> FPSCR_LENGTH_SHIFT) + 1 : 1;
    unsigned step = width_bytes(insn.width) * (cpu->fpscr & FPSCR_STRIDE ? 2 : 1);

    cpu->fpscr ^= length;
    for (unsigned i = 0; i < count; i++) {
        execute_scalar(cpu, &insn);
        insn.vd = next_in_bank(insn.vd, step);
        insn.vn = next_in_bank(insn.vn, step);
        if (!is_in_scalar_bank(insn.vm))
            insn.vm = next_in_bank(insn.vm, step);
    }
    cpu->fpscr ^= length;
}

/* The identity is that of a Cortex-A15's unit, plus short vectors and ARMv8's additions. The unit
 * cannot be turned off, since start-up code that never turns it on is common. */
static uint32_t read_system_register(const Cpu *cpu, uint32_t number)
{
    switch (number) {
    case VFP_FPSID:
        return 0x410430f0;
    case VFP_MVFR0:
        return 0x11110222;
    case VFP_MVFR1:
        return 0x12111111;
    case VFP_MVFR2:
        return 0x00000043;
    case VFP_FPEXC:
        return 0x40000000;
    default:
        return cpu->fpscr;
    }
}

static void write_fpscr(Cpu *cpu, uint32_t value)
{
    uint32_t writable = FPSCR_EXCEPTIONS | ~0U << FPSCR_ROUNDING_SHIFT;
    if (cpu->system.profile == PROFILE_A)
        writable |= FPSCR_LENGTH | FPSCR_STRIDE;
    cpu->fpscr = value & writable;
}

static bool move_system_register(Machine *m, const Insn *insn)
{
    Cpu *cpu = &m->cpu;
    if (insn->imm != VFP_FPSCR && !system_require_privilege(m))
        return false;
    if (insn->op == OP_VMRS)
        cpu->r[insn->rd] = read_system_register(cpu, insn->imm);
    else if (insn->imm == VFP_FPSCR)
        write_fpscr(cpu, cpu->r[insn->rn]);
    return true;
}

static bool transfer(Machine *m, const Insn *insn, uint32_t address, uint32_t size)
{
    static const Alignment word = {.bytes = 4, .always = true};
    uint8_t *registers = vfp_bytes(&m->cpu, insn->vd);
    if (insn->op == OP_VLDR || insn->op == OP_VLDM)
        return access_load(m, address, registers, size, word);
    return access_store(m, address, registers, size, word);
}

static bool transfer_multiple(Machine *m, const Insn *insn)
{
    uint32_t base = m->cpu.r[insn->rn];
    uint32_t moved = insn->subtract ? base - 4 * insn->amount : base + 4 * insn->amount;
    if (!transfer(m, insn, insn->subtract ? moved : base, insn->imm))
        return false;
    if (insn->writeback)
        m->cpu.r[insn->rn] = moved;
    return true;
}

bool vfp_execute(Machine *m, const Insn *insn)
{
    Cpu *cpu = &m->cpu;
    switch (insn->op) {
    case OP_VLDR:
    case OP_VSTR:
        return transfer(m, insn, cpu->r[insn->rn] + insn->imm, width_bytes(insn->width));
    case OP_VLDM:
    case OP_VSTM:
        return transfer_multiple(m, insn);
    case OP_VMRS:
    case OP_VMSR:
        return move_system_register(m, insn);
    default:
        if (cpu->fpscr & FPSCR_LENGTH)
            execute_short_vector(cpu, *insn);
        else
            execute_scalar(cpu, insn);
        return true;
    }
}

/* The common register-only VFP operations, in a form that the fast path can instantiate.
 *
 * vfp_try_native carries an instruction out with the host's arithmetic, or returns false having
 * changed nothing; vfp_execute then has the last word. It reads only `op`, `width`, and the fields
 * that sim/isa/vfp_ops.h lists for the operation. */
#ifndef SIM_EXEC_VFP_NATIVE_H
#define SIM_EXEC_VFP_NATIVE_H

#include "sim/exec/alu.h"
#include "sim/exec/vfp/host_float.h"
#include "sim/exec/vfp/registers.h"

/* X(op): what vfp_try_native may accept, with a `width` of WIDTH_32 or WIDTH_64. */
// clang-format off
#define VFP_NATIVE_OPS(X)                                                                          \
    X(VADD) X(VSUB) X(VMUL) X(VNMUL) X(VDIV) X(VMLA) X(VMLS) X(VNMLA) X(VNMLS)                     \
    X(VFMA) X(VFMS) X(VFNMA) X(VFNMS) X(VMOV) X(VABS) X(VNEG) X(VSQRT) X(VMOV_IMM)                 \
    X(VMAXNM) X(VMINNM) X(VSEL) X(VCMP) X(VCMP_ZERO) X(VCVT_PRECISION)                             \
    X(VCVT_TO_S32) X(VCVT_TO_U32) X(VCVT_FROM_S32) X(VCVT_FROM_U32)                                \
    X(VMOV_TO_CORE) X(VMOV_FROM_CORE) X(VMRS_FLAGS)
// clang-format on

/* The multiply-accumulates differ only in which inputs they negate. */
ALWAYS_INLINE bool vfp_negates_addend(Op op)
{
    return op == OP_VNMLA || op == OP_VNMLS || op == OP_VFNMA || op == OP_VFNMS;
}

ALWAYS_INLINE bool vfp_accumulates(Op op)
{
    return (op >= OP_VMLA && op <= OP_VNMLS) || (op >= OP_VFMA && op <= OP_VFNMS);
}

ALWAYS_INLINE bool vfp_negates_product(Op op)
{
    return op == OP_VNMUL || op == OP_VMLS || op == OP_VNMLA || op == OP_VFMS || op == OP_VFNMA;
}

ALWAYS_INLINE void vfp_set_order(Cpu *cpu, Order order)
{
    cpu->fpscr = (cpu->fpscr & ~(~0U << FPSCR_NZCV_SHIFT)) | (uint32_t)order << FPSCR_NZCV_SHIFT;
}

/* These go straight between memory and the host's FP registers, which is sooner. On a host that is
 * not HOST_FLOAT_IS_IEEE, that could change a NaN. */
typedef float AnySingle __attribute__((may_alias, aligned(1)));
typedef double AnyDouble __attribute__((may_alias, aligned(1)));

ALWAYS_INLINE uint64_t number_read(const uint8_t *bytes, Width width)
{
    if (!HOST_FLOAT_IS_IEEE || width < WIDTH_32)
        return element_read(bytes, width);
    return width == WIDTH_64 ? DOUBLE_BITS(*(const AnyDouble *)bytes)
                             : SINGLE_BITS(*(const AnySingle *)bytes);
}

ALWAYS_INLINE void number_write(uint8_t *bytes, Width width, uint64_t number)
{
    if (!HOST_FLOAT_IS_IEEE || width < WIDTH_32)
        element_write(bytes, width, number);
    else if (width == WIDTH_64)
        *(AnyDouble *)bytes = AS_DOUBLE(number);
    else
        *(AnySingle *)bytes = AS_SINGLE(number);
}

/* The values of vd, vn and vm at the instruction's width. The fast path may have some at hand. */
typedef struct VfpOperands {
    uint64_t d, n, m;
} VfpOperands;

ALWAYS_INLINE VfpOperands vfp_operands(Cpu *cpu, Insn insn)
{
    uint64_t d = vfp_accumulates(insn.op) ? number_read(vfp_bytes(cpu, insn.vd), insn.width) : 0;
    return (VfpOperands){d, number_read(vfp_bytes(cpu, insn.vn), insn.width),
                         number_read(vfp_bytes(cpu, insn.vm), insn.width)};
}

/* The operations that write vd at the instruction's own width. */
ALWAYS_INLINE bool vfp_try_compute(Cpu *cpu, Insn insn, VfpOperands in, uint32_t fpscr,
                                   uint64_t *result)
{
    Op op = insn.op;
    Width width = insn.width;
    uint64_t d = in.d, n = in.n, m = in.m;
    uint64_t addend = vfp_negates_addend(op) ? host_negate(width, d) : d;
    uint64_t factor = vfp_negates_product(op) ? host_negate(width, n) : n;
    int64_t sign;
    switch (op) {
    case OP_VADD:
        return try_add(fpscr, width, n, m, result);
    case OP_VSUB:
        return try_add(fpscr, width, n, host_negate(width, m), result);
    case OP_VMUL:
    case OP_VNMUL:
        return try_mul(fpscr, width, factor, m, result);
    case OP_VDIV:
        return try_div(fpscr, width, n, m, result);
    case OP_VMLA:
    case OP_VMLS:
    case OP_VNMLA:
    case OP_VNMLS:
        return try_mul_then_add(fpscr, width, addend, factor, m, result);
    case OP_VFMA:
    case OP_VFMS:
    case OP_VFNMA:
    case OP_VFNMS:
        return try_mul_add(fpscr, width, addend, factor, m, result);
    case OP_VSQRT:
        return try_sqrt(fpscr, width, m, result);
    case OP_VMOV:
    case OP_VABS:
    case OP_VNEG:
        *result = op == OP_VMOV ? m : op == OP_VABS ? fp_abs(width, m) : fp_neg(width, m);
        return LIKELY(!(fpscr & FPSCR_LENGTH));
    case OP_VMOV_IMM:
        *result = (uint64_t)insn.imm << (width_bits(width) - 32);
        return LIKELY(!(fpscr & FPSCR_LENGTH));
    case OP_VMAXNM:
    case OP_VMINNM:
        if (!try_compare(fpscr, width, n, m, &sign))
            return false;
        *result = (sign > 0) == (op == OP_VMAXNM) ? n : m;
        return sign != 0 || n == m;
    case OP_VSEL:
        *result = condition_holds(cpu, insn.imm) ? n : m;
        return true;
    case OP_VCVT_PRECISION:
        return try_convert(fpscr, width, vfp_read(cpu, insn.vm, other_precision(width)), result);
    case OP_VCVT_FROM_S32:
        return try_from_integer(fpscr, width, (int32_t)vfp_read(cpu, insn.vm, WIDTH_32), result);
    case OP_VCVT_FROM_U32:
        return try_from_integer(fpscr, width, (uint32_t)vfp_read(cpu, insn.vm, WIDTH_32), result);
    default:
        return false;
    }
}

/* `fpscr` is the register, or a constant with the same modes that has Inexact only if it does. */
ALWAYS_INLINE bool vfp_try_native(Cpu *cpu, Insn insn, VfpOperands in, uint32_t fpscr)
{
    static const Order orders[] = {ORDER_LESS, ORDER_EQUAL, ORDER_GREATER};
    Width width = insn.width;
    uint64_t m = in.m, result = 0;
    int64_t sign;
    switch (insn.op) {
    case OP_VCMP:
    case OP_VCMP_ZERO:
        if (!try_compare(fpscr, width, in.n, insn.op == OP_VCMP ? m : 0, &sign))
            return false;
        vfp_set_order(cpu, orders[sign + 1]);
        if (insn.set_flags) { /* the fast path has joined it to the VMRS after it */
            cpu_set_nz_from(cpu, (uint32_t)sign);
            cpu->c = sign >= 0;
            cpu->v = false;
        }
        return true;
    case OP_VMRS_FLAGS:
        cpu_set_nzcv(cpu, cpu->fpscr);
        return true;
    case OP_VCVT_TO_S32:
    case OP_VCVT_TO_U32:
        if (!try_truncate(fpscr, width, m, insn.op == OP_VCVT_TO_U32, &result))
            return false;
        vfp_write(cpu, insn.vd, WIDTH_32, result);
        return true;
    case OP_VMOV_TO_CORE:
        cpu->r[insn.rd] = (uint32_t)m;
        if (width == WIDTH_64)
            cpu->r[insn.ra] = (uint32_t)(m >> 32);
        return true;
    case OP_VMOV_FROM_CORE:
        result = width == WIDTH_64 ? (uint64_t)cpu->r[insn.rm] << 32 : 0;
        vfp_write(cpu, insn.vd, width, result | cpu->r[insn.rn]);
        return true;
    default:
        if (!vfp_try_compute(cpu, insn, in, fpscr, &result))
            return false;
        number_write(vfp_bytes(cpu, insn.vd), width, result);
        return true;
    }
}

#endif

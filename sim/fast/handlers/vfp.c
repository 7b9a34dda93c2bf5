/* The handlers for VFP's common arithmetic, loads and stores. */
#include "sim/fast/forwarding.h"
#include "sim/fast/handlers/handlers.h"
#include "sim/fast/handlers/instantiate.h"
#include "sim/fast/window.h"

ALWAYS_INLINE int64_t in_general(STATE_PARAMETERS, Insn insn);

/* All but the GENERAL variant know only ordinary results, and rely on expect_usual_fpscr. */
ALWAYS_INLINE int64_t compute(STATE_PARAMETERS, Insn insn, Variant variant)
{
    Cpu *cpu = &m->cpu;
    bool general = variant == VARIANT_GENERAL;
    if (general && (insn.op == OP_VCMP || insn.op == OP_VCMP_ZERO))
        insn.set_flags = slot_info(m, slot)->fetched.insn.set_flags;
    uint32_t fpscr = general ? cpu->fpscr : FPSCR_INEXACT | FPSCR_HASTY;
    bool doubles = insn.width == WIDTH_64;
    uint64_t last = doubles ? DOUBLE_BITS(double1) : SINGLE_BITS(single1);
    uint64_t earlier = doubles ? DOUBLE_BITS(double2) : SINGLE_BITS(single2);
    Forwarding from = forwarding(variant == VARIANT_GENERAL ? 0 : insn.amount);
    VfpOperands in = vfp_operands(cpu, insn);
    in.d = from.d == 1 ? last : from.d == 2 ? earlier : in.d;
    in.n = from.n == 1 ? last : from.n == 2 ? earlier : in.n;
    in.m = from.m == 1 ? last : from.m == 2 ? earlier : in.m;
    if (UNLIKELY(!vfp_try_native(cpu, insn, in, fpscr)))
        return insn.set_flags ? leave(STATE)
               : general      ? execute_in_place(STATE)
                              : in_general(STATE, insn);
    return dispatch_with_result(STATE_AT(slot + 1), insn);
}

ALWAYS_INLINE int64_t perform_kind(STATE_PARAMETERS, Insn insn, Variant variant)
{
    Cpu *cpu = &m->cpu;
    if (insn.op != OP_VLDR && insn.op != OP_VSTR)
        return compute(STATE, insn, variant);

    /* The translator has already taken the window's start off the offset. */
    uint32_t offset = cpu->r[insn.rn] + insn.imm;
    uint32_t size = width_bytes(insn.width);
    bool store = insn.op == OP_VSTR;
    if (!in_window(m, offset, 3))
        return access_missed(STATE);
    if (!is_ordinary(shadow + offset, size, store))
        return missed(STATE, offset, size, store);
    if (variant == VARIANT_POST)
        cpu->r[insn.rn] += size;
    if (store)
        memcpy(data + offset, vfp_bytes(cpu, insn.vd), size);
    else
        number_write(vfp_bytes(cpu, insn.vd), insn.width, number_read(data + offset, insn.width));
    return dispatch_with_result(STATE_AT(slot + 1), insn);
}

#define DEFINE_GENERAL(op) EACH_PRECISION(DEFINE_KIND, op, GENERAL, ANY)
#define LIST_GENERAL(op) EACH_PRECISION(LIST_KIND, op, GENERAL, ANY)

// clang-format off
VFP_NATIVE_OPS(DEFINE_GENERAL)
// clang-format on

#define CHOOSE_GENERAL(op)                                                                         \
    case OP_##op:                                                                                  \
        return (insn.width == WIDTH_64 ? op##_DOUBLE_GENERAL_ANY_handlers                          \
                                       : op##_SINGLE_GENERAL_ANY_handlers)[0](STATE);

ALWAYS_INLINE int64_t in_general(STATE_PARAMETERS, Insn insn)
{
    switch (insn.op) {
        VFP_NATIVE_OPS(CHOOSE_GENERAL)
    default:
        return leave(STATE);
    }
}

// clang-format off
VFP_KINDS(DEFINE_KIND)
const Kind vfp_kinds[] = {VFP_KINDS(LIST_KIND) VFP_NATIVE_OPS(LIST_GENERAL) {0}};
// clang-format on

int64_t expect_usual_fpscr(STATE_PARAMETERS)
{
    if (UNLIKELY(!fpscr_is_usual(m->cpu.fpscr)))
        return expect_any_fpscr(STATE);
    return dispatch(STATE_AT(slot + 1));
}

/* x86-64 has fused multiply-add only as an extension, which glibc has looked for already. */
#if defined(__x86_64__) && __has_include(<sys/platform/x86.h>)
#include <sys/platform/x86.h>
#undef HANDLER_ATTRIBUTES
#define HANDLER_ATTRIBUTES __attribute__((target("fma")))
#define HOST_CAN_RUN_THEM CPU_FEATURE_ACTIVE(FMA)
#else
#define HOST_CAN_RUN_THEM true
#endif

FUSED_KINDS(DEFINE_KIND)

Handler *fused_handler(const Insn *insn, Wish wish)
{
    static const Kind kinds[] = {FUSED_KINDS(LIST_KIND){0}};
    return HOST_CAN_RUN_THEM ? kinds_choose(kinds, insn, wish) : NULL;
}

/* The handlers for VFP's common arithmetic, loads and stores. */
#include "sim/fast/forwarding.h"
#include "sim/fast/handlers/instantiate.h"
#include "sim/fast/window.h"

/* The PLAIN variant knows only FPSCR's usual state, which makes it a third of the size. */
static int64_t become_general(STATE_PARAMETERS)
{
    const Insn *insn = &slot_info(m, slot)->fetched.insn;
    writable_slot(m, slot)->run = kinds_find(vfp_kinds, insn, form_of(insn), VARIANT_GENERAL);
    return dispatch(STATE);
}

ALWAYS_INLINE int64_t compute(STATE_PARAMETERS, Insn insn, Variant variant)
{
    Cpu *cpu = &m->cpu;
    uint32_t fpscr = variant == VARIANT_PLAIN ? FPSCR_INEXACT : cpu->fpscr;
    if (UNLIKELY((cpu->fpscr ^ fpscr) & (FPSCR_UNUSUAL_MODES | FPSCR_INEXACT)))
        return become_general(STATE);

    bool doubles = insn.width == WIDTH_64;
    uint64_t last = doubles ? DOUBLE_BITS(double1) : SINGLE_BITS(single1);
    uint64_t earlier = doubles ? DOUBLE_BITS(double2) : SINGLE_BITS(single2);
    Forwarding from = forwarding(variant == VARIANT_GENERAL ? 0 : insn.amount);
    VfpOperands in = vfp_operands(cpu, insn);
    in.d = from.d == 1 ? last : from.d == 2 ? earlier : in.d;
    in.n = from.n == 1 ? last : from.n == 2 ? earlier : in.n;
    in.m = from.m == 1 ? last : from.m == 2 ? earlier : in.m;
    if (UNLIKELY(!vfp_try_native(cpu, insn, in, fpscr)))
        return variant == VARIANT_FLAGS ? leave(STATE) : execute_in_place(STATE);
    if (variant == VARIANT_FLAGS)
        vfp_try_native(cpu, (Insn){.op = OP_VMRS_FLAGS, .width = WIDTH_32}, in, fpscr);
    return dispatch_with_result(STATE_AT(slot + 1), insn);
}

ALWAYS_INLINE int64_t perform_kind(STATE_PARAMETERS, Insn insn, Variant variant)
{
    Cpu *cpu = &m->cpu;
    if (insn.op != OP_VLDR && insn.op != OP_VSTR)
        return compute(STATE, insn, variant);

    uint32_t offset = window_offset(m, cpu->r[insn.rn] + insn.imm), size = width_bytes(insn.width);
    bool store = insn.op == OP_VSTR;
    if (!in_window(m, offset, 3))
        return access_missed(STATE);
    if (!is_ordinary(shadow + offset, size, store))
        return missed(STATE, offset, size, store);
    if (store)
        memcpy(data + offset, vfp_bytes(cpu, insn.vd), size);
    else
        memcpy(vfp_bytes(cpu, insn.vd), data + offset, size);
    return dispatch_with_result(STATE_AT(slot + 1), insn);
}

#define DEFINE_GENERAL(op) EACH_PRECISION(DEFINE_KIND, op, GENERAL, ANY)
#define LIST_GENERAL(op) EACH_PRECISION(LIST_KIND, op, GENERAL, ANY)

// clang-format off
VFP_KINDS(DEFINE_KIND)
VFP_NATIVE_OPS(DEFINE_GENERAL)
const Kind vfp_kinds[] = {VFP_KINDS(LIST_KIND) VFP_NATIVE_OPS(LIST_GENERAL) {0}};
// clang-format on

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

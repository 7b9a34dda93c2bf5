/* The handlers for VFP's common arithmetic, loads and stores. */
#include "sim/fast/handlers/instantiate.h"
#include "sim/fast/window.h"

ALWAYS_INLINE int64_t perform(STATE_PARAMETERS, Insn insn, Variant variant)
{
    (void)variant;
    Cpu *cpu = &m->cpu;
    if (insn.op != OP_VLDR && insn.op != OP_VSTR)
        return LIKELY(vfp_try_native(cpu, insn)) ? dispatch(STATE_AT(slot + 1))
                                                 : execute_in_place(STATE);

    uint32_t offset = window_offset(m, cpu->r[insn.rn] + insn.imm), size = width_bytes(insn.width);
    bool store = insn.op == OP_VSTR;
    if (!in_window(m, offset, 3))
        return load_missed(STATE);
    if (!is_ordinary(shadow + offset, size, store))
        return missed(STATE, offset, size, store);
    if (store)
        memcpy(data + offset, vfp_bytes(cpu, insn.vd), size);
    else
        memcpy(vfp_bytes(cpu, insn.vd), data + offset, size);
    return dispatch(STATE_AT(slot + 1));
}

#define TRANSFER_KINDS(X, op)                                                                      \
    X(op, SINGLE, PLAIN, N)                                                                        \
    X(op, DOUBLE, PLAIN, N) X(op, SINGLE, PLAIN, ANY) X(op, DOUBLE, PLAIN, ANY)
#define DEFINE_BOTH(op) DEFINE_KIND(op, SINGLE, PLAIN, ANY) DEFINE_KIND(op, DOUBLE, PLAIN, ANY)
#define LIST_BOTH(op) LIST_KIND(op, SINGLE, PLAIN, ANY) LIST_KIND(op, DOUBLE, PLAIN, ANY)

// clang-format off
VFP_NATIVE_OPS(DEFINE_BOTH)
TRANSFER_KINDS(DEFINE_KIND, VLDR)
TRANSFER_KINDS(DEFINE_KIND, VSTR)

const Kind vfp_kinds[] = {
    TRANSFER_KINDS(LIST_KIND, VLDR) TRANSFER_KINDS(LIST_KIND, VSTR) VFP_NATIVE_OPS(LIST_BOTH) {0}
};
// clang-format on

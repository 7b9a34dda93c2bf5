/* The handlers for UNIT_TRANSFER. */
#ifndef SIM_FAST_HANDLERS_TRANSFER_H
#define SIM_FAST_HANDLERS_TRANSFER_H

#include "sim/fast/handlers/instantiate.h"
#include "sim/fast/window.h"

ALWAYS_INLINE int64_t perform(STATE_PARAMETERS, Insn insn, Variant variant)
{
    Cpu *cpu = &m->cpu;
    Transfer transfer = transfer_single(cpu, insn);
    bool store = op_stores(insn.op);
    /* The translator has already taken the window's start off a plain offset. */
    bool biased = insn.operand == OPERAND_IMM && !insn.writeback;
    size_t offset = biased ? transfer.address : window_offset(m, transfer.address);
    uint32_t must_be_zero = variant == VARIANT_UNALIGNED ? 0 : (transfer.size - 1) & 3;
    if (variant != VARIANT_KNOWN && !in_window(m, offset, must_be_zero))
        return access_missed(STATE);
    if (variant != VARIANT_KNOWN && !is_ordinary(shadow + offset, transfer.size, store))
        return missed(STATE, offset, transfer.size, store);
    if (store)
        transfer_store(cpu, insn, data + offset);
    transfer_write_back(cpu, insn, transfer);
    if (!store)
        transfer_load(cpu, insn, data + offset);
    return dispatch(STATE_AT(slot + 1));
}

#endif

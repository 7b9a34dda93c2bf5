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
    bool biased = insn.operand == OPERAND_IMM && variant == VARIANT_PLAIN;
    uint32_t offset = biased ? transfer.address : window_offset(m, transfer.address);

    if (!in_window(m, offset, transfer.size == 1 ? 0 : transfer.size == 8 ? 3 : slot->aux))
        return load_missed(STATE);
    if (!is_ordinary(shadow + offset, transfer.size, store))
        return missed(STATE, offset, transfer.size, store);
    if (store)
        transfer_store(cpu, insn, data + offset);
    transfer_write_back(cpu, insn, transfer);
    if (!store)
        transfer_load(cpu, insn, data + offset);
    return dispatch(STATE_AT(slot + 1));
}

#endif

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
    uint32_t offset = biased ? transfer.address : window_offset(m, transfer.address);
    unsigned alignment_bits = variant == VARIANT_UNALIGNED || variant == VARIANT_KNOWN ? 0
                              : transfer.size < 4 ? transfer.size / 2
                                                  : 2;
    size_t unit = window_unit(offset, alignment_bits), at = unit << alignment_bits;

    bool known = variant == VARIANT_KNOWN;
    if (!known && !unit_in_window(m, unit, alignment_bits))
        return address_missed(STATE);
    if (!known && !is_ordinary(shadow + at, transfer.size, store))
        return missed(STATE, at, transfer.size, store);
    if (store)
        transfer_store(cpu, insn, data + at);
    transfer_write_back(cpu, insn, transfer);
    if (!store)
        transfer_load(cpu, insn, data + at);
    return dispatch(STATE_AT(slot + 1));
}

#endif

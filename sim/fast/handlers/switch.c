/* The handlers for jumps through a table. */
#include "sim/fast/handlers/handlers.h"
#include "sim/fast/handlers/instantiate.h"
#include "sim/fast/window.h"

ALWAYS_INLINE int64_t jump(STATE_PARAMETERS, uint32_t target)
{
    const Entry *entry = find_entry(m->cache, target);
    if (UNLIKELY(!entry->slot || entry->hand < slot->aux))
        return leave(STATE);
    return go_to(STATE_AT(entry->slot), slot->rd);
}

/* Unlike TBB and TBH, the other jumps could be returns. */
ALWAYS_INLINE bool could_return(const Machine *m, uint32_t target)
{
    const Frame *top = m->calls.top;
    return UNLIKELY(target == top->return_address || m->cpu.r[REG_SP] > top->sp) &&
           top != m->calls.frames;
}

ALWAYS_INLINE int64_t jump_anywhere(STATE_PARAMETERS, uint32_t target)
{
    return could_return(m, target) ? leave(STATE) : jump(STATE, target);
}

ALWAYS_INLINE int64_t through_table(STATE_PARAMETERS, uint32_t size)
{
    uint32_t table = slot->rn == REG_PC ? slot->imm : m->cpu.r[slot->rn];
    uint32_t offset = window_offset(m, table + m->cpu.r[slot->rm] * size);
    if (!in_window(m, offset, size - 1) || !is_ordinary(shadow + offset, size, false))
        return leave(STATE);
    if (size == 4)
        return jump_anywhere(STATE, get_word(data + offset));
    uint32_t halfwords = size == 1 ? data[offset] : get_halfword(data + offset);
    return jump(STATE, (slot->imm + 2 * halfwords) | 1);
}

int64_t switch_by_byte(STATE_PARAMETERS)
{
    return through_table(STATE, 1);
}

int64_t switch_by_halfword(STATE_PARAMETERS)
{
    return through_table(STATE, 2);
}

int64_t switch_by_address(STATE_PARAMETERS)
{
    return through_table(STATE, 4);
}

int64_t switch_by_position(STATE_PARAMETERS)
{
    return jump_anywhere(STATE, slot->imm + 4 * m->cpu.r[slot->rm]);
}

/* The table has been read into `imm` extensions. Any other index is for the slot after them. */
ALWAYS_INLINE int64_t perform(STATE_PARAMETERS, Insn insn, Variant variant)
{
    (void)variant;
    uint32_t index = m->cpu.r[insn.rm];
    if (UNLIKELY(index >= insn.imm))
        return dispatch(STATE_AT(slot + 1 + insn.imm));
    const Slot *way = slot + 1 + index;
    if (insn.op != OP_TBB && could_return(m, way->jump.address))
        return leave(STATE);
    return go_to(STATE_AT(way->jump.target), way->jump.count);
}

INSTANTIATE(switch_kinds, SWITCH_KINDS, perform);

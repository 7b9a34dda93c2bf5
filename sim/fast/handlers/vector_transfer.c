/* The handlers for VLDM, VSTM, and NEON's loads and stores. */
#include "sim/exec/neon/neon.h"
#include "sim/fast/handlers/handlers.h"
#include "sim/fast/window.h"

typedef enum Layout {
    LAYOUT_PLAIN,      /* a copy */
    LAYOUT_STRUCTURES, /* as the SlotInfo says */
} Layout;

ALWAYS_INLINE bool bytes_are_ordinary(const uint8_t *shadow, uint32_t size, bool store)
{
    for (uint32_t i = size & ~3U; i < size; i++)
        if (!is_ordinary(shadow + i, 1, store))
            return false;
    return words_are_ordinary(shadow, size & ~3U, store);
}

ALWAYS_INLINE int64_t transfer(STATE_PARAMETERS, Layout layout, uint32_t size, bool store)
{
    Cpu *cpu = &m->cpu;
    uint32_t offset = window_offset(m, cpu->r[slot->rn] + slot->imm);
    if (!in_window(m, offset, slot->aux))
        return access_missed(STATE);
    if (!bytes_are_ordinary(shadow + offset, size, store))
        return missed(STATE, offset, size, store);

    if (layout == LAYOUT_STRUCTURES)
        neon_move_data(cpu, &slot_info(m, slot)->fetched.insn, data + offset);
    else if (store)
        memcpy(data + offset, vfp_bytes(cpu, slot->rd), size);
    else
        memcpy(vfp_bytes(cpu, slot->rd), data + offset, size);
    return dispatch(STATE_AT(slot + 1));
}

/* X(layout, bytes), where 0 bytes stands for any number. */
// clang-format off
#define TRANSFERS(X) \
    X(PLAIN, 4) X(PLAIN, 8) X(PLAIN, 16) X(PLAIN, 24) X(PLAIN, 32) X(PLAIN, 0) \
    X(STRUCTURES, 0)
// clang-format on

#define DEFINE_HANDLER(name, layout, bytes, store)                                                 \
    static int64_t name##_##layout##_##bytes(STATE_PARAMETERS)                                     \
    {                                                                                              \
        uint32_t size = bytes ? bytes : slot_info(m, slot)->fetched.insn.imm;                      \
        return transfer(STATE, LAYOUT_##layout, size, store);                                      \
    }
#define DEFINE_PAIR(layout, bytes)                                                                 \
    DEFINE_HANDLER(load, layout, bytes, false) DEFINE_HANDLER(store, layout, bytes, true)
TRANSFERS(DEFINE_PAIR)

#define LIST_PAIR(layout, bytes)                                                                   \
    {LAYOUT_##layout, bytes, load_##layout##_##bytes, store_##layout##_##bytes},

static const struct {
    uint8_t layout, bytes;
    Handler *load, *store;
} pairs[] = {TRANSFERS(LIST_PAIR)};

Handler *vector_transfer_handler(const Insn *insn)
{
    bool copies = op_unit(insn->op) == UNIT_VFP || insn->op <= OP_NEON_VLD1;
    Layout layout = copies ? LAYOUT_PLAIN : LAYOUT_STRUCTURES;
    size_t i = 0;
    while (pairs[i].layout != layout || (pairs[i].bytes != insn->imm && pairs[i].bytes != 0))
        i++;
    return insn->op == OP_VSTM || neon_is_store(insn->op) ? pairs[i].store : pairs[i].load;
}

/* The test that lets an access skip the slow path: one look at its shadow. */
#ifndef SIM_FAST_WINDOW_H
#define SIM_FAST_WINDOW_H

#include "sim/exec/transfer.h"
#include "sim/fast/slot.h"

enum {
    ORDINARY = SHADOW_READ | SHADOW_WRITE,
    /* The bits that a load has no reason to mind. */
    LOAD_IGNORES = SHADOW_WRITE | SHADOW_LINK | SHADOW_DECODED | SHADOW_CLEAN,
};

ALWAYS_INLINE uint32_t window_offset(const Machine *m, uint32_t address)
{
    return address - m->memory.window_start;
}

/* An access may run up to a page past the window, where the shadow is all zeros. */
ALWAYS_INLINE bool in_window(const Machine *m, uint32_t offset, unsigned must_be_zero)
{
    return LIKELY(!(offset & must_be_zero)) && LIKELY(offset < m->memory.window_size);
}

/* Whether each of 1, 2 or 4 shadow bytes is `wanted`, once the `ignored` bits are set aside. */
ALWAYS_INLINE bool shadow_is(const uint8_t *shadow, uint32_t size, unsigned wanted,
                             unsigned ignored)
{
    uint32_t kept = ~EACH_BYTE(ignored), expected = EACH_BYTE(wanted & ~ignored);
    if (size == 1)
        return LIKELY((*shadow & (uint8_t)kept) == (uint8_t)expected);
    if (size == 2)
        return LIKELY((get_halfword(shadow) & (uint16_t)kept) == (uint16_t)expected);
    return LIKELY((get_word(shadow) & kept) == expected);
}

/* Out of the compiler's sight, because it would hold constants this wide in registers, and
 * handlers have none to spare. */
extern const uint64_t eight_ordinary, eight_minded_by_loads, eight_readable;

ALWAYS_INLINE bool is_ordinary(const uint8_t *shadow, uint32_t size, bool store)
{
    if (size < 8)
        return shadow_is(shadow, size, ORDINARY, store ? 0 : LOAD_IGNORES);
    uint64_t eight;
    memcpy(&eight, shadow, sizeof eight);
    return LIKELY(store ? eight == eight_ordinary
                        : (eight & eight_minded_by_loads) == eight_readable);
}

ALWAYS_INLINE bool words_are_ordinary(const uint8_t *shadow, uint32_t size, bool store)
{
    if (size & 4 && !is_ordinary(shadow + size - 4, 4, store))
        return false;
#pragma GCC unroll 8
    for (uint32_t i = 0; i < size / 8; i++)
        if (!is_ordinary(shadow + 8 * i, 8, store))
            return false;
    return true;
}

/* For an access that has failed the test. If it was only unaligned, and that is allowed, it is
 * tried again with a handler that does not mind. Otherwise it is run in place, or leaves. */
Handler access_missed;

/* The first store to a stack slot or a heap block needs only its shadow changed, and is then tried
 * again. */
typedef int64_t StoreMissed(STATE_PARAMETERS, size_t offset);
StoreMissed byte_store_missed, word_store_missed;
int64_t store_missed(STATE_PARAMETERS, uint64_t offset_and_size);

ALWAYS_INLINE int64_t missed(STATE_PARAMETERS, size_t offset, uint32_t size, bool store)
{
    if (!store)
        return access_missed(STATE);
    if (__builtin_constant_p(size) && (size == 1 || size == 4))
        return size == 1 ? byte_store_missed(STATE, offset) : word_store_missed(STATE, offset);
    return store_missed(STATE, (uint64_t)size << 32 | offset);
}

#endif

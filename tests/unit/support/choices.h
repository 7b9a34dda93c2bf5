/* Bytes, from a fuzzer or a seeded generator, read as a series of choices. After the last byte
 * every choice is the first. */
#ifndef TESTS_UNIT_SUPPORT_CHOICES_H
#define TESTS_UNIT_SUPPORT_CHOICES_H

#include <glib.h>
#include <stdint.h>

typedef struct Choices {
    const uint8_t *bytes;
    size_t size;
} Choices;

static inline uint64_t choose_bytes(Choices *choices, unsigned count)
{
    uint64_t value = 0;
    for (; count && choices->size; count--, choices->size--)
        value = value << 8 | *choices->bytes++;
    return value;
}

/* Below `count`, which is at most 256. */
static inline unsigned choose(Choices *choices, size_t count)
{
    return choose_bytes(choices, 1) % count;
}

#define CHOOSE_FROM(choices, array) (array)[choose(choices, G_N_ELEMENTS(array))]

#endif

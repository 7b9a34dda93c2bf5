/* A fixed stream of pseudo-random numbers, so that every simulator prints the same result. */
#ifndef TESTS_BENCH_PROGRAMS_RANDOM_H
#define TESTS_BENCH_PROGRAMS_RANDOM_H

#include <stddef.h>
#include <stdint.h>

static inline uint32_t next_random(void)
{
    static uint32_t state = 2463534242u;
    state ^= state << 13;
    state ^= state >> 17;
    state ^= state << 5;
    return state;
}

/* Words from a small vocabulary, with spaces between and a zero at the end. */
static inline void random_text(char *text, size_t size)
{
    for (size_t i = 0; i < size;) {
        uint32_t word = next_random() % 61 * (next_random() % 61) * 2654435761u + 977;
        for (unsigned length = 2 + word % 7; length > 0 && i < size; length--, word /= 11)
            text[i++] = (char)('a' + word % 26);
        if (i < size)
            text[i++] = next_random() % 12 ? ' ' : '\n';
    }
    text[size - 1] = 0;
}

#endif

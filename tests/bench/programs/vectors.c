/* Loops that the compiler turns into NEON: blending bytes, and a filter over halfwords. */
#include "random.h"

#include <stdio.h>

enum { COUNT = 4096 };
static uint8_t first[COUNT], second[COUNT];
static int16_t samples[COUNT + 2];
static int32_t filtered[COUNT];

int main(void)
{
    uint32_t total = 0;
    for (int i = 0; i < COUNT; i++)
        samples[i] = (int16_t)(first[i] = second[COUNT - 1 - i] = (uint8_t)next_random());
    for (int round = 0; round < 4000; round++) {
        for (int i = 0; i < COUNT; i++)
            first[i] = (uint8_t)((first[i] * 3 + second[i] + round) >> 2);
        for (int i = 0; i < COUNT; i++)
            filtered[i] += samples[i] * 3 + samples[i + 1] * 5 - samples[i + 2];
        for (int i = 0; i < COUNT; i++)
            total += (uint32_t)filtered[i] ^ first[i];
    }
    printf("%lu\n", (unsigned long)total);
    return 0;
}

/* Loops that gcc turns into NEON at -O3 -ffast-math. Each prints a checksum.
 * Usage: vectors [ROUNDS [LOOP]] */
#include <math.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

enum { COUNT = 1024 };

static struct {
    float x[COUNT], y[COUNT];
    int32_t words[COUNT], totals[COUNT];
    int16_t samples[COUNT + 8];
    uint8_t rgb[3 * COUNT], grey[COUNT];
} data;

static void blend_floats(void)
{
    for (int i = 0; i < COUNT; i++)
        data.y[i] = 0.3F * data.x[i] + 0.7F * data.y[i];
}

static void dot_product(void)
{
    float sum = 0;
    for (int i = 0; i < COUNT; i++)
        sum += data.x[i] * data.y[i];
    data.y[0] = sum / (1 + fabsf(sum));
}

static void clamp_and_convert(void)
{
    for (int i = 0; i < COUNT; i++) {
        data.totals[i] = (int32_t)(fminf(fmaxf(data.x[i], -20), 30) * 100);
        data.y[i] = (float)(data.words[i] >> 20);
    }
}

static void mix_words(void)
{
    for (int i = 0; i < COUNT; i++) {
        uint32_t word = data.words[i];
        data.words[i] = (int32_t)((word ^ word >> 15) * 0x2c1b3c6dU + i);
    }
}

static void filter(void)
{
    const int16_t *s = data.samples;
    for (int i = 0; i < COUNT; i++)
        data.totals[i] = (3 * s[i] - 19 * s[i + 1] + 77 * s[i + 2] + data.totals[i]) >> 2;
}

static void to_grey(void)
{
    const uint8_t *p = data.rgb;
    for (int i = 0; i < COUNT; i++)
        data.grey[i] = (77 * p[3 * i] + 150 * p[3 * i + 1] + 29 * p[3 * i + 2]) >> 8;
}

static void sum_differences(void)
{
    int sum = 0;
    for (int i = 0; i < COUNT; i++)
        sum += abs(data.rgb[i] - data.grey[i]);
    data.totals[0] ^= sum;
}

static void find_largest(void)
{
    int32_t largest = 0;
    for (int i = 0; i < COUNT; i++)
        largest = data.words[i] > largest ? data.words[i] : largest;
    data.totals[1] ^= largest;
}

static void fill(void)
{
    uint32_t seed = 1;
    for (int i = 0; i < 3 * COUNT; i++) {
        seed = seed * 1664525 + 1013904223;
        data.rgb[i] = seed >> 24;
        data.words[i / 3] = (int32_t)seed;
        data.samples[i / 3] = (int16_t)(seed >> 12);
        data.x[i / 3] = (float)data.samples[i / 3] / 700; // NOLINT(bugprone-integer-division)
    }
}

static unsigned long checksum(void)
{
    uint32_t sum = 0;
    for (size_t i = 0; i < sizeof data; i++)
        sum = sum * 31 + ((const uint8_t *)&data)[i];
    return sum;
}

int main(int argc, char **argv)
{
    static void (*const volatile loops[])(void) = {
        blend_floats, dot_product, clamp_and_convert, mix_words,
        filter,       to_grey,     sum_differences,   find_largest,
    };
    int rounds = argc > 1 ? atoi(argv[1]) : 3;
    fill();
    for (int loop = 0; loop < (int)(sizeof loops / sizeof loops[0]); loop++) {
        for (int round = 0; round < (argc > 2 && loop != atoi(argv[2]) ? 1 : rounds); round++)
            loops[loop]();
        printf("%d: %08lx\n", loop, checksum());
    }
    return 0;
}

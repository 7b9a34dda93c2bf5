/* Gives the compiler a reason to use each kind of instruction, and calls on each part of the
 * libraries. It prints the same on any machine, so floating point is exact or printed coarsely. */
#include <math.h>
#include <setjmp.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define SEPARATE static __attribute__((noinline))

enum { COUNT = 67 };

static int32_t words[COUNT];
static int16_t halves[COUNT];
static uint8_t bytes[COUNT];
static float singles[COUNT];
static double doubles[COUNT];

static volatile uint32_t seed = 12345;
static uint32_t digest;

static void mix(uint64_t value)
{
    digest = (digest << 5 | digest >> 27) * 31 + (uint32_t)value + 7 * (uint32_t)(value >> 32);
}

static void report(const char *topic)
{
    printf("%s %08lx\n", topic, (unsigned long)digest);
    digest = 0;
}

SEPARATE void fill(void)
{
    for (int i = 0; i < COUNT; i++) {
        seed = seed * 1664525 + 1013904223;
        words[i] = (int32_t)seed;
        halves[i] = (int16_t)(seed >> 9);
        bytes[i] = seed >> 24;
        singles[i] = (float)(halves[i] >> 6) / 8;
        doubles[i] = (double)(words[i] >> 12) / 16;
    }
}

static int32_t clamp(int32_t value, int32_t least, int32_t most)
{
    return value < least ? least : value > most ? most : value;
}

SEPARATE void integers(int32_t a, int32_t b)
{
    uint32_t x = a, y = b;
    int64_t product = (int64_t)a * b;
    mix(product + (int64_t)(int16_t)a * (int16_t)b);
    mix((uint64_t)x * y + x + y);
    mix(a / (b >> 16 | 1) + a % 7);
    mix(x / (y >> 20 | 1));
    mix(product / (a >> 8 | 1));
    mix((uint64_t)product % (y | 1));
    mix(product >> (x & 63) ^ (uint64_t)product << (y & 63));
    mix(__builtin_clz(x | 1) + __builtin_ctz(y | 256) + __builtin_popcount(x));
    mix(__builtin_bswap32(x) + __builtin_bswap16(y));
    mix(clamp(a >> 15, -32768, 32767) + clamp(b >> 22, 0, 255));
    mix((x & ~0xff0U) | (y >> 3 & 0xff) << 4);
    mix(a < b ? x : y + 1);
    mix(x < y ? x : -y);
    mix(a & 4 ? x : ~y);
}

SEPARATE void loops(int count)
{
    static uint8_t average[COUNT];
    static float scaled[COUNT];
    int32_t dot = 0, most = INT32_MIN, distance = 0;
    for (int i = 0; i < count; i++)
        dot += halves[i] * bytes[i] >> 2;
    for (int i = 0; i < count; i++)
        most = words[i] > most ? words[i] : most;
    for (int i = 1; i < count; i++)
        distance += abs(bytes[i] - bytes[i - 1]);
    for (int i = 0; i < count / 3; i++)
        average[i] = (bytes[3 * i] + bytes[3 * i + 1] + bytes[3 * i + 2]) >> 2;
    for (int i = 0; i < COUNT; i++)
        scaled[i] = singles[i] * 3 + (float)bytes[i];
    mix(dot);
    mix(most);
    mix(distance);
    for (int i = 0; i < count; i++)
        mix(average[i] + (int32_t)scaled[i]);
}

SEPARATE void floats(float f, double d)
{
    mix((int64_t)(d * d - f));
    mix((int32_t)(f * f + 1) + (uint32_t)fabs(d));
    mix((int32_t)(floor(d) + ceil(d) + round(d) + trunc(d)) + lrintf(f));
    mix((int32_t)(floorf(f) + roundf(f) + fmaxf(f, 3) + fmin(d, 9)));
    mix(f < d ? lround(d) : (int32_t)(float)d);
}

SEPARATE uint32_t choose(unsigned kind, uint32_t x)
{
    switch (kind % 8) {
    // clang-format off
    case 0: return x + 1;
    case 1: return x * x;
    case 2: return x >> 3;
    case 3: return x ^ 0x5a5a;
    case 4: return choose(x % 4, x / 3) + 2;
    case 5: return ~x;
    case 6: return x << 7;
    default: return 0;
        // clang-format on
    }
}

static int by_value(const void *a, const void *b)
{
    int32_t x = *(const int32_t *)a, y = *(const int32_t *)b;
    return (x > y) - (x < y);
}

static jmp_buf escape;

SEPARATE void descend(int depth)
{
    if (depth == 0)
        longjmp(escape, 1);
    if (depth > 0)
        descend(depth - 1);
    mix(depth);
}

SEPARATE void strings(void)
{
    char *text = malloc(COUNT + 1), copy[2 * COUNT];
    for (int start = 0; start < 9; start++) {
        memset(text, 'a' + start, COUNT);
        text[COUNT - 2 * start] = '\0';
        memcpy(copy + start, text, COUNT + 1);
        memmove(text + 1, text + start, 20);
        mix(strlen(copy + start) + (strcmp(text + 1, copy + start) < 0));
        mix((char *)memchr(text + start, 0, COUNT + 1 - start) - text);
    }
    free(text);
}

int main(void)
{
    fill();
    for (int i = 1; i < COUNT; i++)
        integers(words[i - 1], words[i]);
    report("integers");
    loops(COUNT - (int)(seed & 1));
    report("loops");
    for (int i = 0; i < COUNT; i++)
        floats(singles[i], doubles[i]);
    report("floats");
    for (int i = 0; i < COUNT; i++)
        mix(choose(bytes[i], words[i]));
    if (!setjmp(escape))
        descend(bytes[0]);
    report("control");
    strings();
    qsort(words, COUNT, sizeof *words, by_value);
    mix(words[COUNT / 2]);
    report("library");

    double x = bytes[1] / 64.0 + 0.1;
    printf("%.8g %.8g %.8g %.8g %.8g\n", sqrt(x), sin(x), exp(x), log(x), pow(x, 2.5));
    printf("%.4g %.4g %.4g\n", sqrtf((float)x), cosf((float)x), powf((float)x, 1.5F));
    printf("%.15g %d\n", strtod("6.02214076e23", NULL),
           (int)(strtoll("-123456789012", NULL, 10) / 1000));
    return 0;
}

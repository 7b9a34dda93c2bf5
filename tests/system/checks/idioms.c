/* What compilers do that a person seldom would. Each result is checked, so it returns 0. */
#include <alloca.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define APART __attribute__((noinline))

typedef struct Padded {
    char tag;
    long long value;
    short unused[9];
} Padded;

typedef struct Bits {
    unsigned low : 3, unused : 9, flag : 1, high : 7;
} Bits;

static jmp_buf escape;

APART static int choose(int n, int x)
{
    switch (n) {
    case 0:
        return x + 1;
    case 1:
        return x * 7;
    case 2:
        return abs(x);
    case 3:
        return x / 3;
    case 4:
        return x ^ 5;
    case 5:
        return x << 2;
    default:
        return 0;
    }
}

APART static long long sum(int count, ...)
{
    va_list arguments;
    va_start(arguments, count);
    long long total = 0;
    while (count--)
        total += va_arg(arguments, long long);
    va_end(arguments);
    return total;
}

APART static size_t on_the_stack(size_t size)
{
    char *text = alloca(size + 1);
    memset(text, 'x', size);
    text[size] = '\0';
    return strlen(text);
}

APART static Padded next(Padded padded)
{
    padded.value += padded.tag;
    return padded;
}

APART static int fields(int n)
{
    Bits bits;
    bits.flag = 1;
    bits.low = n;
    bits.high = 0;
    return bits.flag && !bits.high ? bits.low : -1;
}

APART static void descend(int depth)
{
    if (depth == 0)
        longjmp(escape, 7);
    if (depth > 0)
        descend(depth - 1);
    puts("never");
}

APART static int compare(const void *a, const void *b)
{
    return strcmp(*(char *const *)a, *(char *const *)b);
}

APART static long long divide(long long a, long long b)
{
    return a / b + a % b;
}

APART static double halve(float a, int b)
{
    return a > 0 ? (double)a / b : 0;
}

/* Students leave out the return statement too. */
APART static int show(double real, long long wide)
{
    printf("%.1f %lld\n", real, wide);
} /* NOLINT(clang-diagnostic-return-type) */

int main(void)
{
    int wrong = 0;
    for (int i = 0; i < 300; i++) {
        Padded padded;
        padded.tag = 2;
        padded.value = i;
        wrong |= next(padded).value != i + 2 || fields(i) != i % 8;
        wrong |= choose(i % 7, 0) != (i % 7 == 0) + 5 * (i % 7 == 4);
        wrong |= sum(3, 1LL, 2LL, (long long)i) != i + 3 || on_the_stack(i) != (size_t)i;
        wrong |= divide(10LL * i + 3, 10) != i + 3;
        if (!setjmp(escape))
            descend(3);
    }
    const char **words = malloc(2 * sizeof *words);
    words[0] = "b";
    words[1] = "a";
    qsort(words, 2, sizeof *words, compare);
    wrong |= *words[0] != 'a';
    free(words);
    show(halve(5, 2), 1LL << 40);
    return wrong;
}

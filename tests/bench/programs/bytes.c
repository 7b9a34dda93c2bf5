/* Byte loops: a sieve, a change of case, and a search for a substring. */
#include "random.h"

#include <stdio.h>

static char text[1 << 18], composite[1 << 18];

static int sieve(void)
{
    int primes = 0, size = sizeof composite;
    for (int i = 0; i < size; i++)
        composite[i] = 0;
    for (int i = 2; i < size; i++) {
        if (composite[i])
            continue;
        primes++;
        for (int j = 2 * i; j < size; j += i)
            composite[j] = 1;
    }
    return primes;
}

static int occurrences(const char *in, const char *wanted)
{
    int count = 0;
    for (; *in; in++) {
        int i = 0;
        while (wanted[i] && in[i] == wanted[i])
            i++;
        count += !wanted[i];
    }
    return count;
}

int main(void)
{
    int total = 0;
    random_text(text, sizeof text);
    for (int round = 0; round < 40; round++) {
        for (char *c = text; *c; c++)
            if ((*c | 32) >= 'a' && (*c | 32) <= 'z')
                *c ^= 32;
        total += sieve() + occurrences(text, "ab");
    }
    printf("%d\n", total);
    return 0;
}

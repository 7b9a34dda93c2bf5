/* Division and 64-bit arithmetic: Euclid, Collatz, and FNV-1a. */
#include "random.h"

#include <stdio.h>

static uint32_t gcd(uint32_t a, uint32_t b)
{
    while (b) {
        uint32_t rest = a % b;
        a = b;
        b = rest;
    }
    return a;
}

static uint32_t collatz(uint64_t n)
{
    uint32_t steps = 0;
    for (; n != 1; steps++)
        n = n % 2 ? 3 * n + 1 : n / 2;
    return steps;
}

int main(void)
{
    uint64_t hash = 14695981039346656037u;
    for (uint32_t i = 1; i < 120000; i++) {
        uint32_t a = next_random();
        hash = (hash ^ (gcd(a, next_random()) + collatz(i))) * 1099511628211u;
    }
    printf("%lu\n", (unsigned long)(hash >> 32));
    return 0;
}

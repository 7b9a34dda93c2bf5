/* rand and random, with glibc's sequence, so that a seeded program prints what it does on Linux.
 * Each word is the sum of those 3 and 31 before it, and the first 31 come from the seed. */
#include "libc-shim/guest/shim.h"

#include <stdlib.h>

enum { LONG_LAG = 31, SHORT_LAG = 3, DISCARDED = 310, MULTIPLIER = 16807 };

static uint32_t words[LONG_LAG];
static unsigned latest; /* the place of the word that is SHORT_LAG before the next */
static bool seeded;

static uint32_t next_word(void)
{
    uint32_t word = words[(latest + SHORT_LAG) % LONG_LAG] += words[latest];
    latest = (latest + 1) % LONG_LAG;
    return word;
}

PUBLIC void srand(unsigned seed)
{
    int32_t word = seed ? (int32_t)seed : 1;
    for (unsigned i = 0; i < LONG_LAG; i++) {
        words[i] = word;
        word = (int64_t)word * MULTIPLIER % INT32_MAX;
        word += word < 0 ? INT32_MAX : 0;
    }
    latest = 0;
    seeded = true;
    for (unsigned i = 0; i < DISCARDED; i++)
        next_word();
}
ALIAS(srandom, srand);

PUBLIC int rand(void)
{
    if (!seeded)
        srand(1);
    return next_word() >> 1;
}
ALIAS(random, rand);

/* Finding a place in a sorted array, where bsearch would find only an exact match. */
#ifndef SIM_SEARCH_H
#define SIM_SEARCH_H

#include "sim/compiler.h"

#include <stdbool.h>
#include <stddef.h>

/* How many elements come before `key`. Inline, so that the test is too. */
ALWAYS_INLINE size_t count_before(const void *key, const void *array, size_t count, size_t size,
                                  bool (*comes_before)(const void *element, const void *key))
{
    size_t low = 0, high = count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (comes_before((const char *)array + middle * size, key))
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

#endif

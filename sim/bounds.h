/* The smaller and the larger of two counts or addresses. */
#ifndef SIM_BOUNDS_H
#define SIM_BOUNDS_H

#include <stdint.h>

static inline uint64_t least(uint64_t a, uint64_t b)
{
    return a < b ? a : b;
}

static inline uint64_t greatest(uint64_t a, uint64_t b)
{
    return a > b ? a : b;
}

#endif

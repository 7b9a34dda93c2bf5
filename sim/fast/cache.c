#include "sim/fast/cache.h"

void cache_run(Machine *m, uint64_t budget)
{
    (void)m, (void)budget;
}

void cache_flush(Machine *m)
{
    (void)m;
}

void cache_destroy(Machine *m)
{
    (void)m;
}

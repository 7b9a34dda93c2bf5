/* The pages behind Memory, shared by memory.c and regions.c and by nothing else. */
#ifndef SIM_PAGES_H
#define SIM_PAGES_H

#include "sim/memory.h"

/* Brings the shadow of the pages that exist in this range into line with the regions. */
void pages_refresh_permissions(Memory *mem, uint32_t start, uint32_t last);

/* Zeroes a range, and forgets what the checks knew of it. */
void pages_clear(Memory *mem, uint32_t start, uint32_t last);

/* The first region that ends at or after an address. */
size_t regions_first_from(const Memory *mem, uint32_t address);

#endif

/* Sorted arrays of records whose first member is an address. */
#ifndef LOADER_EXTENTS_H
#define LOADER_EXTENTS_H

#include <glib.h>
#include <stdint.h>

typedef struct Extent {
    uint32_t start, end;
} Extent;

/* Runs the next statement with `item` pointing at each element of a GArray in turn. */
#define FOR_EACH(Type, item, array)                                                                \
    for (Type *item = (Type *)(void *)(array)->data,                                               \
              *item##_end = item ? item + (array)->len : item;                                     \
         item != item##_end; item++)

#define ARRAY_OF(Type) g_array_new(false, true, sizeof(Type))

/* Stable. */
void sort_by_address(GArray *records);

/* How many records start at or before the address. */
guint count_up_to(GArray *records, uint32_t address);

/* The last of those, or NULL. */
void *last_up_to(GArray *records, uint32_t address);

/* The rest are for records that begin as an Extent does. */
void *extent_at(GArray *records, uint32_t address);

/* Sorts them, and drops any that is empty or overlaps an earlier one. */
void make_disjoint(GArray *records);

#endif

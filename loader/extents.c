#include "loader/extents.h"

#include "sim/search.h"

#include <string.h>

static void *record(GArray *records, guint index)
{
    return records->data + (size_t)index * g_array_get_element_size(records);
}

static int compare_addresses(const void *a, const void *b)
{
    uint32_t left = *(const uint32_t *)a, right = *(const uint32_t *)b;
    return (left > right) - (left < right);
}

void sort_by_address(GArray *records)
{
    g_array_sort(records, compare_addresses);
}

static bool starts_by(const void *element, const void *address)
{
    return *(const uint32_t *)element <= *(const uint32_t *)address;
}

guint count_up_to(GArray *records, uint32_t address)
{
    return count_before(&address, records->data, records->len, g_array_get_element_size(records),
                        starts_by);
}

void *last_up_to(GArray *records, uint32_t address)
{
    guint count = count_up_to(records, address);
    return count ? record(records, count - 1) : NULL;
}

void *extent_at(GArray *records, uint32_t address)
{
    Extent *extent = last_up_to(records, address);
    return extent && address < extent->end ? extent : NULL;
}

void make_disjoint(GArray *records)
{
    sort_by_address(records);
    guint kept = 0;
    uint32_t end = 0;
    for (guint i = 0; i < records->len; i++) {
        const Extent *extent = record(records, i);
        if (extent->start < end || extent->end <= extent->start)
            continue;
        end = extent->end;
        memmove(record(records, kept++), extent, g_array_get_element_size(records));
    }
    g_array_set_size(records, kept);
}

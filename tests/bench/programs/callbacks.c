/* The library's qsort and bsearch, calling back. */
#include "random.h"

#include <stdio.h>
#include <stdlib.h>

enum { COUNT = 100000 };
static int values[COUNT];

static int compare(const void *left, const void *right)
{
    int a = *(const int *)left, b = *(const int *)right;
    return (a > b) - (a < b);
}

int main(void)
{
    int found = 0;
    for (int round = 0; round < 4; round++) {
        for (int i = 0; i < COUNT; i++)
            values[i] = (int)(next_random() >> 12);
        qsort(values, COUNT, sizeof *values, compare);
        for (int key = 0; key < COUNT; key++)
            found += bsearch(&key, values, COUNT, sizeof *values, compare) != NULL;
    }
    printf("%d\n", found);
    return 0;
}

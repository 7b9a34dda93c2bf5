/* Backtracking over arrays. */
#include <stdio.h>

enum { SIZE = 12 };
static char column[SIZE], rising[2 * SIZE], falling[2 * SIZE];

static int place(int row)
{
    if (row == SIZE)
        return 1;
    int found = 0;
    for (int i = 0; i < SIZE; i++) {
        if (column[i] || rising[row + i] || falling[row - i + SIZE])
            continue;
        column[i] = rising[row + i] = falling[row - i + SIZE] = 1;
        found += place(row + 1);
        column[i] = rising[row + i] = falling[row - i + SIZE] = 0;
    }
    return found;
}

int main(void)
{
    printf("%d\n", place(0) + place(0));
    return 0;
}

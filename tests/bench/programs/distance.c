/* Tables of integers: edit distance, and a product of matrices. */
#include "random.h"

#include <stdio.h>

enum { LENGTH = 3000, ORDER = 160 };
static char first[LENGTH], second[LENGTH];
static int rows[2][LENGTH];
static uint32_t a[ORDER][ORDER], b[ORDER][ORDER];

static int edit_distance(void)
{
    for (int j = 0; j < LENGTH; j++)
        rows[0][j] = j;
    for (int i = 1; i < LENGTH; i++) {
        int *row = rows[i % 2], *above = rows[(i - 1) % 2];
        row[0] = i;
        for (int j = 1; j < LENGTH; j++) {
            int best = above[j - 1] + (first[i - 1] != second[j - 1]);
            if (above[j] + 1 < best)
                best = above[j] + 1;
            row[j] = row[j - 1] + 1 < best ? row[j - 1] + 1 : best;
        }
    }
    return rows[(LENGTH - 1) % 2][LENGTH - 1];
}

static uint32_t product_sum(void)
{
    uint32_t total = 0;
    for (int i = 0; i < ORDER * ORDER; i++)
        a[i / ORDER][i % ORDER] = b[i % ORDER][i / ORDER] = next_random();
    for (int i = 0; i < ORDER; i++)
        for (int j = 0; j < ORDER; j++) {
            uint32_t sum = 0;
            for (int k = 0; k < ORDER; k++)
                sum += a[i][k] * b[k][j];
            total = total * 3 + sum;
        }
    return total;
}

int main(void)
{
    random_text(first, LENGTH);
    random_text(second, LENGTH);
    uint32_t total = (uint32_t)edit_distance();
    for (int round = 0; round < 6; round++)
        total += product_sum();
    printf("%lu\n", (unsigned long)total);
    return 0;
}

/* Calls and returns: Takeuchi's function and the towers of Hanoi. */
#include <stdio.h>

static unsigned moves[3][3];

static int tak(int x, int y, int z)
{
    return y < x ? tak(tak(x - 1, y, z), tak(y - 1, z, x), tak(z - 1, x, y)) : z;
}

static void hanoi(int discs, int from, int to, int spare)
{
    if (discs == 0)
        return;
    hanoi(discs - 1, from, spare, to);
    moves[from][to]++;
    hanoi(discs - 1, spare, to, from);
}

int main(void)
{
    hanoi(23, 0, 2, 1);
    printf("%d %u\n", tak(30, 20, 11), moves[0][2]);
    return 0;
}

/* Double precision: bodies under gravity. */
#include <math.h>
#include <stdio.h>

enum { BODIES = 6 };
static double place[BODIES][3], speed[BODIES][3];

static void attract(int i, int j)
{
    double gap[3], square = 0.01;
    for (int k = 0; k < 3; k++) {
        gap[k] = place[i][k] - place[j][k];
        square += gap[k] * gap[k];
    }
    double pull = 0.001 / (square * sqrt(square));
    for (int k = 0; k < 3; k++) {
        speed[i][k] -= gap[k] * pull;
        speed[j][k] += gap[k] * pull;
    }
}

int main(void)
{
    for (int i = 0; i < 3 * BODIES; i++)
        place[i / 3][i % 3] = i * i % 11;
    for (int step = 0; step < 3000 * SCALE; step++) {
        for (int i = 0; i < BODIES; i++)
            for (int j = 0; j < i; j++)
                attract(i, j);
        for (int i = 0; i < 3 * BODIES; i++)
            place[i / 3][i % 3] += 0.001 * speed[i / 3][i % 3];
    }
    printf("%.9f\n", place[0][0]);
    return 0;
}

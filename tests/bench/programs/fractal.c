/* Single precision: the Mandelbrot set. */
#include <stdio.h>

static int escape_time(float real, float imaginary)
{
    float x = 0, y = 0;
    int time = 0;
    for (; time < 40 * SCALE && x * x + y * y < 4; time++) {
        float next = x * x - y * y + real;
        y = 2 * x * y + imaginary;
        x = next;
    }
    return time;
}

int main(void)
{
    int total = 0;
    for (int row = 0; row < 240; row++)
        for (int column = 0; column < 240; column++)
            total += escape_time((float)column / 90 - 2, (float)row / 110 - 1.1f);
    printf("%d\n", total);
    return 0;
}

/* Both precisions: a Fourier transform, a product of matrices, and the maths library. */
#include "random.h"

#include <math.h>
#include <stdio.h>

enum { POINTS = 1024, SIDE = 24 };
static float real[POINTS], imaginary[POINTS], cosine[POINTS], sine[POINTS];
static double left[SIDE][SIDE], right[SIDE][SIDE], product[SIDE][SIDE];

static void transform(void)
{
    for (int half = POINTS / 2; half > 0; half /= 2) {
        for (int start = 0; start < POINTS; start += 2 * half) {
            for (int k = 0; k < half; k++) {
                int i = start + k, j = i + half, turn = k * (POINTS / 2 / half);
                float x = real[i] - real[j], y = imaginary[i] - imaginary[j];
                real[i] += real[j];
                imaginary[i] += imaginary[j];
                real[j] = x * cosine[turn] + y * sine[turn];
                imaginary[j] = y * cosine[turn] - x * sine[turn];
            }
        }
    }
}

static void multiply(void)
{
    for (int i = 0; i < SIDE; i++) {
        for (int j = 0; j < SIDE; j++) {
            double sum = 0;
            for (int k = 0; k < SIDE; k++)
                sum += left[i][k] * right[k][j];
            product[i][j] = sum;
        }
    }
}

int main(void)
{
    for (int i = 0; i < POINTS; i++) {
        cosine[i] = cosf(6.2831853F * i / POINTS);
        sine[i] = sinf(6.2831853F * i / POINTS);
    }
    for (int i = 0; i < SIDE * SIDE; i++) {
        left[i / SIDE][i % SIDE] = i * 0.37;
        right[i / SIDE][i % SIDE] = 1.0 / (i + 1);
    }
    double total = 0;
    for (int round = 0; round < 60 * SCALE; round++) {
        for (int i = 0; i < POINTS; i++) {
            real[i] = (next_random() >> 20) / 4096.0F;
            imaginary[i] = 0;
        }
        transform();
        multiply();
        for (int i = 1; i < 200; i++)
            total += exp(-i * 0.01) * sin(i + round) + log(i);
        total += real[5] + product[round % SIDE][3];
    }
    printf("%.5f\n", total);
    return 0;
}

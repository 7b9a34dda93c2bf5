/* A loop over much code: the library's snprintf, sscanf and strftime. */
#include "random.h"

#include <stdio.h>
#include <string.h>
#include <time.h>

int main(void)
{
    unsigned total = 0;
    for (unsigned i = 0; i < 24000; i++) {
        char line[200], word[50];
        unsigned value = next_random();
        int whole = 0;
        double real = 0;
        snprintf(line, sizeof line, "%u %s %08x %g|%-10u", value >> 9, value & 64 ? "alpha" : "be",
                 value, (value >> 8) / 37.0, i);
        sscanf(line, "%d %49s %*x %lf", &whole, word, &real);
        total += whole + strlen(word) + (int)real;
        time_t moment = value >> 2;
        total += strftime(line, sizeof line, "%c %j", gmtime(&moment));
        total += strstr(line, "Mar") != NULL;
    }
    printf("%u\n", total);
    return 0;
}

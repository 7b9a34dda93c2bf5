#include "api.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

extern char linked_value[];

int main(int argc, char **argv)
{
    const char *job = argc > 1 ? argv[1] : "step";
    if (strcmp(job, "step") == 0) {
        for (int value; scanf("%d", &value) == 1;)
            printf("%d\n", add_step(value));
    } else if (strcmp(job, "flags") == 0) {
        printf("%s %d %s %s\n", GREETING, (int)linked_value, getenv("WHO"), argv[2]);
        fputs("to stderr\n", stderr);
        return 3;
    } else if (strcmp(job, "third") == 0) {
        printf("One   THIRD is\n%.7f\n", 1.0 / 3);
    } else if (strcmp(job, "count") == 0) {
        int count = 0;
        while (getchar() != EOF)
            count++;
        printf("%d\n", count);
    } else if (strcmp(job, "copy") == 0) {
        FILE *from = fopen("in/list.txt", "r"), *to = fopen("copy.txt", "w");
        for (int c; (c = fgetc(from)) != EOF;)
            fputc(c, to);
    } else {
        volatile int *board = (int *)0x40000000;
        *board = 7;
        void *block = malloc(2 << 20);
        printf("%d %d\n", *board, block == NULL);
        free(block);
    }
    return 0;
}

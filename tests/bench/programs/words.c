/* Strings and chained buckets: counting the words of a text. */
#include "random.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct Word {
    struct Word *next;
    unsigned count;
    char text[12];
} Word;

static char text[1 << 20];
static Word *buckets[128];

static unsigned count_word(const char *word)
{
    unsigned hash = 0;
    for (const char *c = word; *c; c++)
        hash = hash * 31 + (unsigned char)*c;
    Word **place = &buckets[hash % 128];
    while (*place && strcmp((*place)->text, word) != 0)
        place = &(*place)->next;
    if (!*place) {
        *place = calloc(1, sizeof **place);
        memcpy((*place)->text, word, strlen(word));
    }
    return ++(*place)->count;
}

int main(void)
{
    unsigned total = 0;
    for (int round = 0; round < 5; round++) {
        random_text(text, sizeof text);
        for (char *word = strtok(text, " \n"); word; word = strtok(NULL, " \n"))
            total += count_word(word);
    }
    printf("%u\n", total);
    return 0;
}

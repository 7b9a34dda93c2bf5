/* Pointer chasing, with malloc and free: a binary search tree. */
#include "random.h"

#include <stdio.h>
#include <stdlib.h>

typedef struct Node {
    struct Node *left, *right;
    uint32_t key, count;
} Node;

static void insert(Node **place, uint32_t key)
{
    while (*place && (*place)->key != key)
        place = key < (*place)->key ? &(*place)->left : &(*place)->right;
    if (!*place) {
        *place = calloc(1, sizeof **place);
        (*place)->key = key;
    }
    (*place)->count++;
}

static uint32_t sum_and_free(Node *node, uint32_t depth)
{
    if (!node)
        return 0;
    uint32_t sum = sum_and_free(node->left, depth + 1) + sum_and_free(node->right, depth + 1);
    sum += node->count * depth;
    free(node);
    return sum;
}

int main(void)
{
    uint32_t total = 0;
    for (int round = 0; round < 12; round++) {
        Node *root = NULL;
        for (int i = 0; i < 100000; i++)
            insert(&root, next_random() >> 17);
        total += sum_and_free(root, 1);
    }
    printf("%lu\n", (unsigned long)total);
    return 0;
}

/* Pointer chasing in real code: libiberty's splay tree, hash table and Fibonacci heap. */
#include "random.h"

#include <fibheap.h>
#include <hashtab.h>
#include <libiberty.h>
#include <splay-tree.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

void *xmalloc(size_t size)
{
    return malloc(size);
}

void *xcalloc(size_t count, size_t size)
{
    return calloc(count, size);
}

void *xrealloc(void *block, size_t size)
{
    return realloc(block, size);
}

/* The hash table keeps the smallest values for itself. */
static uintptr_t next_key(void)
{
    return (next_random() >> 12) + 8;
}

int main(void)
{
    unsigned total = 0;
    for (int round = 0; round < 6; round++) {
        splay_tree tree = splay_tree_new(splay_tree_compare_ints, NULL, NULL);
        htab_t table = htab_create(7, htab_hash_pointer, htab_eq_pointer, NULL);
        fibheap_t heap = fibheap_new();
        for (int i = 0; i < 8000; i++) {
            uintptr_t key = next_key();
            splay_tree_insert(tree, key, i);
            *htab_find_slot(table, (void *)key, INSERT) = (void *)key;
            fibheap_insert(heap, key, (void *)key);
        }
        for (int i = 0; i < 20000; i++) {
            uintptr_t key = next_key();
            total +=
                (splay_tree_lookup(tree, key) != NULL) + (htab_find(table, (void *)key) != NULL);
        }
        while (!fibheap_empty(heap))
            total = total * 3 + (uintptr_t)fibheap_extract_min(heap);
        splay_tree_delete(tree);
        htab_delete(table);
        fibheap_delete(heap);
    }
    printf("%u\n", total);
    return 0;
}

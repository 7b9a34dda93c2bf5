/* Branches that cannot be guessed: insertion sort, heapsort, quicksort and a list's merge sort. */
#include "random.h"

#include <stdio.h>

enum { COUNT = 50000 };

typedef struct Node {
    struct Node *next;
    int value;
} Node;

static int first[COUNT], second[COUNT];
static Node nodes[COUNT];

static void swap(int *a, int *b)
{
    int held = *a;
    *a = *b;
    *b = held;
}

static void insertion_sort(int *values, int count)
{
    for (int i = 1; i < count; i++) {
        int value = values[i], place = i;
        for (; place > 0 && values[place - 1] > value; place--)
            values[place] = values[place - 1];
        values[place] = value;
    }
}

static void sift(int *values, int parent, int count)
{
    for (int child = 2 * parent + 1; child < count; parent = child, child = 2 * parent + 1) {
        if (child + 1 < count && values[child + 1] > values[child])
            child++;
        if (values[parent] >= values[child])
            break;
        swap(&values[parent], &values[child]);
    }
}

static void heap_sort(int *values, int count)
{
    for (int i = count / 2; i-- > 0;)
        sift(values, i, count);
    while (--count > 0) {
        swap(&values[0], &values[count]);
        sift(values, 0, count);
    }
}

static void quick_sort(int *values, int low, int high)
{
    if (low >= high)
        return;
    int pivot = values[(low + high) / 2], i = low, j = high;
    while (i <= j) {
        while (values[i] < pivot)
            i++;
        while (values[j] > pivot)
            j--;
        if (i <= j)
            swap(&values[i++], &values[j--]);
    }
    quick_sort(values, low, j);
    quick_sort(values, i, high);
}

static Node *merge_sort(Node *list)
{
    if (!list || !list->next)
        return list;
    Node *middle = list;
    for (Node *fast = list->next; fast && fast->next; fast = fast->next->next)
        middle = middle->next;
    Node *right = merge_sort(middle->next);
    middle->next = NULL;
    Node *left = merge_sort(list), *head, **tail = &head;
    for (; left && right; tail = &(*tail)->next) {
        if (left->value < right->value) {
            *tail = left;
            left = left->next;
        } else {
            *tail = right;
            right = right->next;
        }
    }
    *tail = left ? left : right;
    return head;
}

int main(void)
{
    unsigned total = 0;
    for (int round = 0; round < 6; round++) {
        for (int i = 0; i < COUNT; i++) {
            nodes[i].value = first[i] = second[i] = (int)(next_random() >> 8);
            nodes[i].next = i + 1 < COUNT ? &nodes[i + 1] : NULL;
        }
        insertion_sort(second, 1500);
        heap_sort(first, COUNT);
        quick_sort(second, 0, COUNT - 1);
        total += first[77] + second[99] + merge_sort(nodes)->value;
    }
    printf("%u\n", total);
    return 0;
}

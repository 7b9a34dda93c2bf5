/* A switch in a loop: a small stack machine that sums the digits of many numbers. */
#include <stdio.h>

enum { PUSH, LOAD, STORE, ADD, DIVIDE_TEN, LAST_DIGIT, LESS, JUMP_IF, HALT };
enum { N, REST, SUM };

// clang-format off
static const int code[] = {
    LOAD, N, STORE, REST,
    LOAD, REST, LAST_DIGIT, LOAD, SUM, ADD, STORE, SUM,
    LOAD, REST, DIVIDE_TEN, STORE, REST, LOAD, REST, JUMP_IF, 4,
    LOAD, N, PUSH, 1, ADD, STORE, N, LOAD, N, PUSH, 400000, LESS, JUMP_IF, 0,
    HALT,
};

static int run(const int *program)
{
    int variables[3] = {0}, stack[8] = {0}, *top = stack;
    for (const int *next = program;;) {
        switch (*next++) {
        case PUSH:       *++top = *next++; break;
        case LOAD:       *++top = variables[*next++]; break;
        case STORE:      variables[*next++] = *top--; break;
        case ADD:        top--; top[0] += top[1]; break;
        case DIVIDE_TEN: *top /= 10; break;
        case LAST_DIGIT: *top %= 10; break;
        case LESS:       top--; top[0] = top[0] < top[1]; break;
        case JUMP_IF:    next = *top-- ? program + *next : next + 1; break;
        default:         return variables[SUM];
        }
    }
}
// clang-format on

int main(void)
{
    printf("%d\n", run(code));
    return 0;
}

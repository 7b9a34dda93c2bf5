#include "sim/call_stack.h"

#include <stdlib.h>
#include <string.h>

enum {
    FIRST_CAPACITY = 64,
    /* So many calls in a row with one sp are a loop written with bl, and not recursion. */
    MAX_RUN = 1 << 16,
    KEPT_AT_BASE = 16,
};

static size_t capacity(const CallStack *stack)
{
    return stack->frames ? (size_t)(stack->limit - stack->frames) + 1 : 0;
}

bool call_stack_reserve(CallStack *stack, size_t count)
{
    if (count <= capacity(stack))
        return true;
    if (stack->vfp) {
        void *vfp = realloc(stack->vfp, count * sizeof *stack->vfp);
        if (!vfp)
            return false;
        stack->vfp = vfp;
    }
    size_t depth = stack->frames ? call_stack_depth(stack) : 0;
    Frame *frames = realloc(stack->frames, count * sizeof *frames);
    if (!frames)
        return false;
    stack->frames = frames;
    stack->top = frames + depth;
    stack->limit = frames + count - 1;
    return true;
}

bool call_stack_init(CallStack *stack, size_t depth)
{
    *stack = (CallStack){.most = depth + FIRST_CAPACITY};
    if (!call_stack_reserve(stack, FIRST_CAPACITY))
        return false;
    *stack->top = (Frame){0};
    return true;
}

void call_stack_release(CallStack *stack)
{
    free(stack->frames);
    free(stack->vfp);
}

static void drop(CallStack *stack, size_t first, size_t count)
{
    size_t above = call_stack_depth(stack) + 1 - (first + count);
    memmove(&stack->frames[first], &stack->frames[first + count], above * sizeof(Frame));
    if (stack->vfp)
        memmove(&stack->vfp[first], &stack->vfp[first + count], above * sizeof *stack->vfp);
    stack->top -= count;
    stack->lossy = true;
}

/* In a recursion, the forgotten calls will seem to return from the frames that are kept. */
static void forget_oldest(CallStack *stack, size_t count)
{
    drop(stack, KEPT_AT_BASE, count);
    for (size_t i = 1; i < KEPT_AT_BASE; i++)
        stack->frames[i].flags |= FRAME_UNCHECKED;
}

static void make_room(CallStack *stack)
{
    size_t count = capacity(stack), run = 1;
    while (run < count && stack->top[-(ptrdiff_t)run].sp == stack->top->sp)
        run++;
    size_t doubled = count * 2 < stack->most ? count * 2 : stack->most;
    if (run >= MAX_RUN)
        drop(stack, count - run + KEPT_AT_BASE, run / 2);
    else if (doubled <= count || !call_stack_reserve(stack, doubled))
        forget_oldest(stack, count / 2);
}

Frame *call_stack_push(CallStack *stack)
{
    if (stack->top == stack->limit)
        make_room(stack);
    return ++stack->top;
}

uint64_t *call_stack_vfp(CallStack *stack, const Frame *frame)
{
    if (!stack->vfp)
        stack->vfp = calloc(stack->limit - stack->frames + 1, sizeof *stack->vfp);
    return stack->vfp ? stack->vfp[frame - stack->frames] : NULL;
}

Frame *call_stack_find_outer(const CallStack *stack, uint32_t target, uint32_t sp)
{
    for (Frame *frame = stack->top; frame > stack->frames && frame->sp <= sp; frame--)
        if (frame->return_address == target && frame->sp == sp)
            return frame;
    return NULL;
}

void call_stack_unwind(CallStack *stack, uint32_t sp)
{
    while (stack->top > stack->frames && stack->top->sp <= sp)
        stack->top--;
}

/* The shadow call stack: one frame for each call that has not returned. */
#ifndef SIM_CALL_STACK_H
#define SIM_CALL_STACK_H

#include "sim/isa/insn.h"

#include <stddef.h>

enum {
    FRAME_HAND = 1 << 0,      /* the callee is hand-written */
    FRAME_REGISTERS = 1 << 1, /* `saved` and the fields after it are filled in */
    FRAME_UNCHECKED = 1 << 2, /* a debugger made the call, or the frame may be stale */
    FRAME_VFP = 1 << 3,       /* the callee wrote d8-d15, and their old values were put aside */
    FRAME_FROM_HAND = 1 << 4, /* the caller is hand-written */
    FRAME_TAIL = 1 << 5,      /* the hand-written callee has left for the library by a jump */
};

typedef struct Frame {
    uint32_t return_address; /* plus 1 for Thumb */
    uint32_t sp;             /* at the call */
    uint32_t entry;          /* plus 1 for Thumb */
    uint16_t flags;
    uint16_t call_size; /* the call instruction lies this far before return_address, or 0 */
    const void *resume; /* the decoded cache's slot for return_address, or NULL */
    uint32_t saved[8];  /* r4-r11 at the call */
    RegisterSet unset;  /* the registers that had no value at the call */
    uint32_t call;      /* the address of the call instruction; see frame_call */
} Frame;

typedef struct CallStack {
    /* frames[0] stands for the program's entry point, and is never popped. */
    Frame *frames, *top, *limit;
    uint64_t (*vfp)[8]; /* d8-d15 for each frame with FRAME_VFP; NULL until one has it */
    size_t most;        /* frames that it may grow to */
    bool lossy;         /* frames were dropped to bound the depth */
} CallStack;

static inline size_t call_stack_depth(const CallStack *stack)
{
    return (size_t)(stack->top - stack->frames);
}

/* The address of the instruction that made a frame's call. */
static inline uint32_t frame_call(const Frame *frame)
{
    return frame->call_size ? (frame->return_address & ~1u) - frame->call_size : frame->call;
}

/* Once there are more than about `depth` frames, the older half are forgotten. */
bool call_stack_init(CallStack *stack, size_t depth);
void call_stack_release(CallStack *stack);

/* Makes room for this many frames, the root included. */
bool call_stack_reserve(CallStack *stack, size_t count);

/* Never fails: when the stack cannot grow, it gives up frames that are unlikely to return. */
Frame *call_stack_push(CallStack *stack);

/* Where a frame's d8-d15 are put aside, or NULL if the host is out of memory. */
uint64_t *call_stack_vfp(CallStack *stack, const Frame *frame);

/* The frame that a jump to `target` with this sp returns from, past frames that never will. */
Frame *call_stack_find_outer(const CallStack *stack, uint32_t target, uint32_t sp);

/* Drops the frames that sp has left behind, as after longjmp or an exception. */
void call_stack_unwind(CallStack *stack, uint32_t sp);

#endif

#include "tests/unit/support/same_state.h"

#include <check.h>
#include <string.h>

/* A passing ck_assert costs a system call, and these run millions of times. */
#define SAME(field)                                                                                \
    if (a->field != b->field)                                                                      \
    ck_abort_msg("%s: %#llx and %#llx, at %#x after %llu instructions", #field,                    \
                 (unsigned long long)a->field, (unsigned long long)b->field, a->cpu.r[REG_PC],     \
                 (unsigned long long)a->progress.instructions)

void assert_same_place(const Machine *a, const Machine *b)
{
    SAME(progress.instructions);
    SAME(stop.reason);
    SAME(stop.pc);
    SAME(stop.address);
    for (int i = 0; i <= REG_NONE; i++)
        SAME(cpu.r[i]);
    for (int i = 0; i < 32; i++)
        SAME(cpu.d[i]);
    SAME(cpu.fpscr);
    if (cpu_status(&a->cpu) != cpu_status(&b->cpu))
        ck_abort_msg("status %#x and %#x", cpu_status(&a->cpu), cpu_status(&b->cpu));

    size_t depth = call_stack_depth(&a->calls);
    if (depth != call_stack_depth(&b->calls))
        ck_abort_msg("%zu and %zu frames, at %#x", depth, call_stack_depth(&b->calls),
                     a->cpu.r[REG_PC]);
    for (size_t i = depth > 8 ? depth - 8 : 0; i <= depth; i++) {
        SAME(calls.frames[i].return_address);
        SAME(calls.frames[i].sp);
        SAME(calls.frames[i].entry);
        if (frame_call(&a->calls.frames[i]) != frame_call(&b->calls.frames[i]))
            ck_abort_msg("frame %zu was called from elsewhere, at %#x", i, a->cpu.r[REG_PC]);
    }
}

void assert_same_state(const Machine *a, const Machine *b)
{
    assert_same_place(a, b);
    if (a->stop.reason == STOP_NONE)
        SAME(progress.checks.unset);
}

void assert_same_memory(Machine *a, Machine *b, uint32_t start, uint32_t size)
{
    static PageCopy first, second;
    for (uint32_t page = start & -MEM_PAGE_SIZE; page < start + size; page += MEM_PAGE_SIZE) {
        mem_save_page(&a->memory, page, &first);
        mem_save_page(&b->memory, page, &second);
        if (memcmp(&first, &second, sizeof first) == 0)
            continue;
        for (size_t i = 0; i < MEM_PAGE_SIZE; i++)
            if (first.data[i] != second.data[i] ||
                (first.shadow[i] ^ second.shadow[i]) & (SHADOW_UNSET | SHADOW_POISON | SHADOW_LINK))
                ck_abort_msg("memory differs at %#zx: %#x/%#x and %#x/%#x", page + i, first.data[i],
                             first.shadow[i], second.data[i], second.shadow[i]);
    }
}

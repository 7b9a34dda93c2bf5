/* Two small machines that differ only in their engine, and are compared whenever they stop. */
#ifndef TESTS_UNIT_SUPPORT_PAIR_H
#define TESTS_UNIT_SUPPORT_PAIR_H

#include "sim/machine.h"

#include <glib.h>

/* The word at DATA + 0x820 has no value, and the one at DATA + 0x7d0 is poisoned. */
enum { CODE = 0x10000, DATA = 0x80000, STACK = 0x81000, END = 0x82000 };

/* The bits of a seed that choose what it tries. */
enum {
    WITH_THUMB = 1 << 0,
    WITH_HAND = 1 << 1, /* in the first half of the code */
    WITH_UNALIGNED = 1 << 2,
    WITH_DEBUGGER = 1 << 3,
    WITH_WRITABLE_CODE = 1 << 4,
    WITH_NARROW_WINDOW = 1 << 5, /* which leaves out the stack; in Thumb, also the M profile */
    EVERY_MIX = 1 << 6,
};

enum { STEPPED, FAST };

typedef struct Pair {
    Machine *machines[2];
    GString *logs[2]; /* what each has said through its hooks */
    unsigned mix;
    uint32_t code_size;
    bool compares_blame; /* the earlier lines that the convention checks name must agree too */
    CodeRange hand;
    Routine routines[2];
} Pair;

/* EVERY_MIX, unless FAST_PATH_SEEDS asks for more. */
int pair_seed_count(void);

Pair *pair_create(unsigned mix, const void *code, uint32_t size);

/* From unified assembly for ARMv7, linked with the libgcc that the flags choose. */
Pair *pair_assemble(unsigned mix, const char *flags, const char *source);

void pair_destroy(Pair *pair);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Pair, pair_destroy)

/* The last few hundred instructions of an exact count are always stepped. A slice ends where the
 * fast path does, and so shows the state that it leaves. */
void pair_run(Pair *pair, uint64_t count);
void pair_run_slice(Pair *pair, uint64_t slice);

/* Changes one of the things that a debugger or the host can, keeping a few points in place. */
void pair_interfere(Pair *pair, uint32_t seed);

/* As GDB does, to go on from a breakpoint or a watchpoint. */
void pair_step_over_point(Pair *pair);

#endif

/* What the loader knows about the program's code: who wrote each part, and its routines. */
#ifndef SIM_CODE_MAP_H
#define SIM_CODE_MAP_H

#include "sim/isa/insn.h"

#include <stddef.h>

typedef enum CodeKind {
    CODE_LIBRARY,  /* anything not listed */
    CODE_COMPILED, /* the user's C or C++ */
    CODE_HAND,     /* the user's assembly: the only code that the costly checks judge */
    CODE_DATA,     /* data or padding in a section of hand-written code; never executed */
} CodeKind;

typedef struct CodeRange {
    uint32_t start, end;
    CodeKind kind;
    uint32_t first_trait; /* for hand-written code: where its part of CodeMap.traits begins */
} CodeRange;

/* What is known of one halfword of hand-written code. */
enum {
    TRAIT_ARM = 1 << 0, /* it was assembled for this state */
    TRAIT_THUMB = 1 << 1,
    TRAIT_LABEL = 1 << 2, /* it has a name, or the program jumps here or takes this address */
    TRAIT_DATA = 1 << 3,  /* it was written as data, though it could be run */
    TRAIT_SECOND_HALF = 1 << 4,
};

typedef enum Role {
    ROLE_PLAIN,
    ROLE_DIVIDE,      /* the library's division, with the divisor in r1 */
    ROLE_DIVIDE_LONG, /* likewise in r2 and r3 */
    ROLE_EXIT,        /* _exit: a branch to itself here ends the program with r0 */
} Role;

typedef struct Routine {
    uint32_t start, end;
    Role role;
    RegisterSet scratch; /* for a library routine: what it leaves without a value, if it returns */
    RegisterSet arguments; /* for a library routine: what it is known to read */
    uint16_t waived;       /* a bit for each Check that does not apply here */
} Routine;

/* Ranges and routines are sorted and disjoint. The arrays must outlive the machine. */
typedef struct CodeMap {
    const CodeRange *ranges;
    size_t range_count;
    const Routine *routines;
    size_t routine_count;
    const uint8_t *traits; /* may be NULL */
} CodeMap;

/* Both ignore the Thumb bit, and return NULL if nothing covers the address. */
const CodeRange *code_range(const CodeMap *map, uint32_t address);
const Routine *code_routine(const CodeMap *map, uint32_t address);

/* The space between ranges, around an address that none covers. */
CodeRange code_gap(const CodeMap *map, uint32_t address);

CodeKind code_kind(const CodeMap *map, uint32_t address);
unsigned code_traits(const CodeMap *map, uint32_t address);

static inline bool code_is_users(const CodeMap *map, uint32_t address)
{
    CodeKind kind = code_kind(map, address);
    return kind == CODE_HAND || kind == CODE_COMPILED;
}

#endif

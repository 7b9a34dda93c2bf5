/* The path that a block takes through the program, while gather.c reads it. */
#ifndef SIM_FAST_ROUTE_H
#define SIM_FAST_ROUTE_H

#include "sim/fast/block.h"

typedef struct Route {
    Machine *m;
    Block *block;
    uint32_t address; /* of the next instruction, plus 1 for Thumb */
    uint8_t it;
    unsigned instructions; /* so far */
    bool jumped;           /* it does not follow the last in memory */
    unsigned holding;      /* a bit for each Condition that is known to hold */
    float chance;          /* that a run of the block comes this far */
    const Item *caller;    /* the innermost call in the block that has not returned */
    const Item *lap;       /* where the latest copy of a repeated loop begins */
} Route;

/* False if the instruction cannot be in this block. */
bool route_fetch(const Route *route, uint32_t address, uint8_t it, Fetched *fetched);

/* Adds an item that is no instruction, in the place of this one. */
Item *route_add(Route *route, ItemRole role, const Fetched *place, Insn insn);

/* Before an instruction is added, settles its condition if that is worth an exit. It then has
 * none, and is a NOP if it would have failed. */
void route_settle_condition(Route *route, Fetched *fetched);

/* Adds an instruction, and moves on to the likeliest next. False if the block ends. */
bool route_follow(Route *route, Item item);

/* Adds the idiom that begins with this instruction, if one does. */
bool route_follow_idiom(Route *route, const Fetched *first);

/* Whether the block had better end by joining another than go on. */
bool route_has_arrived(Route *route);

#endif

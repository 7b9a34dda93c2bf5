/* How the host reaches guest memory while it answers a trap.
 *
 * Every pointer and length is checked as the guest's own access would be. Every change is an
 * Effect, which Hooks.effect can keep and guest_apply can repeat, so that history replays a trap
 * without asking the host again. A function that fails has recorded the fault in m->stop. */
#ifndef SIM_GUEST_H
#define SIM_GUEST_H

#include "sim/machine.h"

typedef enum EffectKind {
    EFFECT_READ, /* changes nothing, but a watchpoint may meet it */
    EFFECT_WRITE,
    EFFECT_MAP,
    EFFECT_PROTECT,
    EFFECT_UNMAP,
    EFFECT_MARK,
    EFFECT_CHARGE,
} EffectKind;

struct Effect {
    EffectKind kind;
    uint32_t address, size;           /* EFFECT_CHARGE has its instructions in size */
    uint8_t permissions, region_kind; /* EFFECT_MAP and EFFECT_PROTECT */
    uint8_t set, clear;               /* EFFECT_MARK: SHADOW_UNSET and SHADOW_POISON */
    const void *bytes;                /* EFFECT_WRITE, which here ignores permissions */
};

bool guest_apply(Machine *m, const Effect *effect);

/* Whether the guest could make this access. */
bool guest_check(Machine *m, uint32_t address, uint32_t size, Access access);

bool guest_read(Machine *m, uint32_t address, void *buffer, uint32_t size);
bool guest_write(Machine *m, uint32_t address, const void *buffer, uint32_t size);

/* The length of the string at `address`, or `limit` if it has no zero before that. */
bool guest_string_length(Machine *m, uint32_t address, uint32_t limit, uint32_t *length);

#endif

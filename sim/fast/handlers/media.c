/* The handlers for UNIT_MEDIA. */
#include "sim/exec/media.h"
#include "sim/exec/units.h"
#include "sim/fast/handlers/handlers.h"
#include "sim/fast/handlers/instantiate.h"

int64_t general_media(STATE_PARAMETERS)
{
    media_execute(m, &slot_info(m, slot)->fetched.insn);
    return dispatch(STATE_AT(slot + 1));
}

ALWAYS_INLINE int64_t perform(STATE_PARAMETERS, Insn insn, Variant variant)
{
    if (variant != VARIANT_PLAIN)
        insn.imm =
            LANES_UNSIGNED | (variant == VARIANT_WRAPPING ? LANES_WRAPPING : LANES_SATURATING);
    m->cpu.r[insn.rd] = media_result(&m->cpu, &insn);
    return dispatch(STATE_AT(slot + 1));
}

INSTANTIATE(media_kinds, MEDIA_KINDS, perform);

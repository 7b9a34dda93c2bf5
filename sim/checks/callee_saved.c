#include "sim/checks/callee_saved.h"

#include "sim/checks/report.h"
#include "sim/checks/stack_slots.h"
#include "sim/exec/step.h"
#include "sim/exec/transfer.h"

#include <stdlib.h>

enum { FIRST_SAVED = 4, FIRST_SAVED_VFP = 8, SAVED_COUNT = 8 };

void callee_saved_keep_vfp(Machine *m)
{
    Frame *frame = m->calls.top;
    if (frame->flags & FRAME_VFP || !(frame->flags & FRAME_HAND))
        return;
    uint64_t *kept = call_stack_vfp(&m->calls, frame);
    if (kept) {
        memcpy(kept, &m->cpu.d[FIRST_SAVED_VFP], SAVED_COUNT * sizeof *kept);
        frame->flags |= FRAME_VFP;
    }
}

/* The first write if the register had not been saved by then, or else the last, which should have
 * restored it. 0 if the routine has none, and only passes on what a callee did. Only uses of the
 * stack have exact times, so other writes are put in order by address. */
static uint32_t blame(const Trail *trail, RegisterSet reg)
{
    const Visit *first = NULL, *furthest = NULL, *save = NULL;
    for (const Visit *visit = trail->visits; visit < trail->visits + trail->count; visit++) {
        const Insn *insn = &visit->insn;
        if (insn_writes(insn) & reg && (!first || visit->address < first->address))
            first = visit;
        if (insn_writes(insn) & reg && !insn_addresses_stack(insn) &&
            (!furthest || visit->address > furthest->address))
            furthest = visit;
        if (insn_addresses_stack(insn) && insn_transferred(insn) & reg && op_stores(insn->op) &&
            (!save || visit->address < save->address))
            save = visit;
    }
    const Visit *last = trail_last_write(trail, reg, UINT64_MAX);
    if (!first || !last)
        return 0;
    if (!save || first->address < save->address)
        return first->address;
    return (furthest && !insn_addresses_stack(&last->insn) ? furthest : last)->address;
}

static void describe_core(const Machine *m, const Frame *frame, const Trail *trail, Stop *finding)
{
    for (unsigned reg = FIRST_SAVED + SAVED_COUNT; reg-- > FIRST_SAVED;) {
        uint32_t expected = frame->saved[reg - FIRST_SAVED];
        uint32_t origin = m->cpu.r[reg] != expected ? blame(trail, 1u << reg) : 0;
        if (origin)
            *finding = (Stop){.reason = STOP_CALLEE_SAVED,
                              .registers = finding->registers | 1u << reg,
                              .reg = reg,
                              .value = m->cpu.r[reg],
                              .expected = expected,
                              .origin = origin};
    }
}

/* The first of d8-d15 that has changed, or 0. */
static unsigned changed_vfp(Machine *m, const Frame *frame)
{
    const uint64_t *kept = frame->flags & FRAME_VFP ? call_stack_vfp(&m->calls, frame) : NULL;
    for (unsigned i = 0; kept && i < SAVED_COUNT; i++)
        if (kept[i] != m->cpu.d[FIRST_SAVED_VFP + i])
            return FIRST_SAVED_VFP + i;
    return 0;
}

bool callee_saved_check(Machine *m, const Frame *frame)
{
    unsigned vfp = changed_vfp(m, frame);
    if (!vfp && memcmp(frame->saved, &m->cpu.r[FIRST_SAVED], sizeof frame->saved) == 0)
        return true;
    if (!check_applies(m, CHECK_CALLEE_SAVED, step_address(m)))
        return true;

    Trail trail = trail_of(m, frame);
    Stop finding = {.reason = STOP_NONE};
    if (vfp)
        finding = (Stop){.reason = STOP_CALLEE_SAVED,
                         .registers = SET_D8_D15,
                         .reg = STOP_REG_D0 + vfp,
                         .origin = blame(&trail, SET_D8_D15)};
    describe_core(m, frame, &trail, &finding);
    free(trail.visits);
    if (finding.reason != STOP_NONE)
        return check_report(m, finding);
    check_found_nothing(m, CHECK_CALLEE_SAVED, step_address(m));
    return true;
}

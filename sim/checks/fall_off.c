#include "sim/checks/fall_off.h"

#include "sim/checks/checks.h"
#include "sim/checks/return.h"

bool fall_off_ends_at(const Machine *m, uint32_t address)
{
    const CodeRange *range = code_range(&m->config.code, address - 2);
    return range && range->kind == CODE_HAND && range->end == address;
}

static bool in_outermost_routine(const Machine *m)
{
    const Frame *frame = m->calls.frames;
    while (frame < m->calls.top && !code_is_users(&m->config.code, frame->entry))
        frame++;
    while (++frame <= m->calls.top)
        if (!return_frame_is_goto(m, frame))
            return false;
    return true;
}

void fall_off_report(Machine *m, uint32_t end)
{
    Stop stop = {
        .reason = STOP_RAN_OFF_ROUTINE, .pc = end - (m->cpu.thumb ? 2 : 4), .address = end};
    if (in_outermost_routine(m)) {
        stop.reason = STOP_RAN_OFF_END;
        if (!check_report(m, stop))
            return;
        stop.reason = STOP_ENDED_OFF_END;
    }
    machine_stop(m, stop);
}

#include "sim/checks/report.h"

#include "sim/exec/step.h"

#include <stdlib.h>

enum {
    SETTLED = 256,          /* visits after which a place has no more to say */
    MAX_LIBRARY_DEPTH = 64, /* how far to look for the user's call */
};

static uint64_t place_key(Check check, uint32_t address, unsigned detail)
{
    return (uint64_t)(check + 1) << 48 | (uint64_t)detail << 32 | address;
}

static Place *probe(const CheckLog *log, uint64_t key)
{
    size_t i = key * UINT64_C(0x9e3779b97f4a7c15) >> 32;
    while (log->places[i %= log->capacity].key && log->places[i].key != key)
        i++;
    return &log->places[i];
}

static bool is_settled(const CheckLog *log, uint64_t key)
{
    return log->capacity && probe(log, key)->visits >= SETTLED;
}

static bool grow(CheckLog *log)
{
    CheckLog old = *log;
    Place *places = calloc(old.capacity * 2 + 16, sizeof *places);
    if (!places)
        return false;
    log->places = places;
    log->capacity = old.capacity * 2 + 16;
    for (size_t i = 0; i < old.capacity; i++)
        if (old.places[i].key)
            *probe(log, old.places[i].key) = old.places[i];
    free(old.places);
    return true;
}

static void visit(CheckLog *log, uint64_t key, unsigned visits)
{
    if (log->count * 2 >= log->capacity && !grow(log))
        return;
    Place *place = probe(log, key);
    log->count += !place->key;
    place->key = key;
    place->visits += visits;
}

const Frame *check_tail_call_of(const Machine *m, const Frame *frame)
{
    const CheckState *state = &m->progress.checks;
    bool latest = frame->flags & FRAME_TAIL && m->calls.frames + state->tail_depth == frame;
    return latest ? &state->tail_call : NULL;
}

const Frame *check_library_call(const Machine *m)
{
    const CodeMap *code = &m->config.code;
    const Fetched *current = m->step->current;
    if (code->range_count == 0 ||
        (current ? current->kind != CODE_LIBRARY : code_is_users(code, step_address(m))))
        return NULL;
    const Frame *frame = m->calls.top;
    for (int i = 0; i < MAX_LIBRARY_DEPTH && frame > m->calls.frames; i++, frame--) {
        if (code_is_users(code, frame->entry))
            return check_tail_call_of(m, frame);
        if (frame->flags & FRAME_FROM_HAND)
            return frame;
    }
    return NULL;
}

uint32_t check_place(const Machine *m)
{
    const Frame *call = check_library_call(m);
    return call ? frame_call(call) : step_address(m);
}

static bool is_on(const Machine *m, Check check, uint32_t place)
{
    const Routine *routine = code_routine(&m->config.code, place);
    return m->config.levels[check] != LEVEL_OFF && !(routine && routine->waived >> check & 1);
}

bool check_applies(const Machine *m, Check check, uint32_t place)
{
    return is_on(m, check, place) && (m->config.levels[check] == LEVEL_STOP ||
                                      !is_settled(&m->log, place_key(check, place, 0)));
}

void check_found_nothing(Machine *m, Check check, uint32_t place)
{
    visit(&m->log, place_key(check, place, 0), 1);
}

static bool is_grave(const Machine *m, const Stop *finding)
{
    return finding->reason == STOP_RETURN_LOST_LR ||
           (stop_check(finding) == CHECK_RETURN && !is_code(m, finding->address));
}

/* One mistake gives one warning, however many instructions go on to use its value. */
static uint64_t finding_key(const Stop *finding, uint32_t place)
{
    Check check = stop_check(finding);
    if (check == CHECK_SCRATCH)
        return place_key(check, finding->origin, finding->reg + 1);
    if (check == CHECK_UNINIT && finding->origin)
        return place_key(check, finding->origin, 1);
    return place_key(check, place, 0);
}

bool check_report(Machine *m, Stop finding)
{
    Check check = stop_check(&finding);
    bool at_current = finding.pc == 0 || finding.pc == step_address(m);
    uint32_t place = at_current ? check_place(m) : finding.pc;
    if (!is_on(m, check, place))
        return true;
    finding.callee = m->step->current ? m->step->callee : 0;
    Level level = m->config.levels[check];
    if (level == LEVEL_STOP || (level == LEVEL_GRAVE && is_grave(m, &finding)))
        return machine_stop(m, finding);

    uint64_t key = finding_key(&finding, place);
    if (is_settled(&m->log, key))
        return true;
    if (m->step->in_place)
        return false;
    visit(&m->log, key, SETTLED);
    if (m->hooks.warn) {
        uint32_t pc = m->cpu.r[REG_PC];
        m->cpu.r[REG_PC] = step_address(m);
        if (at_current)
            finding.pc = step_address(m);
        m->hooks.warn(m->hooks.warn_context, m, &finding);
        m->cpu.r[REG_PC] = pc;
    }
    return true;
}

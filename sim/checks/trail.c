#include "sim/checks/trail.h"

#include "sim/exec/step.h"

#include <stdlib.h>

static size_t stamps_for(const CodeRange *range)
{
    return range->kind == CODE_HAND ? (range->end - range->start) / 2 + 1 : 0;
}

bool trail_init(Machine *m)
{
    const CodeMap *code = &m->config.code;
    size_t total = 0;
    m->log.first_stamp = malloc((code->range_count + 1) * sizeof(size_t));
    if (!m->log.first_stamp)
        return false;
    for (size_t i = 0; i < code->range_count; i++) {
        m->log.first_stamp[i] = total;
        total += stamps_for(&code->ranges[i]);
    }
    m->log.stamps = calloc(total + 1, sizeof *m->log.stamps);
    return m->log.stamps;
}

void trail_release(Machine *m)
{
    free(m->log.stamps);
    free(m->log.first_stamp);
}

uint64_t *trail_stamp(const Machine *m, const CodeRange *range, uint32_t address)
{
    size_t first = m->log.first_stamp[range - m->config.code.ranges];
    return &m->log.stamps[first + (address - range->start) / 2];
}

/* 0 for never, and for a future that a debugger has come back from. */
static uint64_t stamp_at(const Machine *m, uint32_t address)
{
    const CodeRange *range = code_range(&m->config.code, address);
    uint64_t stamp = range && range->kind == CODE_HAND ? *trail_stamp(m, range, address) : 0;
    return stamp <= m->progress.instructions + 1 ? stamp : 0;
}

typedef struct Span {
    uint32_t start, end;
    bool thumb;
} Span;

static Span span_around(const Machine *m, uint32_t address)
{
    const Routine *routine = code_routine(&m->config.code, address);
    const CodeRange *range = code_range(&m->config.code, address);
    if (!range || range->kind != CODE_HAND)
        return (Span){0};
    if (routine)
        return (Span){routine->start, routine->end, address & 1};
    return (Span){range->start, range->end, address & 1};
}

static bool may_jump(const Insn *insn)
{
    return insn_writes(insn) & 1u << REG_PC;
}

static void collect(const Machine *m, Span span, Trail *trail)
{
    uint64_t follows = 0;
    size_t run_start = trail->count;
    uint8_t it = 0;
    for (uint32_t address = span.start; address < span.end;) {
        Insn insn;
        uint32_t encoding;
        if (code_kind(&m->config.code, address) != CODE_HAND ||
            !machine_decode(m, address | span.thumb, it, &insn, &encoding)) {
            address += 2;
            follows = 0;
            continue;
        }
        uint64_t time = stamp_at(m, address);
        if (follows > time && follows <= m->progress.instructions + 1)
            time = follows;
        if (time)
            trail->visits[trail->count++] = (Visit){insn, address, time};
        if (insn.cond == COND_AL && insn_looks_like_return(&insn) && address != step_address(m))
            trail->count = run_start;
        if (may_jump(&insn))
            run_start = trail->count;
        follows = time && !may_jump(&insn) ? time + 1 : 0;
        it = it_after(&insn, it);
        address += insn.size;
    }
}

static int by_time(const void *left, const void *right)
{
    const Visit *a = left, *b = right;
    return (a->time > b->time) - (a->time < b->time);
}

Trail trail_of(const Machine *m, const Frame *frame)
{
    Span own = span_around(m, frame->entry);
    Span current = span_around(m, step_address(m) | m->cpu.thumb);
    size_t room = (own.end - own.start) / 2 + (current.end - current.start) / 2 + 2;
    Trail trail = {.visits = malloc(room * sizeof(Visit))};
    if (!trail.visits)
        return trail;
    collect(m, own, &trail);
    if (current.start != own.start)
        collect(m, current, &trail);
    qsort(trail.visits, trail.count, sizeof(Visit), by_time);

    uint64_t entered = stamp_at(m, frame->entry & ~1u);
    while (trail.first_recent < trail.count && trail.visits[trail.first_recent].time < entered)
        trail.first_recent++;
    return trail;
}

const Visit *trail_last_write(const Trail *trail, RegisterSet registers, uint64_t before)
{
    for (size_t i = trail->count; i-- > 0;)
        if (trail->visits[i].time < before && insn_writes(&trail->visits[i].insn) & registers)
            return &trail->visits[i];
    return NULL;
}

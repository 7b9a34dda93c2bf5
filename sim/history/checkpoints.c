#include "sim/history/checkpoints.h"

#include <string.h>

enum {
    SHORTEST_INTERVAL = 1 << 21, /* instructions: a few milliseconds of replay */
    BYTES_PER_INSTRUCTION = 2,   /* what can be saved in less time than an instruction takes */
    INSTRUCTIONS_PER_STORE = 4,
    AGE_PER_GAP = 3,
};

static size_t size_of(const Checkpoint *checkpoint)
{
    return snapshot_size(checkpoint->snapshot) + checkpoint->undo.bytes;
}

static Checkpoint *latest(Checkpoints *checkpoints)
{
    return &checkpoints->list[checkpoints->count - 1];
}

/* The one before it, if there is one, takes over its interval. */
static void remove_at(Checkpoints *checkpoints, size_t index)
{
    Checkpoint *checkpoint = &checkpoints->list[index];
    checkpoints->bytes -= size_of(checkpoint);
    if (index > 0) {
        PageLog *earlier = &checkpoint[-1].undo;
        checkpoints->bytes -= earlier->bytes;
        page_log_absorb(earlier, &checkpoint->undo, &checkpoints->scratch);
        checkpoints->bytes += earlier->bytes;
    }
    page_log_clear(&checkpoint->undo);
    snapshot_free(checkpoint->snapshot);
    memmove(checkpoint, checkpoint + 1, (--checkpoints->count - index) * sizeof *checkpoint);
}

void checkpoints_drop_oldest(Checkpoints *checkpoints)
{
    remove_at(checkpoints, 0);
}

void checkpoints_drop_all(Checkpoints *checkpoints)
{
    while (checkpoints->count > 0)
        checkpoints_drop_oldest(checkpoints);
}

/* The age of the gap that removing an inner checkpoint would leave, in lengths of that gap. */
static double expendability(Checkpoints *checkpoints, size_t index)
{
    const Checkpoint *checkpoint = &checkpoints->list[index];
    double age = (double)(latest(checkpoints)->moment - checkpoint[1].moment);
    return age / (double)(checkpoint[1].moment - checkpoint[-1].moment);
}

static void thin(Checkpoints *checkpoints)
{
    for (;;) {
        size_t best = 0;
        for (size_t i = 1; i + 1 < checkpoints->count; i++)
            if (!best || expendability(checkpoints, i) > expendability(checkpoints, best))
                best = i;
        bool full =
            checkpoints->bytes > checkpoints->budget || checkpoints->count == MAX_CHECKPOINTS;
        if (!full && (!best || expendability(checkpoints, best) < AGE_PER_GAP))
            return;
        remove_at(checkpoints, best);
    }
}

void checkpoints_set_budget(Checkpoints *checkpoints, size_t budget)
{
    checkpoints->budget = budget;
    if (checkpoints->bytes > budget)
        thin(checkpoints);
}

void checkpoints_save_page(Checkpoints *checkpoints, uint32_t page_address)
{
    if (checkpoints->count == 0)
        return;
    PageLog *undo = &latest(checkpoints)->undo;
    size_t before = undo->bytes;
    if (!page_log_save(undo, &checkpoints->machine->memory, page_address)) {
        checkpoints_drop_all(checkpoints);
        return;
    }
    checkpoints->bytes += undo->bytes - before;
    if (checkpoints->bytes > checkpoints->budget)
        thin(checkpoints);
}

static void before_change(void *context, uint32_t page_address)
{
    checkpoints_save_page(context, page_address);
}

void checkpoints_init(Checkpoints *checkpoints, Machine *m, size_t budget)
{
    checkpoints->machine = m;
    checkpoints->budget = budget;
    m->memory.before_change = before_change;
    m->memory.change_context = checkpoints;
}

void checkpoints_release(Checkpoints *checkpoints)
{
    checkpoints_drop_all(checkpoints);
    checkpoints->machine->memory.before_change = NULL;
}

/* What a snapshot would take now, near enough: the rest is small beside a deep call stack. */
static size_t call_stack_bytes(const Machine *m)
{
    return call_stack_depth(&m->calls) * sizeof(Frame);
}

void checkpoints_take(Checkpoints *checkpoints)
{
    Machine *m = checkpoints->machine;
    uint64_t now = m->progress.instructions;
    while (checkpoints->count > 0 && latest(checkpoints)->moment >= now)
        remove_at(checkpoints, checkpoints->count - 1);

    /* Make room first, so that the budget holds at every instant. */
    size_t budget = checkpoints->budget, needed = call_stack_bytes(m);
    checkpoints_set_budget(checkpoints, budget > needed ? budget - needed : 0);
    checkpoints->budget = budget;
    Snapshot *snapshot = needed < budget ? machine_save(m) : NULL;
    if (!snapshot) {
        checkpoints_drop_all(checkpoints);
        return;
    }
    checkpoints->list[checkpoints->count++] = (Checkpoint){.moment = now, .snapshot = snapshot};
    checkpoints->bytes += snapshot_size(snapshot);
    mem_track_changes(&m->memory);
    thin(checkpoints);
}

/* A program that scatters its stores can change all its pages again in a short while. */
void checkpoints_take_before(Checkpoints *checkpoints, uint64_t moment)
{
    uint64_t distance = moment - checkpoints->machine->progress.instructions;
    size_t much = checkpoints->budget / 4;
    if (checkpoints->count == 0 || latest(checkpoints)->undo.bytes < much ||
        distance < much / MEM_PAGE_SIZE * INSTRUCTIONS_PER_STORE)
        checkpoints_take(checkpoints);
}

bool checkpoints_due(const Checkpoints *checkpoints)
{
    if (checkpoints->count == 0)
        return true;
    const Machine *m = checkpoints->machine;
    const Checkpoint *last = &checkpoints->list[checkpoints->count - 1];
    uint64_t elapsed = m->progress.instructions - last->moment;
    return elapsed >= SHORTEST_INTERVAL &&
           elapsed >= (last->undo.bytes + call_stack_bytes(m)) / BYTES_PER_INSTRUCTION;
}

Checkpoint *checkpoints_find(Checkpoints *checkpoints, uint64_t moment)
{
    for (size_t i = checkpoints->count; i-- > 0;)
        if (checkpoints->list[i].moment <= moment)
            return &checkpoints->list[i];
    return NULL;
}

void checkpoints_merge_into(Checkpoints *checkpoints, Checkpoint *checkpoint)
{
    while (latest(checkpoints) != checkpoint)
        remove_at(checkpoints, checkpoints->count - 1);
}

bool checkpoints_restore(Checkpoints *checkpoints, Checkpoint *checkpoint)
{
    Machine *m = checkpoints->machine;
    checkpoints_merge_into(checkpoints, checkpoint);
    if (!machine_restore(m, checkpoint->snapshot))
        return false;
    page_log_restore(&checkpoint->undo, &m->memory);
    checkpoints->bytes -= checkpoint->undo.bytes;
    page_log_clear(&checkpoint->undo);
    mem_track_changes(&m->memory);
    return true;
}

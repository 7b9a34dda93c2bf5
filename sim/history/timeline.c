#include "sim/history/timeline.h"

#include <stdlib.h>

/* The machine as a change from outside left it, with each page that may differ. */
typedef struct Edit {
    Snapshot *snapshot;
    PageLog pages;
} Edit;

static void edit_free(void *record)
{
    Edit *edit = record;
    if (edit->snapshot)
        snapshot_free(edit->snapshot);
    page_log_clear(&edit->pages);
    free(edit);
}

uint64_t timeline_earliest(const Timeline *timeline)
{
    const Checkpoints *checkpoints = &timeline->checkpoints;
    return checkpoints->count > 0 ? checkpoints->list[0].moment : timeline_now(timeline);
}

/* Thinning does nothing for the journals, so they get half the budget and no more. */
static void keep_to_budget(Timeline *timeline)
{
    Checkpoints *checkpoints = &timeline->checkpoints;
    size_t journalled;
    while ((journalled = timeline->traps.bytes + timeline->edits.bytes) > timeline->budget / 2) {
        uint64_t earliest = checkpoints->count > 0 ? timeline_earliest(timeline) : UINT64_MAX;
        journal_drop_before(&timeline->traps, earliest);
        journal_drop_before(&timeline->edits, earliest);
        if (timeline->traps.bytes + timeline->edits.bytes < journalled)
            continue;
        if (checkpoints->count == 0)
            break;
        checkpoints_drop_oldest(checkpoints);
    }
    checkpoints_set_budget(checkpoints, timeline->budget - journalled);
}

/* Nothing can be replayed across a gap in a journal, so a record that is NULL ends the past. */
static void keep(Timeline *timeline, Journal *journal, void *record, size_t size)
{
    JournalEntry entry = {timeline_now(timeline), record, size};
    if (!record || !journal_append(journal, entry))
        checkpoints_drop_all(&timeline->checkpoints);
    keep_to_budget(timeline);
}

static void on_effect(void *context, const Effect *effect)
{
    Timeline *timeline = context;
    if (timeline->recording)
        trap_record_effect(&timeline->recorder, effect);
}

static bool ask_host(Timeline *timeline, Machine *m, const Insn *insn)
{
    TrapRecorder *recorder = &timeline->recorder;
    trap_record_begin(recorder, m);
    timeline->recording = true;
    bool answered = timeline->host.trap(timeline->host.trap_context, m, insn);
    timeline->recording = false;
    trap_record_end(recorder, m);

    if (answered) {
        timeline->host_hit = m->points.host_access.reason == STOP_WATCHPOINT;
        keep(timeline, &timeline->traps, trap_record_take(recorder), recorder->size);
        return true;
    }
    /* What a failed trap did first stays done, and what it printed must not be printed again. */
    timeline->edited |= recorder->changed;
    if (m->stop.reason != STOP_INTERRUPTED) {
        timeline->refusal = m->stop;
        timeline->refusal_moment = timeline_now(timeline);
    }
    return false;
}

static bool replay_trap(Timeline *timeline, Machine *m, const JournalEntry *entry)
{
    Stop hit;
    if (trap_record_watched(entry->record, entry->size, m, &hit))
        return machine_stop(m, hit);
    timeline->traps.next++;
    return trap_record_replay(entry->record, entry->size, m);
}

static bool on_trap(void *context, Machine *m, const Insn *insn)
{
    Timeline *timeline = context;
    const JournalEntry *entry = journal_next(&timeline->traps);
    if (entry)
        return replay_trap(timeline, m, entry);
    if (timeline->refusal.reason != STOP_NONE && timeline->refusal_moment == timeline_now(timeline))
        return machine_stop(m, timeline->refusal);
    return ask_host(timeline, m, insn);
}

void timeline_init(Timeline *timeline, Machine *m, size_t budget)
{
    timeline->machine = m;
    timeline->host = m->hooks;
    timeline->budget = budget;
    timeline->traps.free_record = free;
    timeline->edits.free_record = edit_free;
    timeline->recorder.limit = budget / 8;
    if (m->hooks.trap) {
        m->hooks.trap = on_trap;
        m->hooks.effect = on_effect;
        m->hooks.trap_context = m->hooks.effect_context = timeline;
    }
    checkpoints_init(&timeline->checkpoints, m, budget);
    checkpoints_take(&timeline->checkpoints);
}

void timeline_release(Timeline *timeline)
{
    timeline->machine->hooks = timeline->host;
    checkpoints_release(&timeline->checkpoints);
    journal_release(&timeline->traps);
    journal_release(&timeline->edits);
    free(timeline->recorder.bytes);
}

/* NULL if it is too large to keep. */
static Edit *capture_edit(Timeline *timeline, const Checkpoint *since)
{
    Machine *m = timeline->machine;
    size_t limit = timeline->recorder.limit;
    Edit *edit = calloc(1, sizeof *edit);
    if (!edit)
        return NULL;
    bool whole = call_stack_depth(&m->calls) * sizeof(Frame) < limit &&
                 (edit->snapshot = machine_save(m)) != NULL;
    for (const SavedPage *page = since->undo.newest; page && whole; page = page->older)
        whole = page_log_save(&edit->pages, &m->memory, page->address) && edit->pages.bytes < limit;
    if (whole)
        return edit;
    edit_free(edit);
    return NULL;
}

static void journal_edit(Timeline *timeline)
{
    Checkpoints *checkpoints = &timeline->checkpoints;
    Checkpoint *since = checkpoints_find(checkpoints, timeline_now(timeline));
    Edit *edit = NULL;
    if (since) {
        checkpoints_merge_into(checkpoints, since);
        edit = capture_edit(timeline, since);
    }
    size_t size = edit ? sizeof *edit + snapshot_size(edit->snapshot) + edit->pages.bytes : 0;
    keep(timeline, &timeline->edits, edit, size);
    checkpoints_take(checkpoints);
    timeline->edited = false;
}

static void replay_edit(Timeline *timeline, const Edit *edit)
{
    Machine *m = timeline->machine;
    for (const SavedPage *page = edit->pages.newest; page; page = page->older)
        checkpoints_save_page(&timeline->checkpoints, page->address);
    m->memory.exhausted |= !machine_restore(m, edit->snapshot);
    page_log_restore(&edit->pages, &m->memory);
}

uint64_t timeline_settle(Timeline *timeline)
{
    if (timeline->edited)
        journal_edit(timeline);
    const JournalEntry *entry;
    while ((entry = journal_next(&timeline->edits)) && entry->moment <= timeline_now(timeline)) {
        timeline->edits.next++;
        replay_edit(timeline, entry->record);
    }
    if (checkpoints_due(&timeline->checkpoints))
        checkpoints_take(&timeline->checkpoints);
    return entry ? entry->moment : UINT64_MAX;
}

static void seek_journals(Timeline *timeline, uint64_t moment)
{
    journal_seek(&timeline->traps, moment);
    journal_seek(&timeline->edits, moment + 1);
}

bool timeline_rewind(Timeline *timeline, uint64_t moment)
{
    Checkpoint *checkpoint = checkpoints_find(&timeline->checkpoints, moment);
    if (!checkpoint || !checkpoints_restore(&timeline->checkpoints, checkpoint))
        return false;
    seek_journals(timeline, checkpoint->moment);
    return true;
}

static void drop_future(Timeline *timeline)
{
    journal_drop_future(&timeline->traps);
    journal_drop_future(&timeline->edits);
    timeline->refusal.reason = STOP_NONE;
    keep_to_budget(timeline);
}

void timeline_edit(Timeline *timeline)
{
    drop_future(timeline);
    /* A fresh interval, so that the edit holds only the pages that it changes. */
    if (!timeline->edited)
        checkpoints_take(&timeline->checkpoints);
    timeline->edited = true;
}

void timeline_fold(Timeline *timeline, uint64_t moment)
{
    if (moment <= timeline_now(timeline) && checkpoints_find(&timeline->checkpoints, moment)) {
        seek_journals(timeline, moment);
        timeline->machine->progress.instructions = moment;
    }
    drop_future(timeline);
    journal_edit(timeline);
}

#include "sim/history/timeline.h"

#include <string.h>

/* The machine as a change from outside left it, with each page that may differ. */
typedef struct Edit {
    Snapshot *snapshot;
    PageLog pages;
} Edit;

static Edit edit_in(const void *record)
{
    Edit edit;
    memcpy(&edit, record, sizeof edit);
    return edit;
}

static size_t edit_size(const Edit *edit)
{
    return (edit->snapshot ? snapshot_size(edit->snapshot) : 0) + edit->pages.bytes;
}

static size_t edit_release(const void *record)
{
    Edit edit = edit_in(record);
    size_t size = edit_size(&edit);
    snapshot_free(edit.snapshot);
    page_log_clear(&edit.pages);
    return size;
}

uint64_t timeline_earliest(const Timeline *timeline)
{
    const Checkpoints *checkpoints = &timeline->checkpoints;
    return checkpoints->count > 0 ? checkpoints->list[0].moment : timeline_now(timeline);
}

static size_t journalled(const Timeline *timeline)
{
    return timeline->traps.bytes + timeline->edits.bytes;
}

/* This moves all that is left, so it goes further than it need. */
static void shorten_journals(Timeline *timeline)
{
    Checkpoints *checkpoints = &timeline->checkpoints;
    while (checkpoints->count > 1 &&
           journal_size_from(&timeline->traps, timeline_earliest(timeline)) > timeline->budget / 4)
        checkpoints_drop_oldest(checkpoints);
    for (;;) {
        uint64_t earliest = checkpoints->count > 0 ? timeline_earliest(timeline) : UINT64_MAX;
        journal_drop_before(&timeline->traps, earliest);
        journal_drop_before(&timeline->edits, earliest);
        if (journalled(timeline) <= timeline->budget / 2 || checkpoints->count == 0)
            return;
        checkpoints_drop_oldest(checkpoints);
    }
}

/* Nothing can be replayed across a gap in a journal, so one that is not `whole` ends the past.
 * Thinning does nothing for the journals, so they get half the budget and no more. */
static void keep_to_budget(Timeline *timeline, bool whole)
{
    if (!whole)
        checkpoints_drop_all(&timeline->checkpoints);
    if (journalled(timeline) > timeline->budget / 2)
        shorten_journals(timeline);
    checkpoints_set_budget(&timeline->checkpoints, timeline->budget - journalled(timeline));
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
        if (!recorder->overflowed)
            journal_commit(&timeline->traps, timeline_now(timeline), recorder->size, 0);
        keep_to_budget(timeline, !recorder->overflowed);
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
    const uint8_t *record = journal_record(&timeline->traps, entry);
    if (trap_record_watched(record, entry->size, m, &hit))
        return machine_stop(m, hit);
    timeline->traps.next++;
    return trap_record_replay(record, entry->size, m);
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
    timeline->edits.release = edit_release;
    timeline->recorder.journal = &timeline->traps;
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
}

/* False if it is too large to keep. */
static bool capture_edit(Timeline *timeline, Checkpoint *since, Edit *edit)
{
    Machine *m = timeline->machine;
    size_t limit = timeline->recorder.limit;
    checkpoints_merge_into(&timeline->checkpoints, since);
    bool whole = call_stack_depth(&m->calls) * sizeof(Frame) < limit &&
                 (edit->snapshot = machine_save(m)) != NULL;
    for (const SavedPage *page = since->undo.newest; page && whole; page = page->older)
        whole = page_log_save(&edit->pages, &m->memory, page->address) && edit->pages.bytes < limit;
    return whole;
}

static void journal_edit(Timeline *timeline)
{
    uint64_t now = timeline_now(timeline);
    Checkpoint *since = checkpoints_find(&timeline->checkpoints, now);
    Edit edit = {0};
    uint8_t *draft = journal_draft(&timeline->edits, sizeof edit);
    bool kept = since && draft && capture_edit(timeline, since, &edit);
    if (kept) {
        memcpy(draft, &edit, sizeof edit);
        journal_commit(&timeline->edits, now, sizeof edit, edit_size(&edit));
    } else {
        edit_release(&edit);
    }
    keep_to_budget(timeline, kept);
    checkpoints_take(&timeline->checkpoints);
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
        Edit edit = edit_in(journal_record(&timeline->edits, entry));
        replay_edit(timeline, &edit);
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
    keep_to_budget(timeline, true);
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

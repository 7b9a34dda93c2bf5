/* Records of what came from outside the machine, in order of time, with a cursor for replay. */
#ifndef SIM_HISTORY_JOURNAL_H
#define SIM_HISTORY_JOURNAL_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct JournalEntry {
    uint64_t moment;
    void *record;
    size_t size;
} JournalEntry;

typedef struct Journal {
    void (*free_record)(void *record);
    JournalEntry *entries;
    size_t count, capacity;
    size_t next;  /* the entries from here on are in the future */
    size_t bytes; /* with their overhead */
} Journal;

/* Takes the record, even if it fails, and leaves the cursor after it. */
bool journal_append(Journal *journal, JournalEntry entry);

/* NULL if there is no future. */
static inline const JournalEntry *journal_next(const Journal *journal)
{
    return journal->next < journal->count ? &journal->entries[journal->next] : NULL;
}

/* Puts the cursor on the first entry at or after a moment. */
void journal_seek(Journal *journal, uint64_t moment);

void journal_drop_future(Journal *journal);

/* Drops the entries that lie before both the moment and the cursor. */
void journal_drop_before(Journal *journal, uint64_t moment);

void journal_release(Journal *journal);

#endif

/* Records of what came from outside the machine, in order of time, with a cursor for replay. */
#ifndef SIM_HISTORY_JOURNAL_H
#define SIM_HISTORY_JOURNAL_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct JournalEntry {
    uint64_t moment;
    uint32_t size; /* of its record */
    uint32_t end;  /* of its record, in all that was ever appended, modulo 2^32 */
} JournalEntry;

typedef struct Journal {
    /* Frees what a record refers to, and returns what it was said to hold. May be NULL. */
    size_t (*release)(const void *record);
    JournalEntry *entries;
    size_t count, capacity;
    size_t next;      /* the entries from here on are in the future */
    uint8_t *records; /* end to end, and not aligned */
    size_t used, room;
    uint32_t dropped; /* the bytes that were once before them */
    size_t bytes;     /* with their overhead, and all that they hold */
} Journal;

bool journal_make_room(Journal *journal, size_t size);

/* Where the next record is written, with room for `size` bytes. NULL if memory is short. What was
 * written there before is kept, though it may have moved. */
static inline uint8_t *journal_draft(Journal *journal, size_t size)
{
    bool fits = journal->count < journal->capacity && size < journal->room - journal->used;
    return fits || journal_make_room(journal, size) ? journal->records + journal->used : NULL;
}

/* Adds the draft, which holds `held` bytes elsewhere, and leaves the cursor after it. */
void journal_commit(Journal *journal, uint64_t moment, size_t size, size_t held);

/* NULL if there is no future. */
static inline const JournalEntry *journal_next(const Journal *journal)
{
    return journal->next < journal->count ? &journal->entries[journal->next] : NULL;
}

static inline const uint8_t *journal_record(const Journal *journal, const JournalEntry *entry)
{
    return journal->records + (entry->end - entry->size - journal->dropped);
}

/* Puts the cursor on the first entry at or after a moment. */
void journal_seek(Journal *journal, uint64_t moment);

/* The bytes of the entries at or after a moment, without what they hold. */
size_t journal_size_from(const Journal *journal, uint64_t moment);

void journal_drop_future(Journal *journal);

/* Drops the entries that lie before both the moment and the cursor. */
void journal_drop_before(Journal *journal, uint64_t moment);

void journal_release(Journal *journal);

#endif

#include "sim/history/journal.h"

#include "sim/search.h"

#include <stdlib.h>
#include <string.h>

/* The array may be twice as long as it need be, and malloc adds a little to each record. */
enum { ENTRY_OVERHEAD = 2 * sizeof(JournalEntry) + 24 };

bool journal_append(Journal *journal, JournalEntry entry)
{
    if (journal->count == journal->capacity) {
        size_t capacity = journal->capacity * 2 + 64;
        JournalEntry *grown = realloc(journal->entries, capacity * sizeof *grown);
        if (!grown) {
            journal->free_record(entry.record);
            return false;
        }
        journal->entries = grown;
        journal->capacity = capacity;
    }
    journal->entries[journal->count++] = entry;
    journal->next = journal->count;
    journal->bytes += entry.size + ENTRY_OVERHEAD;
    return true;
}

static bool is_earlier(const void *entry, const void *moment)
{
    return ((const JournalEntry *)entry)->moment < *(const uint64_t *)moment;
}

static size_t first_from(const Journal *journal, uint64_t moment)
{
    return count_before(&moment, journal->entries, journal->count, sizeof *journal->entries,
                        is_earlier);
}

void journal_seek(Journal *journal, uint64_t moment)
{
    journal->next = first_from(journal, moment);
}

static void free_entries(Journal *journal, size_t from, size_t to)
{
    for (size_t i = from; i < to; i++) {
        journal->free_record(journal->entries[i].record);
        journal->bytes -= journal->entries[i].size + ENTRY_OVERHEAD;
    }
}

void journal_drop_future(Journal *journal)
{
    free_entries(journal, journal->next, journal->count);
    journal->count = journal->next;
}

void journal_drop_before(Journal *journal, uint64_t moment)
{
    size_t dropped = first_from(journal, moment);
    if (dropped > journal->next)
        dropped = journal->next;
    if (dropped == 0)
        return;
    free_entries(journal, 0, dropped);
    journal->count -= dropped;
    journal->next -= dropped;
    memmove(journal->entries, journal->entries + dropped, journal->count * sizeof(JournalEntry));
}

void journal_release(Journal *journal)
{
    free_entries(journal, 0, journal->count);
    free(journal->entries);
}

#include "sim/history/journal.h"

#include "sim/search.h"

#include <stdlib.h>
#include <string.h>

bool journal_make_room(Journal *journal, size_t size)
{
    size_t capacity = journal->count * 2 + 64, room = (journal->used + size) * 2 + 256;
    JournalEntry *entries = realloc(journal->entries, capacity * sizeof *entries);
    if (!entries)
        return false;
    journal->entries = entries;
    journal->capacity = capacity;
    uint8_t *records = realloc(journal->records, room);
    if (!records)
        return false;
    journal->records = records;
    journal->room = room;
    return true;
}

void journal_commit(Journal *journal, uint64_t moment, size_t size, size_t held)
{
    journal->used += size;
    journal->entries[journal->count++] =
        (JournalEntry){moment, size, journal->dropped + journal->used};
    journal->next = journal->count;
    journal->bytes += sizeof(JournalEntry) + size + held;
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

static size_t size_of_records(const Journal *journal, size_t from, size_t to)
{
    const JournalEntry *entries = journal->entries;
    return from < to ? entries[to - 1].end - entries[from].end + entries[from].size : 0;
}

size_t journal_size_from(const Journal *journal, uint64_t moment)
{
    size_t from = first_from(journal, moment), to = journal->count;
    return (to - from) * sizeof(JournalEntry) + size_of_records(journal, from, to);
}

/* Returns the size of their records, which it leaves where they are. */
static size_t give_up(Journal *journal, size_t from, size_t to)
{
    const JournalEntry *entries = journal->entries;
    for (size_t i = from; journal->release && i < to; i++)
        journal->bytes -= journal->release(journal_record(journal, &entries[i]));
    size_t size = size_of_records(journal, from, to);
    journal->bytes -= (to - from) * sizeof *entries + size;
    journal->used -= size;
    journal->count -= to - from;
    return size;
}

void journal_drop_future(Journal *journal)
{
    give_up(journal, journal->next, journal->count);
}

void journal_drop_before(Journal *journal, uint64_t moment)
{
    size_t count = first_from(journal, moment);
    if (count > journal->next)
        count = journal->next;
    if (count == 0)
        return;
    size_t size = give_up(journal, 0, count);
    journal->next -= count;
    journal->dropped += size;
    memmove(journal->entries, journal->entries + count, journal->count * sizeof(JournalEntry));
    memmove(journal->records, journal->records + size, journal->used);
}

void journal_release(Journal *journal)
{
    give_up(journal, 0, journal->count);
    free(journal->entries);
    free(journal->records);
}

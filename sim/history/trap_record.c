#include "sim/history/trap_record.h"

#include <stdlib.h>
#include <string.h>

/* A record is a series of items, each a tag and then its body. A tag other than TAG_EFFECT is the
 * offset in the Machine of a word, and the body is that word. */
typedef uint16_t Tag;
enum { TAG_EFFECT = UINT16_MAX, EFFECT_HEAD = offsetof(Effect, bytes), KEPT_CAPACITY = 1 << 16 };

_Static_assert(offsetof(Machine, progress) + sizeof(Progress) < TAG_EFFECT, "tags are too small");

static void grow(TrapRecorder *recorder, size_t needed)
{
    size_t capacity = needed + needed / 4 + 256;
    uint8_t *grown = realloc(recorder->bytes, capacity);
    recorder->overflowed = !grown;
    if (grown) {
        recorder->bytes = grown;
        recorder->capacity = capacity;
    }
}

static inline void append(TrapRecorder *recorder, const void *bytes, size_t size)
{
    size_t needed = recorder->size + size;
    recorder->overflowed |= needed > recorder->limit;
    if (!recorder->overflowed && needed > recorder->capacity)
        grow(recorder, needed);
    if (!recorder->overflowed && size > 0)
        memcpy(recorder->bytes + recorder->size, bytes, size);
    recorder->size = needed;
}

void trap_record_begin(TrapRecorder *recorder, const Machine *m)
{
    memcpy(&recorder->cpu, &m->cpu, sizeof m->cpu);
    memcpy(&recorder->progress, &m->progress, sizeof m->progress);
    recorder->size = 0;
    recorder->overflowed = recorder->changed = false;
}

void trap_record_effect(TrapRecorder *recorder, const Effect *effect)
{
    recorder->changed |= effect->kind != EFFECT_READ;
    append(recorder, &(Tag){TAG_EFFECT}, sizeof(Tag));
    append(recorder, effect, EFFECT_HEAD);
    if (effect->kind == EFFECT_WRITE)
        append(recorder, effect->bytes, effect->size);
}

/* A trap changes only a few words, so most are passed over many at a time. */
enum { STRIDE = 32 };

static bool same_stride(const uint8_t *a, const uint8_t *b)
{
    return memcmp(a, b, STRIDE) == 0;
}

static void record_changes(TrapRecorder *recorder, const Machine *m, Tag offset, const void *before,
                           size_t size)
{
    const uint8_t *old = before, *new = (const uint8_t *)m + offset;
    for (size_t i = 0; i < size; i += sizeof(uint32_t)) {
        while (i % STRIDE == 0 && i + STRIDE < size && same_stride(old + i, new + i))
            i += STRIDE;
        if (memcmp(old + i, new + i, sizeof(uint32_t)) != 0) {
            recorder->changed = true;
            append(recorder, &(Tag){offset + i}, sizeof(Tag));
            append(recorder, new + i, sizeof(uint32_t));
        }
    }
}

void trap_record_end(TrapRecorder *recorder, const Machine *m)
{
    record_changes(recorder, m, offsetof(Machine, cpu), &recorder->cpu, sizeof(Cpu));
    record_changes(recorder, m, offsetof(Machine, progress), &recorder->progress, sizeof(Progress));
}

void *trap_record_take(TrapRecorder *recorder)
{
    if (recorder->overflowed)
        return NULL;
    if (recorder->size > KEPT_CAPACITY) {
        uint8_t *whole = recorder->bytes;
        recorder->bytes = NULL;
        recorder->capacity = 0;
        return whole;
    }
    void *copy = malloc(recorder->size + 1);
    return copy && recorder->size ? memcpy(copy, recorder->bytes, recorder->size) : copy;
}

typedef struct Item {
    Tag tag;
    Effect effect;
    const uint8_t *body;
} Item;

/* Returns the next item's place. */
static const uint8_t *read_item(const uint8_t *at, Item *item)
{
    memcpy(&item->tag, at, sizeof(Tag));
    item->body = at + sizeof(Tag);
    if (item->tag != TAG_EFFECT)
        return item->body + sizeof(uint32_t);
    memcpy(&item->effect, item->body, EFFECT_HEAD);
    const uint8_t *bytes = item->body + EFFECT_HEAD;
    item->effect.bytes = bytes;
    return bytes + (item->effect.kind == EFFECT_WRITE ? item->effect.size : 0);
}

bool trap_record_watched(const uint8_t *record, size_t size, const Machine *m, Stop *hit)
{
    for (const uint8_t *at = record; at < record + size && m->points.watchpoint_count > 0;) {
        Item item;
        at = read_item(at, &item);
        const Effect *effect = &item.effect;
        if (item.tag == TAG_EFFECT &&
            (effect->kind == EFFECT_READ || effect->kind == EFFECT_WRITE) &&
            watchpoint_hit(m, effect->address, effect->size,
                           effect->kind == EFFECT_READ ? ACCESS_READ : ACCESS_WRITE, hit))
            return true;
    }
    return false;
}

bool trap_record_replay(const uint8_t *record, size_t size, Machine *m)
{
    for (const uint8_t *at = record; at < record + size;) {
        Item item;
        at = read_item(at, &item);
        if (item.tag != TAG_EFFECT)
            memcpy((uint8_t *)m + item.tag, item.body, sizeof(uint32_t));
        else if (!guest_apply(m, &item.effect))
            return false;
    }
    return true;
}

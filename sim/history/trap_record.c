#include "sim/history/trap_record.h"

#include <string.h>

/* A record is a series of items, each a tag and then its body. Any tag but TAG_EFFECT names a
 * register, and the body is its value. */
typedef uint8_t Tag;
enum { TAG_FLAGS = REG_PC, TAG_THREAD_ID, TAG_EFFECT };
enum { EFFECT_HEAD = offsetof(Effect, bytes) };

/* Returns where the body goes, or NULL. */
static inline uint8_t *append(TrapRecorder *recorder, Tag tag, size_t size)
{
    size_t start = recorder->size;
    recorder->size += sizeof tag + size;
    uint8_t *draft =
        recorder->size <= recorder->limit ? journal_draft(recorder->journal, recorder->size) : NULL;
    recorder->overflowed |= !draft;
    if (!draft)
        return NULL;
    draft[start] = tag;
    return draft + start + sizeof tag;
}

void trap_record_begin(TrapRecorder *recorder, const Machine *m)
{
    memcpy(recorder->registers, m->cpu.r, sizeof recorder->registers);
    recorder->flags = cpu_nzcv(&m->cpu);
    recorder->thread_id = m->cpu.system.thread_id_read_only;
    recorder->size = 0;
    recorder->overflowed = !journal_draft(recorder->journal, 0);
    recorder->changed = false;
}

void trap_record_effect(TrapRecorder *recorder, const Effect *effect)
{
    recorder->changed |= effect->kind != EFFECT_READ;
    size_t written = effect->kind == EFFECT_WRITE ? effect->size : 0;
    uint8_t *body = append(recorder, TAG_EFFECT, EFFECT_HEAD + written);
    if (body)
        memcpy(body, effect, EFFECT_HEAD);
    if (body && written)
        memcpy(body + EFFECT_HEAD, effect->bytes, written);
}

static inline void record_register(TrapRecorder *recorder, Tag tag, uint32_t before, uint32_t after)
{
    if (after == before)
        return;
    recorder->changed = true;
    uint8_t *body = append(recorder, tag, sizeof after);
    if (body)
        memcpy(body, &after, sizeof after);
}

void trap_record_end(TrapRecorder *recorder, const Machine *m)
{
    for (unsigned reg = 0; reg < REG_PC; reg++)
        record_register(recorder, reg, recorder->registers[reg], m->cpu.r[reg]);
    record_register(recorder, TAG_FLAGS, recorder->flags, cpu_nzcv(&m->cpu));
    record_register(recorder, TAG_THREAD_ID, recorder->thread_id,
                    m->cpu.system.thread_id_read_only);
}

static void replay_register(Cpu *cpu, Tag tag, const uint8_t *body)
{
    uint32_t value;
    memcpy(&value, body, sizeof value);
    if (tag == TAG_FLAGS)
        cpu_set_nzcv(cpu, value);
    else if (tag == TAG_THREAD_ID)
        cpu->system.thread_id_read_only = value;
    else
        cpu->r[tag] = value;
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
            replay_register(&m->cpu, item.tag, item.body);
        else if (!guest_apply(m, &item.effect))
            return false;
    }
    return true;
}

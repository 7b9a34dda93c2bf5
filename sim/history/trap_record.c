#include "sim/history/trap_record.h"

#include <string.h>

/* A record has the effects, each with any bytes that it writes, then the new values of the words
 * that changed, and last a mask that says which those are. */
typedef uint32_t Mask;
enum { EFFECT_HEAD = offsetof(Effect, bytes) };

static inline uint32_t read_word(const Cpu *cpu, unsigned word)
{
    return word == TRAP_FLAGS       ? cpu_nzcv(cpu)
           : word == TRAP_THREAD_ID ? cpu->system.thread_id_read_only
                                    : cpu->r[word];
}

static void write_word(Cpu *cpu, unsigned word, uint32_t value)
{
    if (word == TRAP_FLAGS)
        cpu_set_nzcv(cpu, value);
    else if (word == TRAP_THREAD_ID)
        cpu->system.thread_id_read_only = value;
    else
        cpu->r[word] = value;
}

/* The end of the record, with room for `size` more bytes, or NULL. */
static inline uint8_t *find_room(TrapRecorder *recorder, size_t size)
{
    size_t needed = recorder->size + size;
    uint8_t *draft = needed <= recorder->limit ? journal_draft(recorder->journal, needed) : NULL;
    recorder->overflowed |= !draft;
    return draft ? draft + recorder->size : NULL;
}

void trap_record_begin(TrapRecorder *recorder, const Machine *m)
{
#pragma GCC unroll 32
    for (unsigned word = 0; word < TRAP_WORDS; word++)
        recorder->before[word] = read_word(&m->cpu, word);
    recorder->size = 0;
    recorder->overflowed = recorder->changed = false;
}

void trap_record_effect(TrapRecorder *recorder, const Effect *effect)
{
    recorder->changed |= effect->kind != EFFECT_READ;
    size_t written = effect->kind == EFFECT_WRITE ? effect->size : 0;
    uint8_t *at = find_room(recorder, EFFECT_HEAD + written);
    if (!at)
        return;
    memcpy(at, effect, EFFECT_HEAD);
    if (written)
        memcpy(at + EFFECT_HEAD, effect->bytes, written);
    recorder->size += EFFECT_HEAD + written;
}

void trap_record_end(TrapRecorder *recorder, const Machine *m)
{
    uint8_t *start = find_room(recorder, sizeof recorder->before + sizeof(Mask)), *at = start;
    if (!start)
        return;
    Mask mask = 0;
#pragma GCC unroll 32
    for (unsigned word = 0; word < TRAP_WORDS; word++) {
        uint32_t value = read_word(&m->cpu, word);
        if (value != recorder->before[word]) {
            memcpy(at, &value, sizeof value);
            at += sizeof value;
            mask |= 1u << word;
        }
    }
    memcpy(at, &mask, sizeof mask);
    recorder->size += at + sizeof mask - start;
}

/* Returns where the effects end and the words begin. */
static const uint8_t *read_mask(const uint8_t *record, size_t size, Mask *mask)
{
    const uint8_t *last = record + size - sizeof *mask;
    memcpy(mask, last, sizeof *mask);
    return last - __builtin_popcount(*mask) * sizeof(uint32_t);
}

/* Returns the next one's place. */
static const uint8_t *read_effect(const uint8_t *at, Effect *effect)
{
    memcpy(effect, at, EFFECT_HEAD);
    effect->bytes = at + EFFECT_HEAD;
    return at + EFFECT_HEAD + (effect->kind == EFFECT_WRITE ? effect->size : 0);
}

bool trap_record_watched(const uint8_t *record, size_t size, const Machine *m, Stop *hit)
{
    const uint8_t *end = read_mask(record, size, &(Mask){0});
    for (const uint8_t *at = record; at < end && m->points.watchpoint_count > 0;) {
        Effect effect;
        at = read_effect(at, &effect);
        if ((effect.kind == EFFECT_READ || effect.kind == EFFECT_WRITE) &&
            watchpoint_hit(m, effect.address, effect.size,
                           effect.kind == EFFECT_READ ? ACCESS_READ : ACCESS_WRITE, hit))
            return true;
    }
    return false;
}

bool trap_record_replay(const uint8_t *record, size_t size, Machine *m)
{
    Mask mask;
    const uint8_t *at = record, *end = read_mask(record, size, &mask);
    while (at < end) {
        Effect effect;
        at = read_effect(at, &effect);
        if (!guest_apply(m, &effect))
            return false;
    }
    for (uint32_t value; mask; mask &= mask - 1, at += sizeof value) {
        memcpy(&value, at, sizeof value);
        write_word(&m->cpu, __builtin_ctz(mask), value);
    }
    return true;
}

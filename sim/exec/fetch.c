#include "sim/exec/fetch.h"

#include "sim/bounds.h"
#include "sim/checks/trail.h"
#include "sim/checks/unset.h"
#include "sim/exec/step.h"

#include <string.h>

bool machine_decode(const Machine *m, uint32_t address, uint8_t it, Insn *insn, uint32_t *encoding)
{
    uint32_t word = 0, available = mem_peek(&m->memory, address & ~1u, &word, sizeof word);
    *encoding = decode_bytes(&word, address, it, insn);
    return available >= insn->size;
}

bool is_other_state(const Machine *m, uint32_t address)
{
    return code_traits(&m->config.code, address) & (address & 1 ? TRAIT_ARM : TRAIT_THUMB);
}

static bool is_code_region(const Region *region)
{
    return region && region->permissions & PERMIT_EXECUTE && region->kind != REGION_STACK;
}

bool is_code(const Machine *m, uint32_t address)
{
    return is_code_region(mem_region(&m->memory, address & ~1u)) && (address & 3) != 2 &&
           code_kind(&m->config.code, address) != CODE_DATA && !is_other_state(m, address);
}

bool decode_before(const Machine *m, uint32_t address, Insn *insn)
{
    uint32_t encoding;
    if (is_code(m, address - 4) && machine_decode(m, address - 4, 0, insn, &encoding) &&
        insn->size == 4 && !(code_traits(&m->config.code, address - 4) & TRAIT_SECOND_HALF))
        return true;
    return address & 1 && is_code(m, address - 2) &&
           machine_decode(m, address - 2, 0, insn, &encoding);
}

static NEVER_INLINE Stretch stretch_around(Machine *m, uint32_t address)
{
    const Region *region = mem_region(&m->memory, address);
    const CodeRange *range = code_range(&m->config.code, address);
    CodeRange owned = range ? *range : code_gap(&m->config.code, address);
    if (!is_code_region(region) || owned.kind == CODE_DATA)
        return (Stretch){0};
    uint32_t page = address & -(uint32_t)MEM_PAGE_SIZE;
    uint32_t start = greatest(page, greatest(region->start, owned.start));
    uint32_t last = least(page + (MEM_PAGE_SIZE - 1), least(region->last, owned.end - 1));
    PageBytes bytes = mem_open_for_decoding(&m->memory, start);
    return (Stretch){start, bytes.data ? last - start + 1 : 0, bytes, range};
}

ALWAYS_INLINE bool holds_word(const Stretch *stretch, uint32_t address)
{
    return (uint64_t)(address - stretch->start) + sizeof(uint32_t) <= stretch->size;
}

static void note_dependence(Machine *m, uint32_t address, uint32_t size)
{
    if (mem_lent_bytes(&m->memory, address, size))
        mem_open_for_decoding(&m->memory, address);
    else
        mem_mark(&m->memory, address, size, SHADOW_DECODED, 0);
}

/* For an instruction on the stack, or one that may lie across the end of a stretch. */
static NEVER_INLINE bool decode_anywhere(Machine *m, uint32_t address, Fetched *fetched)
{
    const Region *region = mem_region(&m->memory, fetched->address);
    fetched->on_stack = region && region->kind == REGION_STACK;
    if (!(fetched->on_stack || is_code(m, address)) ||
        !machine_decode(m, address, fetched->it, &fetched->insn, &fetched->encoding)) {
        fetched->insn = (Insn){.size = 0};
        return false;
    }
    if (!fetched->on_stack)
        note_dependence(m, fetched->address, fetched->insn.size);
    return true;
}

/* `size` is 2 or 4. */
ALWAYS_INLINE void mark_decoded(const Stretch *stretch, uint32_t address, uint32_t size)
{
    if (!stretch->bytes.shadow)
        return;
    uint8_t *marks = stretch->bytes.shadow + (address - stretch->start);
    marks[0] |= SHADOW_DECODED;
    marks[1] |= SHADOW_DECODED;
    marks[size - 2] |= SHADOW_DECODED;
    marks[size - 1] |= SHADOW_DECODED;
}

ALWAYS_INLINE void decode_in(const Stretch *stretch, uint32_t address, Fetched *fetched)
{
    uint32_t offset = fetched->address - stretch->start;
    fetched->encoding =
        decode_bytes(stretch->bytes.data + offset, address, fetched->it, &fetched->insn);
    mark_decoded(stretch, fetched->address, fetched->insn.size);
}

/* Whether a jump is a call can depend on the instruction before it; see branch_follows_link. */
static void depend_on_previous(Machine *m, const Stretch *stretch, uint32_t address)
{
    uint32_t previous = (address & ~1u) - sizeof(uint32_t);
    if (holds_word(stretch, previous))
        mark_decoded(stretch, previous, sizeof(uint32_t));
    else
        for (uint32_t half = previous; half != (address & ~1u); half += sizeof(uint16_t))
            if (is_code_region(mem_region(&m->memory, half)) &&
                code_kind(&m->config.code, half) != CODE_DATA)
                note_dependence(m, half, sizeof(uint16_t));
}

bool fetch(Machine *m, uint32_t address, uint8_t it, Fetched *fetched)
{
    *fetched = (Fetched){.address = address & ~1u, .thumb = address & 1, .it = it};
    Stretch *stretch = &m->step->stretch;
    if (!holds_word(stretch, fetched->address))
        *stretch = stretch_around(m, fetched->address);
    const CodeRange *range = stretch->range;
    if (holds_word(stretch, fetched->address) && (address & 3) != 2 &&
        !(range && range->kind == CODE_HAND && is_other_state(m, address)))
        decode_in(stretch, address, fetched);
    else if (decode_anywhere(m, address, fetched))
        range = code_range(&m->config.code, address);
    else
        return false;

    const Insn *insn = &fetched->insn;
    fetched->writes = insn_writes(insn);
    if ((fetched->writes & (1u << REG_PC | 1u << REG_LR)) == 1u << REG_PC)
        depend_on_previous(m, stretch, address);
    fetched->kind = range ? range->kind : CODE_LIBRARY;
    if (range && range->kind == CODE_HAND) {
        fetched->ends_range = fetched->address + insn->size >= range->end;
        fetched->reads = unset_values_read(insn);
        fetched->stamp = trail_stamp(m, range, fetched->address);
    }
    return true;
}

#include "sim/exec/fetch.h"

#include "sim/checks/trail.h"
#include "sim/checks/unset.h"

bool machine_decode(const Machine *m, uint32_t address, uint8_t it, Insn *insn, uint32_t *encoding)
{
    uint16_t halves[2] = {0};
    uint32_t available = mem_peek(&m->memory, address & ~1u, halves, sizeof halves);
    if (address & 1) {
        *encoding = t32_is_wide(halves[0]) ? (uint32_t)halves[0] << 16 | halves[1] : halves[0];
        decode_t32(insn, *encoding, address & ~1u, it);
    } else {
        *encoding = (uint32_t)halves[1] << 16 | halves[0];
        decode_a32(insn, *encoding, address);
    }
    return available >= insn->size;
}

bool is_other_state(const Machine *m, uint32_t address)
{
    return code_traits(&m->config.code, address) & (address & 1 ? TRAIT_ARM : TRAIT_THUMB);
}

bool is_code(const Machine *m, uint32_t address)
{
    const Region *region = mem_region(&m->memory, address & ~1u);
    return region && region->permissions & PERMIT_EXECUTE && region->kind != REGION_STACK &&
           (address & 3) != 2 && code_kind(&m->config.code, address) != CODE_DATA &&
           !is_other_state(m, address);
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

bool fetch(Machine *m, uint32_t address, uint8_t it, Fetched *fetched)
{
    *fetched = (Fetched){.address = address & ~1u, .thumb = address & 1, .it = it};
    if (!is_code(m, address)) {
        const Region *region = mem_region(&m->memory, fetched->address);
        fetched->on_stack = region && region->kind == REGION_STACK;
        if (!fetched->on_stack)
            return false;
    }
    Insn *insn = &fetched->insn;
    if (!machine_decode(m, address, it, insn, &fetched->encoding)) {
        *insn = (Insn){.size = 0};
        return false;
    }
    if (!fetched->on_stack)
        mem_mark(&m->memory, fetched->address, insn->size, SHADOW_DECODED, 0);

    fetched->writes = insn_writes(insn);
    const CodeRange *range = code_range(&m->config.code, address);
    fetched->kind = range ? range->kind : CODE_LIBRARY;
    if (range && range->kind == CODE_HAND) {
        fetched->ends_range = fetched->address + insn->size >= range->end;
        fetched->reads = unset_values_read(insn);
        fetched->stamp = trail_stamp(m, range, fetched->address);
    }
    return true;
}

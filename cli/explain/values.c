/* What a number means to the program: a label, a place on the stack, a small integer. */
#include "cli/explain/report.h"
#include "libc-shim/host/heap.h"
#include "loader/listing.h"

static Phrase describe_labelled(const Report *r, const Symbol *symbol, uint32_t address)
{
    Phrase name = name_of_address(r->image, address);
    if (!symbol->users && code_kind(&r->m->config.code, address) == CODE_LIBRARY)
        return phrase("%s (in %s)", name.text, symbol->section);
    SourceLine line;
    if (symbol->code && users_line(r->image, address, &line))
        return phrase("%s (%s:%u)", name.text, line.file, line.number);
    const char *lead = address == symbol->address ? "the address of " : "";
    if (line_of_symbol(r->image, symbol, &line))
        return phrase("%s%s (%s:%u, in %s)", lead, name.text, line.file, line.number,
                      symbol->section);
    return phrase("%s%s (in %s)", lead, name.text, symbol->section);
}

Phrase describe_address(const Report *r, uint32_t address)
{
    const Region *region = mem_region(&r->m->memory, address);
    if (!region)
        return (Phrase){""};
    if (region->kind == REGION_STACK) {
        int32_t offset = (int32_t)(address - r->m->cpu.r[REG_SP]);
        return r->place.callee || !offset ? phrase("on the stack")
                                          : phrase("on the stack, at sp%+d", offset);
    }
    HeapBlock block;
    if (region->kind == REGION_HEAP && heap_find_block(r->host, address, &block) &&
        block.start == address)
        return phrase("the start of a block from malloc");
    if (region->kind == REGION_HEAP)
        return phrase("in the heap");
    const Symbol *symbol = symbol_at(r->image, address);
    if (symbol)
        return describe_labelled(r, symbol, address);
    const Section *section = image_section_at(r->image, address);
    return section ? phrase("in %s", section->name) : (Phrase){""};
}

Phrase describe_value(const Report *r, uint32_t value)
{
    Phrase meaning = describe_address(r, value);
    if (*meaning.text)
        return phrase("0x%08x, %s", value, meaning.text);
    if (value == HOST_JUNK)
        return phrase("0x%08x, the junk that a library call leaves behind", value);
    if (value < 10)
        return phrase("%u", value);
    if ((int32_t)value > -0x100000 && (int32_t)value < 0x100000)
        return phrase("0x%08x (%d)", value, (int32_t)value);
    return phrase("0x%08x", value);
}

Phrase list_registers(RegisterSet set, unsigned first)
{
    Phrase list = {""};
    while (set) {
        unsigned reg = (unsigned)g_bit_nth_lsf(set, -1);
        set &= set - 1;
        Phrase name = 1u << reg != SET_D8_D15 ? name_of_register(reg)
                      : first >= STOP_REG_D0  ? name_of_register(first)
                                              : phrase("some of d8-d15");
        list = phrase("%s%s%s", list.text, !*list.text ? "" : set ? ", " : " and ", name.text);
    }
    return list;
}

Insn report_origin(const Report *r)
{
    uint32_t origin = r->stop->origin, encoding;
    bool thumb = code_traits(&r->m->config.code, origin) & TRAIT_THUMB;
    Insn insn;
    if (origin && machine_decode(r->m, origin | thumb, 0, &insn, &encoding))
        return insn;
    return (Insn){.op = OP_UNDEFINED, .rd = REG_NONE, .rn = REG_NONE, .rm = REG_NONE};
}

Phrase describe_access(const Report *r)
{
    static const char *const sizes[] = {
        [1] = "byte ", [2] = "halfword ", [4] = "word ", [8] = "doubleword "};
    uint32_t size = r->stop->size;
    const char *verb = r->stop->access == ACCESS_WRITE ? "store to" : "load from";
    if (r->place.callee)
        return phrase("%s's %s", r->callee.text, verb);
    if (op_unit(r->insn.op) == UNIT_MULTIPLE && size > 4)
        return phrase("%u-word %s", size / 4, verb);
    return phrase("%s%s", size < G_N_ELEMENTS(sizes) && sizes[size] ? sizes[size] : "", verb);
}

void report_register(Report *r, unsigned reg)
{
    if (reg < REG_PC)
        report_detail(r, "%s = %s", name_of_register(reg).text,
                      describe_value(r, r->m->cpu.r[reg]).text);
}

void report_address(Report *r)
{
    const Insn *insn = &r->insn;
    uint32_t address = r->stop->address;
    if (!r->place.callee && insn->rn < REG_PC) {
        report_register(r, insn->rn);
        bool indexed = insn->pre_index && insn->rm != insn->rn && insn->rm < REG_PC;
        if (indexed && insn->operand == OPERAND_SHIFTED)
            report_detail(r, "%s = %d", name_of_register(insn->rm).text,
                          (int32_t)r->m->cpu.r[insn->rm]);
        else if (indexed)
            report_register(r, insn->rm);
        if (r->m->cpu.r[insn->rn] == address)
            return;
    }
    Phrase meaning = describe_address(r, address);
    if (*meaning.text && r->stop->reason != STOP_HEAP_BOUNDS)
        report_detail(r, "0x%08x is %s", address, meaning.text);
}

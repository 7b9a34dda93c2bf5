#include "cli/explain/code.h"

#include <capstone.h>

bool code_has_users(const CodeMap *code)
{
    for (size_t i = 0; i < code->range_count; i++)
        if (code_is_users(code, code->ranges[i].start))
            return true;
    return false;
}

static bool has_target(const Insn *insn)
{
    return insn->op == OP_B || insn->op == OP_BL || insn_tests_for_zero(insn);
}

static Phrase disassemble_last(cs_mode mode, const void *bytes, size_t size, uint32_t address,
                               size_t count)
{
    Phrase text = {"(unknown instruction)"};
    static csh handle; /* kept, because Capstone builds a table for each one */
    if (!handle && cs_open(CS_ARCH_ARM, mode, &handle) != CS_ERR_OK)
        return text;
    cs_option(handle, CS_OPT_MODE, mode);
    cs_option(handle, CS_OPT_SYNTAX, CS_OPT_SYNTAX_NOREGNAME);
    cs_insn *all = NULL;
    size_t found = cs_disasm(handle, bytes, size, address, count, &all);
    if (found == count)
        text = phrase("%s %s", all[count - 1].mnemonic, all[count - 1].op_str);
    cs_free(all, found);
    g_strchomp(text.text);
    return text;
}

Phrase code_disassemble(Image *image, const Machine *m, uint32_t address, uint8_t it)
{
    cs_mode mode = address & 1 ? CS_MODE_THUMB : CS_MODE_ARM;
    if (address & 1 && m->config.profile == PROFILE_M)
        mode |= CS_MODE_MCLASS;
    /* Capstone learns a Thumb instruction's condition only from an IT instruction before it. */
    uint16_t code[3] = {0xbf08 | (it & 0xf0)};
    uint32_t start = address & ~1u, size = mem_peek(&m->memory, start, &code[1], 4);
    Phrase text = it ? disassemble_last(mode, code, size + 2, start - 2, 2)
                     : disassemble_last(mode, &code[1], size, start, 1);

    Insn insn;
    uint32_t encoding;
    char *target = strrchr(text.text, '#');
    if (!target || !machine_decode(m, address, it, &insn, &encoding) || !has_target(&insn))
        return text;
    Phrase label = name_of_address(image, insn.imm & ~1u);
    return *label.text ? phrase("%.*s%s", (int)(target - text.text), text.text, label.text) : text;
}

CodeWalk code_walk(Image *image, const Machine *m, uint32_t address)
{
    const Symbol *symbol = symbol_routine_at(image, address & ~1u);
    const Routine *routine = code_routine(&m->config.code, address);
    if (!symbol)
        return (CodeWalk){.m = m};
    return (CodeWalk){.m = m,
                      .next = symbol->address,
                      .end = routine ? routine->end : symbol->address + symbol->size,
                      .thumb = symbol->thumb};
}

bool code_walk_next(CodeWalk *walk)
{
    const CodeRange *range = code_range(&walk->m->config.code, walk->next);
    if (range && range->kind == CODE_DATA)
        walk->next = range->end;
    uint32_t encoding;
    if (walk->next >= walk->end ||
        !machine_decode(walk->m, walk->next | walk->thumb, walk->it, &walk->insn, &encoding))
        return false;
    walk->address = walk->next;
    walk->next = walk->address + MIN(walk->insn.size, walk->end - walk->address);
    walk->it = it_after(&walk->insn, walk->it);
    return true;
}

uint32_t code_last_writer(Image *image, const Machine *m, uint32_t address, unsigned reg)
{
    uint32_t writer = 0;
    CodeWalk walk = code_walk(image, m, address);
    while (code_walk_next(&walk) && walk.address < address) {
        const Insn *insn = &walk.insn;
        bool call = insn->op == OP_BL || insn->op == OP_BLX;
        bool leaves = insn->op == OP_B || insn_writes(insn) >> REG_PC & 1;
        if (call ? reg == 0 : !leaves && insn_writes(insn) >> reg & 1)
            writer = insn->cond == COND_AL ? walk.address : 0;
        else if (call ? !(SET_CALLEE_SAVED >> reg & 1) : leaves && insn->cond == COND_AL)
            writer = 0;
    }
    for (walk = code_walk(image, m, address); writer && code_walk_next(&walk);) {
        uint32_t target = walk.insn.imm & ~1u;
        if (has_target(&walk.insn) && target > writer && target <= address)
            return 0;
    }
    return writer;
}

uint32_t code_tail_call(Image *image, const Machine *m, uint32_t routine, uint32_t *target)
{
    uint32_t found = 0;
    for (CodeWalk walk = code_walk(image, m, routine); code_walk_next(&walk);) {
        if (walk.insn.op != OP_B || code_kind(&m->config.code, walk.insn.imm) != CODE_LIBRARY)
            continue;
        if (found)
            return 0;
        found = walk.address;
        *target = walk.insn.imm;
    }
    return found;
}

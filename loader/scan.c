#include "loader/scan.h"

#include <string.h>

/* What the instructions just before have left behind. */
typedef struct Walk {
    Scan *scan;
    Span *span;
    bool thumb;
    uint8_t it;
    RegisterSet known; /* the registers that hold a constant */
    uint32_t values[REG_NONE];
    Condition link_condition; /* of the instruction that set lr */
    RegisterSet indexed;      /* those that were just loaded from a table */
} Walk;

bool decode_in_file(const ElfFile *file, uint32_t address, bool thumb, uint8_t it, Insn *insn)
{
    const uint8_t *bytes = elf_file_bytes_at(file, address, 2);
    if (!bytes)
        return false;
    uint32_t first = bytes[0] | bytes[1] << 8, word = 0;
    if (thumb && !t32_is_wide(first))
        decode_t32(insn, first, address, it);
    else if (!elf_file_word_at(file, address, &word))
        return false;
    else if (thumb)
        decode_t32(insn, word << 16 | word >> 16, address, it);
    else
        decode_a32(insn, word, address);
    return true;
}

/* Returns the marks that were there before. */
static Marks mark(Scan *scan, uint32_t address, Marks marks)
{
    const Span *span = extent_at(scan->spans, address);
    if (!span)
        return 0;
    Marks before = *span_marks(span, address);
    *span_marks(span, address) |= marks;
    return before;
}

static void refer_to(Walk *walk, uint32_t address, Marks how)
{
    address &= ~1u;
    if (mark(walk->scan, address, how) & how & MARK_JUMPED)
        mark(walk->scan, address, MARK_JUMPED_AGAIN);
    if (!extent_at(walk->scan->spans, address))
        g_array_append_val(walk->scan->outside, address);
}

static void add_jump(Walk *walk, uint32_t from, uint32_t to)
{
    Jump jump = {from, to & ~1u};
    g_array_append_val(walk->scan->jumps, jump);
    refer_to(walk, to, MARK_JUMPED);
}

static bool is_known(const Walk *walk, unsigned reg)
{
    return reg < REG_NONE && walk->known >> reg & 1;
}

/* The value that an instruction puts in rd, if that is plain from the code. */
static bool constant_result(Walk *walk, const Insn *insn, uint32_t *value)
{
    bool immediate = insn->operand == OPERAND_IMM;
    uint32_t base = is_known(walk, insn->rn) ? walk->values[insn->rn] : 0;
    switch (insn->op) {
    case OP_MOV:
        *value = immediate ? insn->imm : walk->values[insn->rm % REG_NONE];
        return immediate || (insn->operand == OPERAND_REG && is_known(walk, insn->rm));
    case OP_MOVT:
        *value = insn->imm << 16 | (walk->values[insn->rd % REG_NONE] & 0xffff);
        return is_known(walk, insn->rd);
    case OP_ADD:
    case OP_SUB:
    case OP_ORR:
        *value = insn->op == OP_ADD   ? base + insn->imm
                 : insn->op == OP_SUB ? base - insn->imm
                                      : base | insn->imm;
        /* adr, or setting the Thumb bit */
        return immediate && is_known(walk, insn->rn) && (insn->rn == REG_PC || insn->imm == 1);
    case OP_LDR:
        return immediate && insn->rn == REG_PC &&
               elf_file_word_at(&walk->scan->image->file, base + insn->imm, value);
    default:
        return false;
    }
}

static bool is_return_point(const Walk *walk, const Insn *insn)
{
    return is_known(walk, REG_LR) && extent_at(walk->scan->spans, walk->values[REG_LR] - 1) &&
           insn->cond == walk->link_condition;
}

static bool is_switch(const Walk *walk, const Insn *insn)
{
    bool through_register = insn->op == OP_BX || insn->op == OP_MOV;
    return through_register ? walk->indexed >> insn->rm & 1
                            : insn->op == OP_TBB || insn->op == OP_TBH ||
                                  (insn->op != OP_LDM && insn->operand != OPERAND_IMM);
}

/* Notes where a branch leads, and returns whether it is a call. */
static bool follow_branch(Walk *walk, const Insn *insn, uint32_t address, const uint32_t *result)
{
    bool links = insn->op == OP_BL || insn->op == OP_BLX;
    bool by_hand = !links && is_return_point(walk, insn);
    const uint32_t *target = result;
    if (insn->op == OP_B || insn->op == OP_BL || insn_tests_for_zero(insn))
        target = &insn->imm;
    else if ((insn->op == OP_BX || insn->op == OP_BLX) && is_known(walk, insn->rm))
        target = &walk->values[insn->rm];

    if (target && (links || by_hand))
        refer_to(walk, *target, MARK_CALLED);
    else if (target)
        add_jump(walk, address, *target);
    else if (!links && !by_hand && is_switch(walk, insn))
        *span_marks(walk->span, address) |= MARK_SWITCH;
    if (by_hand && (walk->values[REG_LR] & ~1u) != address + insn->size)
        add_jump(walk, address, walk->values[REG_LR]);
    return links || by_hand;
}

static void track_values(Walk *walk, const Insn *insn, RegisterSet writes, const uint32_t *result)
{
    walk->known &= ~writes;
    walk->indexed &= ~writes;
    if (insn->op == OP_LDR && insn->operand != OPERAND_IMM)
        walk->indexed |= 1u << insn->rd;
    if (!result || insn->rd >= REG_PC)
        return;
    walk->known |= 1u << insn->rd;
    walk->values[insn->rd] = *result;
    if (insn->rd == REG_LR)
        walk->link_condition = insn->cond;
    if (insn->op == OP_MOVT || insn->rn == REG_PC)
        refer_to(walk, *result, insn->rd == REG_LR ? MARK_LINKED : MARK_TAKEN);
}

static void note_instruction(Walk *walk, const Insn *insn, uint32_t address)
{
    walk->known |= 1u << REG_PC;
    walk->values[REG_PC] = address + (walk->thumb ? 4 : 8);
    bool transfer = op_unit(insn->op) == UNIT_TRANSFER;
    if (insn->rn == REG_PC && insn->operand == OPERAND_IMM &&
        (transfer || op_unit(insn->op) == UNIT_VFP))
        mark(walk->scan, walk->values[REG_PC] + insn->imm, MARK_LOADED);

    uint32_t value = 0;
    const uint32_t *result = constant_result(walk, insn, &value) ? &value : NULL;
    RegisterSet writes = insn_writes(insn);
    bool branches = op_unit(insn->op) == UNIT_BRANCH || writes >> REG_PC & 1;
    bool calls = branches && follow_branch(walk, insn, address, result);
    bool conditional = insn->cond != COND_AL || insn_tests_for_zero(insn) || insn->op == OP_WLS ||
                       insn->op == OP_LE;
    bool stores = insn->op == OP_STM || insn->op == OP_STR || insn->op == OP_STRD;
    bool copies = transfer || insn->op == OP_LDM || insn->op == OP_MOV;

    Marks *here = span_marks(walk->span, address);
    Marks *next = span_marks(walk->span, address + insn->size);
    here[0] |= MARK_CODE | (conditional ? MARK_CONDITIONAL : 0);
    next[-1] |= MARK_CODE | (insn->size == 4 ? MARK_SECOND_HALF : 0);
    if (calls || (stores && insn_reads(insn) >> REG_LR & 1))
        *here |= calls ? MARK_CALLS : MARK_SAVES_LR;
    else if (writes >> REG_LR & 1 && copies && !result && !branches)
        *here |= MARK_RESTORES_LR;
    if (!branches || calls || conditional)
        *next |= MARK_FLOWS_IN | (calls || insn->op == OP_SVC ? MARK_AFTER_CALL : 0);

    track_values(walk, insn, writes, result);
    if (branches)
        walk->known = walk->indexed = 0;
}

/* Returns the size of the instruction, or 0 if the span does not hold one here. */
static unsigned visit(Walk *walk, uint32_t address)
{
    Insn insn;
    if (!decode_in_file(&walk->scan->image->file, address, walk->thumb, walk->it, &insn) ||
        insn.size > walk->span->end - address)
        return 0;
    walk->it = it_after(&insn, walk->it);
    if (!walk->span->compiled)
        note_instruction(walk, &insn, address);
    else if (insn.op == OP_BL || insn.op == OP_B)
        mark(walk->scan, insn.imm & ~1u, MARK_CALLED);
    return insn.size;
}

/* Whether the data at this address is an instruction that someone encoded with .word or .hword:
 * execution reaches it, nothing loads it, and it looks like neither padding nor a variable. */
static bool is_encoded_by_hand(const Walk *walk, uint32_t address, bool code_follows)
{
    Marks marks = *span_marks(walk->span, address);
    bool entered = marks & (MARK_ENTRY | MARK_CALLED | MARK_JUMPED);
    const uint8_t *bytes =
        elf_file_bytes_at(&walk->scan->image->file, address, walk->thumb ? 2 : 4);
    if (!bytes || marks & MARK_LOADED || !(entered || marks & MARK_FLOWS_IN) ||
        (!walk->thumb && address % 4))
        return false;
    bool variable = marks & MARK_LABEL && !entered && (!code_follows || marks & MARK_TAKEN);
    if (walk->thumb)
        return bytes[1] != 0 && !(marks & MARK_LABEL && !entered);
    bool unconditional = bytes[3] >> 4 >= COND_AL;
    if (variable)
        return code_follows && bytes[3] >> 4 == COND_AL;
    return unconditional || (bytes[3] != 0 && code_follows && !(marks & MARK_LABEL));
}

static uint32_t next_opening(const Span *span, uint32_t address)
{
    do
        address += 2;
    while (address < span->end &&
           !(*span_marks(span, address) & (MARK_OPENS_ARM | MARK_OPENS_THUMB | MARK_OPENS_DATA)));
    return address;
}

/* Visits either the instructions or, once those have said what they load, the data. */
static void walk_span(Scan *scan, Span *span, bool data_pass)
{
    Walk walk = {.scan = scan, .span = span, .thumb = scan->image->user_entry & 1};
    for (uint32_t at = span->start + span->start % 2, end; at + 1 < span->end; at = end) {
        Marks opening = *span_marks(span, at);
        bool data = opening & MARK_OPENS_DATA && !(opening & (MARK_OPENS_ARM | MARK_OPENS_THUMB));
        if (opening & (MARK_OPENS_ARM | MARK_OPENS_THUMB))
            walk.thumb = opening & MARK_OPENS_THUMB;
        end = next_opening(span, at);
        walk.known = walk.it = 0;
        for (unsigned size; data == data_pass && at < end; at += size ? size : 2)
            size = !data || is_encoded_by_hand(&walk, at, end < span->end) ? visit(&walk, at) : 0;
    }
}

static void mark_symbols(Scan *scan)
{
    const ElfFile *file = &scan->image->file;
    const SymbolTable *table = &file->symbols;
    for (const Elf32_Sym *entry = table->entries; entry && entry < table->entries + table->count;
         entry++) {
        uint32_t address = elf_symbol_address(file, entry);
        if (!elf_symbol_is_address(entry) || !extent_at(scan->spans, address))
            continue;
        char kind = mapping_symbol_kind(symbol_table_name(table, entry));
        if (kind)
            mark(scan, address,
                 kind == 'a'   ? MARK_OPENS_ARM
                 : kind == 't' ? MARK_OPENS_THUMB
                               : MARK_OPENS_DATA);
        else
            mark(scan, address, MARK_LABEL | (elf_symbol_is_function(entry) ? MARK_ENTRY : 0));
        Extent function = {address, address + entry->st_size};
        if (elf_symbol_is_function(entry))
            g_array_append_val(scan->functions, function);
    }
    make_disjoint(scan->functions);
    mark(scan, scan->image->entry & ~1u, MARK_ENTRY);
    mark(scan, scan->image->user_entry & ~1u, MARK_ENTRY);
}

Scan *scan_code(const Image *image, GArray *spans)
{
    Scan *scan = g_new(Scan, 1);
    *scan = (Scan){image, spans, ARRAY_OF(Jump), ARRAY_OF(Extent), ARRAY_OF(uint32_t)};
    FOR_EACH (Span, span, spans)
        span->marks = g_new0(Marks, (span->end - span->start) / 2 + 2);
    mark_symbols(scan);
    FOR_EACH (Span, span, spans)
        walk_span(scan, span, false);
    FOR_EACH (Span, span, spans)
        if (!span->compiled)
            walk_span(scan, span, true);
    sort_by_address(scan->jumps);
    sort_by_address(scan->outside);
    return scan;
}

void scan_free(Scan *scan)
{
    FOR_EACH (Span, span, scan->spans)
        g_free(span->marks);
    g_array_unref(scan->spans);
    g_array_unref(scan->jumps);
    g_array_unref(scan->functions);
    g_array_unref(scan->outside);
    g_free(scan);
}

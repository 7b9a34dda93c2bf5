#include "gdbstub/frames/unwind_rules.h"

#include "gdbstub/frames/queries.h"
#include "loader/scan.h"

#include <dwarf.h>
#include <string.h>

/* Addresses here are the running program's, until they are written out. */
typedef struct Coverage {
    uint32_t start, end;
    bool has_rules; /* the compiler's, or the outsider's */
} Coverage;

typedef struct Writer {
    Image *image;
    GByteArray *section;
    GHashTable *vfp_users; /* the entries of the routines that write d8-d15 */
    /* 1 more than the offset of the CIE for each tag, without and with d8-d15, or 0. */
    guint common[UINT8_MAX + 1][2];
} Writer;

/* gcc does not describe the epilogues of Thumb-1 code. */
static bool rules_are_exact(Image *image, uint32_t address)
{
    const SourceUnit *unit = unit_at(image, address);
    return unit && !unit->assembly && (image->attributes.thumb2 || !code_is_thumb(image, address));
}

/* GDB ignores an FDE that covers nothing, and FDEs must not overlap, so the rest are emptied. */
static void keep_exact_rules(Image *image, GByteArray *section, GArray *coverage)
{
    Elf_Data data = {.d_buf = section->data, .d_size = section->len};
    Dwarf_CFI_Entry entry;
    Dwarf_Off offset = 0, next;
    for (; section->len &&
           dwarf_next_cfi(image->file.bytes, &data, false, offset, &next, &entry) == 0;
         offset = next) {
        uint32_t range[2];
        if (dwarf_cfi_cie_p(&entry) || (size_t)(entry.fde.end - entry.fde.start) < sizeof range)
            continue;
        memcpy(range, entry.fde.start, sizeof range);
        uint32_t start = (range[0] & ~1u) + image->file.bias;
        Coverage own = {start, start + range[1], .has_rules = true};
        if (range[0] != 0 && rules_are_exact(image, start))
            g_array_append_val(coverage, own);
        else
            memset((uint8_t *)entry.fde.start, 0, sizeof range);
    }
    g_byte_array_set_size(section, offset);
}

static void put_load(GByteArray *expression, uint32_t base)
{
    put_byte(expression, DW_OP_const4u);
    put_word(expression, base);
    PUT_BYTES(expression, DW_OP_plus, DW_OP_deref);
}

/* Replaces the argument on top of the expression's stack with the answer. */
static void put_question(GByteArray *expression, unsigned question, uint8_t tag)
{
    PUT_BYTES(expression, DW_OP_dup, DW_OP_lit16, DW_OP_shr);
    put_load(expression, QUERY_HIGH + (tag << 16));
    PUT_BYTES(expression, DW_OP_drop, DW_OP_const2u, 0xff, 0xff, DW_OP_and);
    put_load(expression, QUERY_LOW + (question << 16));
}

static void put_block(GByteArray *section, GByteArray *expression)
{
    put_uleb(section, expression->len);
    g_byte_array_append(section, expression->data, expression->len);
    g_byte_array_set_size(expression, 0);
}

static void put_rules(GByteArray *section, uint8_t tag)
{
    g_autoptr(GByteArray) expression = g_byte_array_new();
    put_byte(expression, DW_OP_lit0);
    put_load(expression, QUERY_LOW + (QUESTION_BEGIN << 16));
    PUT_BYTES(expression, DW_OP_drop, DW_OP_breg0 + REG_SP, 0);
    put_question(expression, QUESTION_SP_IS, tag);
    PUT_BYTES(expression, DW_OP_drop, DW_OP_breg0 + REG_PC, 0);
    put_question(expression, QUESTION_CFA_AT_PC, tag);
    put_byte(section, DW_CFA_def_cfa_expression);
    put_block(section, expression);

    for (unsigned reg = 0; reg <= REG_PC; reg++) {
        if (reg < 4 || reg == REG_IP) {
            PUT_BYTES(section, DW_CFA_undefined, reg);
        } else {
            put_question(expression, reg, tag);
            PUT_BYTES(section, DW_CFA_val_expression, reg);
            put_block(section, expression);
        }
    }
}

/* GDB unwinds d8-d15 and s16-s31 separately. */
static void put_vfp_rules(GByteArray *section, uint8_t tag, unsigned first, unsigned size)
{
    g_autoptr(GByteArray) expression = g_byte_array_new();
    for (unsigned offset = 0; offset < 8 * sizeof(uint64_t); offset += size) {
        put_question(expression, QUESTION_VFP, tag);
        PUT_BYTES(expression, DW_OP_plus_uconst, offset);
        put_byte(section, DW_CFA_expression);
        put_uleb(section, first + offset / size);
        put_block(section, expression);
    }
}

/* Opens a CIE, whose rules come next. */
static guint begin_common(GByteArray *section)
{
    enum { VERSION = 1, CODE_ALIGNMENT = 2, DATA_ALIGNMENT = 4 };
    guint record = begin_record(section);
    put_word(section, DW_CIE_ID_32);
    PUT_BYTES(section, VERSION, '\0', CODE_ALIGNMENT, DATA_ALIGNMENT, REG_LR);
    return record;
}

static void end_common(GByteArray *section, guint record)
{
    pad_to_word(section);
    end_record(section, record);
}

static guint common_entry(Writer *writer, uint8_t tag, bool vfp)
{
    enum { DWARF_S16 = 80, DWARF_D8 = 264 };
    if (!writer->common[tag][vfp]) {
        guint record = begin_common(writer->section);
        put_rules(writer->section, tag);
        if (vfp) {
            put_vfp_rules(writer->section, tag, DWARF_D8, sizeof(uint64_t));
            put_vfp_rules(writer->section, tag, DWARF_S16, sizeof(uint32_t));
        }
        end_common(writer->section, record);
        writer->common[tag][vfp] = record + 1;
    }
    return writer->common[tag][vfp] - 1;
}

static void put_description(Writer *writer, guint common, uint32_t start, uint32_t end)
{
    guint record = begin_record(writer->section);
    put_word(writer->section, common);
    put_word(writer->section, start - writer->image->file.bias);
    put_word(writer->section, end - start);
    end_record(writer->section, record);
}

static void cover(Writer *writer, uint32_t start, uint32_t end)
{
    if (start >= end)
        return;
    const RoutinePart *part = extent_at(image_routine_parts(writer->image), start);
    bool vfp = part && g_hash_table_contains(writer->vfp_users, GUINT_TO_POINTER(part->entry));
    put_description(writer, common_entry(writer, routine_tag(writer->image, start), vfp), start,
                    end);
}

/* Data may be taken for an instruction, which does no harm. */
static bool writes_d8_d15(Image *image, const RoutinePart *part)
{
    if (code_kind(image_code(image), part->start) != CODE_HAND)
        return false;
    bool thumb = code_is_thumb(image, part->start);
    Insn insn;
    for (uint32_t at = part->start;
         at < part->end && decode_in_file(&image->file, at, thumb, 0, &insn); at += thumb ? 2 : 4)
        if (insn_writes(&insn) & SET_D8_D15)
            return true;
    return false;
}

/* A frame with no return address is the outermost. */
static Coverage cover_outsider(Writer *writer, RoutinePart part)
{
    guint common = begin_common(writer->section);
    PUT_BYTES(writer->section, DW_CFA_def_cfa, REG_SP, 0, DW_CFA_undefined, REG_LR);
    end_common(writer->section, common);
    put_description(writer, common, part.start, part.end);
    return (Coverage){part.start, part.end, .has_rules = true};
}

void unwind_rules_write(Image *image, ElfCopy *copy, const Outsider *outsider)
{
    g_autoptr(GHashTable) vfp_users = g_hash_table_new(NULL, NULL);
    Writer writer = {
        .image = image, .vfp_users = vfp_users, .section = elf_copy_section(copy, ".debug_frame")};
    g_autoptr(GArray) coverage = ARRAY_OF(Coverage);
    keep_exact_rules(image, writer.section, coverage);
    GArray *parts = image_routine_parts(image);
    FOR_EACH (RoutinePart, part, parts) {
        Coverage routine = {part->start, part->end, .has_rules = false};
        g_array_append_val(coverage, routine);
        if (writes_d8_d15(image, part))
            g_hash_table_add(vfp_users, GUINT_TO_POINTER(part->entry));
    }
    Coverage outermost = cover_outsider(&writer, outsider_part(outsider));
    g_array_append_val(coverage, outermost);
    make_disjoint(coverage);

    uint32_t next = image->file.bias;
    FOR_EACH (Coverage, stretch, coverage) {
        cover(&writer, next, stretch->start);
        if (!stretch->has_rules)
            cover(&writer, stretch->start, stretch->end);
        next = stretch->end;
    }
    cover(&writer, next, UINT32_MAX);
    elf_copy_drop(copy, ".eh_frame");
}

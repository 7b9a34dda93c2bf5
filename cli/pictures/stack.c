/* The stack as textbooks draw it, with high addresses at the top. The shadow call stack says where
 * each frame begins, and its routine's own pushes say what the words are. */
#include "cli/explain/code.h"
#include "cli/pictures/pictures.h"

enum {
    OUTER_FRAMES = 2,  /* of a deep stack, this many are drawn, */
    INNER_FRAMES = 10, /* and this many */
    EDGE_WORDS = 24,   /* drawn at each end of a large frame */
};

typedef struct Drawing {
    Image *image;
    Machine *m;
    Text out;
} Drawing;

/* For each of a frame's first words, counting down from the top, the register that was stored there
 * with its value from the call, or REG_NONE. */
typedef struct Saves {
    uint8_t reg[EDGE_WORDS];
} Saves;

static void note_save(Saves *saves, int32_t offset, unsigned reg, RegisterSet changed)
{
    int32_t index = -(offset / 4) - 1;
    if (index >= 0 && index < EDGE_WORDS && !(changed >> reg & 1))
        saves->reg[index] = (uint8_t)reg;
}

/* Follows a store or an adjustment of sp. False if the distance from the frame's top is lost. */
static bool follow_sp(Saves *saves, const Insn *insn, int32_t *sp, RegisterSet changed)
{
    bool moves_sp = insn_writes(insn) >> REG_SP & 1;
    if (insn->rn != REG_SP)
        return !moves_sp;
    int32_t imm = (int16_t)insn->imm;
    if (insn->op == OP_STM && insn->writeback && insn->subtract) {
        for (unsigned reg = REG_PC + 1; reg-- > 0;)
            if (insn->imm >> reg & 1)
                note_save(saves, *sp -= 4, reg, changed);
    } else if ((insn->op == OP_STR || insn->op == OP_STRD) && insn->operand == OPERAND_IMM) {
        int32_t offset = *sp + (insn->pre_index ? imm : 0);
        note_save(saves, offset, insn->rd, changed);
        if (insn->op == OP_STRD)
            note_save(saves, offset + 4, insn->ra, changed);
        *sp += insn->writeback ? imm : 0;
    } else if (insn->op == OP_SUB && insn->operand == OPERAND_IMM && moves_sp) {
        *sp -= imm;
        return imm == (int32_t)insn->imm;
    } else {
        return !moves_sp;
    }
    return true;
}

static Saves find_saves(const Drawing *d, uint32_t pc)
{
    Saves saves;
    memset(&saves, REG_NONE, sizeof saves);
    int32_t sp = 0;
    RegisterSet changed = 0;
    for (CodeWalk walk = code_walk(d->image, d->m, pc);
         code_walk_next(&walk) && walk.address < pc;) {
        const Insn *insn = &walk.insn;
        if (insn->cond != COND_AL)
            continue;
        if (!follow_sp(&saves, insn, &sp, changed))
            break;
        changed |= insn_writes(insn);
        if (insn->op == OP_BL || insn->op == OP_BLX)
            changed |= ~(RegisterSet)SET_CALLEE_SAVED;
    }
    return saves;
}

static Phrase describe_word(const Drawing *d, const Frame *frame, unsigned reg, uint32_t address,
                            uint32_t value)
{
    if (value && value == frame->return_address) {
        uint32_t call = frame_call(frame);
        return code_is_users(&d->m->config.code, call)
                   ? phrase("saved lr: return to %s (%s)", name_of_routine(d->image, call).text,
                            name_of_line(d->image, call).text)
                   : phrase("saved lr: return to the library");
    }
    Phrase name = name_of_value(d->image, value);
    if (g_str_has_prefix(name.text, "0x"))
        name = (Phrase){""};
    bool kept = SET_CALLEE_SAVED >> reg & 1;
    bool overwritten =
        reg == REG_LR || (kept && frame->flags & FRAME_REGISTERS && frame->saved[reg - 4] != value);
    if (overwritten)
        return phrase("saved %s, since overwritten", name_of_register(reg).text);
    if (reg != REG_NONE)
        return phrase("saved %s%s%s", name_of_register(reg).text, *name.text ? ": " : "",
                      name.text);
    return mem_shadow(&d->m->memory, address, 4).all & SHADOW_UNSET ? phrase("(never set)") : name;
}

static void draw_pointers(Drawing *d, uint32_t address)
{
    bool sp = d->m->cpu.r[REG_SP] - address < 4, fp = d->m->cpu.r[REG_FP] - address < 4;
    text_add_styled(&d->out, STYLE_YELLOW, "%9s",
                    sp && fp ? "sp fp -> "
                    : sp     ? "sp -> "
                    : fp     ? "fp -> "
                             : "");
}

static void draw_rule(Drawing *d)
{
    text_add(&d->out, "%20s+------------+", "");
}

static void draw_words(Drawing *d, const Frame *frame, uint32_t pc, uint32_t low)
{
    Saves saves = find_saves(d, pc);
    uint32_t words = frame->sp > low ? (frame->sp - low + 3) / 4 : 0;
    for (uint32_t i = 0; i < words; i++) {
        uint32_t address = frame->sp - 4 * (i + 1), value;
        if (i == EDGE_WORDS && words > 2 * EDGE_WORDS + 1) {
            text_add(&d->out, "%20s:            : %s more words\n", "",
                     name_of_count(words - 2 * EDGE_WORDS).text);
            i = words - EDGE_WORDS - 1;
            continue;
        }
        draw_pointers(d, address);
        if (mem_peek(&d->m->memory, address, &value, 4) < 4) {
            text_add(&d->out, "0x%08x | unmapped   |\n", address);
            continue;
        }
        Phrase meaning =
            describe_word(d, frame, i < EDGE_WORDS ? saves.reg[i] : REG_NONE, address, value);
        text_add(&d->out, "0x%08x | 0x%08x |%s%s\n", address, value, *meaning.text ? " " : "",
                 meaning.text);
    }
}

static void draw_frame(Drawing *d, const Frame *frame)
{
    bool innermost = frame == d->m->calls.top;
    uint32_t pc = innermost ? d->m->cpu.r[REG_PC] : frame_call(frame + 1);
    uint32_t low = innermost ? d->m->cpu.r[REG_SP] : frame[1].sp;
    draw_rule(d);
    text_add_styled(&d->out, STYLE_BOLD, " #%td %s", d->m->calls.top - frame,
                    name_of_routine(d->image, pc).text);
    text_add(&d->out, " (%s)%s\n", name_of_line(d->image, pc).text,
             frame->sp <= low ? ", with nothing on the stack" : "");
    draw_words(d, frame, pc, low);
}

/* The start-up code's frames are of no interest once the user's code is running. */
static const Frame *outermost_to_draw(const Machine *m)
{
    for (const Frame *frame = m->calls.frames; frame <= m->calls.top; frame++)
        if (code_is_users(&m->config.code, frame->entry))
            return frame;
    return m->calls.frames;
}

char *picture_stack(const Session *session, bool colour)
{
    Drawing d = {session->image, session->machine, {g_string_new(NULL), colour}};
    const Frame *first = outermost_to_draw(d.m), *top = d.m->calls.top;
    for (const Frame *frame = first; frame <= top; frame++) {
        if (frame - first == OUTER_FRAMES && top - frame > INNER_FRAMES) {
            draw_rule(&d);
            text_add(&d.out, "\n%20s:            : %s more frames\n", "",
                     name_of_count((uint64_t)(top - frame - INNER_FRAMES + 1)).text);
            frame = top - INNER_FRAMES + 1;
        }
        draw_frame(&d, frame);
    }
    draw_rule(&d);
    text_add(&d.out, " sp = 0x%08x\n", d.m->cpu.r[REG_SP]);
    return g_string_free(d.out.string, FALSE);
}

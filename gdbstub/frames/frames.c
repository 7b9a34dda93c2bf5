/* Answers the questions in queries.h. */
#include "gdbstub/frames/frames.h"

#include "gdbstub/frames/queries.h"
#include "sim/search.h"

#include <string.h>

enum { NO_ROW = G_MAXINT, VFP_SIZE = 8 * sizeof(uint64_t), VFP_SLOTS = 1024 };

/* GDB unwinds a few thousand frames a second, so of a deeper stack it gets only the two ends. */
enum { DEEPEST_WHOLE = 100 * 1000, DEEPEST_OVERFLOW = 10 * 1000, END_ROWS = 500 };

/* Row i describes the routine that the call stack's frame i entered. */
typedef struct Row {
    uint32_t cfa;
    uint8_t tag;
} Row;

/* Enough of the machine's state to tell that the rows are out of date. */
typedef struct Moment {
    uint64_t instructions;
    uint32_t depth, pc, sp, return_address;
} Moment;

struct Frames {
    Image *image;
    GArray *rows; /* from the second on, their CFAs never rise */
    Moment moment;
    uint32_t high, sp;
    uint8_t tag;
    int latest;              /* the row of the last frame that was found */
    int unwound;             /* the row that gave sp since QUESTION_BEGIN, or NO_ROW */
    int vfp_rows[VFP_SLOTS]; /* whose caller's registers each slot of VFP_WINDOW shows */
};

uint8_t routine_tag(Image *image, uint32_t address)
{
    GArray *parts = image_routine_parts(image);
    const RoutinePart *part = extent_at(parts, address);
    return part ? count_up_to(parts, part->entry) % UINT8_MAX + 1 : 0;
}

Frames *frames_open(Image *image)
{
    Frames *frames = g_new(Frames, 1);
    *frames = (Frames){.image = image, .rows = ARRAY_OF(Row), .unwound = NO_ROW};
    return frames;
}

void frames_close(Frames *frames)
{
    if (frames)
        g_array_unref(frames->rows);
    g_free(frames);
}

static int top_row(const Machine *m)
{
    return (int)call_stack_depth(&m->calls);
}

static Row *row_at(const Frames *frames, int row)
{
    return &g_array_index(frames->rows, Row, row);
}

/* Whether the routine stands at this sp and pc, now or at the call that it is waiting on. */
static bool stands_at(const Machine *m, int row, uint32_t sp, uint32_t pc)
{
    if (row == top_row(m))
        return sp == m->cpu.r[REG_SP] && pc == m->cpu.r[REG_PC];
    const Frame *callee = &m->calls.frames[row + 1];
    return sp == callee->sp && pc == (callee->return_address & ~1u);
}

static uint32_t address_in_routine(const Machine *m, int row)
{
    if (row == top_row(m))
        return m->cpu.r[REG_PC];
    const Frame *callee = &m->calls.frames[row + 1];
    return callee->flags & FRAME_UNCHECKED ? callee[-1].entry & ~1u
                                           : (callee->return_address & ~1u) - 1;
}

/* A frame's CFA is sp at its call. But GDB gives up on a frame that lies above its caller, or that
 * has the CFA and routine of another, as in recursion that leaves sp alone; those are nudged down.
 */
static void build_rows(Frames *frames, const Machine *m)
{
    g_array_set_size(frames->rows, top_row(m) + 1);
    int level = 0; /* the first row with the present CFA */
    for (int i = 0; i <= top_row(m); i++) {
        Row row = {m->calls.frames[i].sp, routine_tag(frames->image, address_in_routine(m, i))};
        if (i > 1)
            row.cfa = MIN(row.cfa, row_at(frames, i - 1)->cfa);
        bool level_with_caller = i > 0 && row.cfa == row_at(frames, i - 1)->cfa;
        for (int other = level; level_with_caller && other < i; other++) {
            if (row_at(frames, other)->tag == row.tag) {
                row.cfa--;
                level_with_caller = false;
            }
        }
        level = level_with_caller ? level : i;
        *row_at(frames, i) = row;
    }
    frames->latest = top_row(m);
}

static void refresh(Frames *frames, const Machine *m)
{
    Moment now = {m->progress.instructions, top_row(m), m->cpu.r[REG_PC], m->calls.top->sp,
                  m->calls.top->return_address};
    if (frames->rows->len == 0 || memcmp(&now, &frames->moment, sizeof now) != 0)
        build_rows(frames, m);
    frames->moment = now;
}

/* The routine that GDB interrupted to make a call of its own stands where only GDB knows. */
static int guess_row(const Machine *m, uint32_t sp)
{
    const Frame *stack = m->calls.frames;
    for (int row = 0; row < top_row(m); row++)
        if (stack[row + 1].flags & FRAME_UNCHECKED && stack[row + 1].sp < sp)
            return row;
    int row = top_row(m);
    while (row > 0 && stack[row].sp < sp)
        row--;
    return row;
}

static int row_standing_at(const Frames *frames, const Machine *m, uint32_t sp, uint32_t pc)
{
    int top = top_row(m), caller = frames->unwound - 1;
    if (pc == GAP_ADDRESS)
        return MIN(END_ROWS, top);
    if (caller >= 0 && caller < top && stands_at(m, caller, sp, pc))
        return caller;
    if (stands_at(m, top, sp, pc))
        return top;
    /* GDB came through frames that have rules of their own, most likely from the latest one. */
    for (int i = 1; i <= top + 1; i++) {
        int row = (frames->latest + top + 1 - i) % (top + 1);
        if (stands_at(m, row, sp, pc))
            return row;
    }
    return guess_row(m, sp);
}

static bool is_at_or_above(const void *row, const void *cfa)
{
    return ((const Row *)row)->cfa >= *(const uint32_t *)cfa;
}

static int row_with_cfa(const Frames *frames, uint32_t cfa, uint8_t tag)
{
    int innermost = (int)count_before(&cfa, row_at(frames, 0) + 1, frames->rows->len - 1,
                                      sizeof(Row), is_at_or_above);
    for (int row = innermost; row >= 0 && row_at(frames, row)->cfa == cfa; row--)
        if (row_at(frames, row)->tag == tag)
            return row;
    return row_at(frames, innermost)->cfa == cfa ? innermost : 0;
}

/* Rows that share a CFA with the one at END_ROWS may be taken for it, so they do not count. */
static bool is_left_out(const Machine *m, int row)
{
    int deepest = m->stop.reason == STOP_STACK_OVERFLOW ? DEEPEST_OVERFLOW : DEEPEST_WHOLE;
    return top_row(m) > deepest && row > 2 * END_ROWS && row <= top_row(m) - END_ROWS;
}

static uint32_t callers_register(Frames *frames, const Machine *m, unsigned reg, uint32_t cfa)
{
    int row = row_with_cfa(frames, cfa, frames->tag);
    uint32_t return_address = row > 0 ? m->calls.frames[row].return_address : LOADER_ADDRESS;
    if (is_left_out(m, row - 1)) {
        row = END_ROWS + 1;
        return_address = GAP_ADDRESS;
    }
    const Frame *frame = &m->calls.frames[row];
    switch (reg) {
    case QUESTION_VFP:
        frames->vfp_rows[row % VFP_SLOTS] = row;
        return VFP_WINDOW + row % VFP_SLOTS * VFP_SIZE;
    case REG_SP:
        frames->unwound = row;
        return frame->sp;
    case REG_LR:
        return return_address;
    case REG_PC:
        return return_address & ~1u;
    default:
        return frame->saved[(reg - 4) % G_N_ELEMENTS(frame->saved)];
    }
}

static uint32_t answer(Frames *frames, const Machine *m, unsigned question, uint32_t argument)
{
    refresh(frames, m);
    switch (question) {
    case QUESTION_BEGIN:
        frames->unwound = NO_ROW;
        return 0;
    case QUESTION_SP_IS:
        frames->sp = argument;
        return 0;
    case QUESTION_CFA_AT_PC:
        frames->latest = row_standing_at(frames, m, frames->sp, argument);
        return row_at(frames, frames->latest)->cfa;
    default:
        return callers_register(frames, m, question, argument);
    }
}

/* A routine puts its caller's values aside when it first writes one. Until then it shares them. */
static bool read_vfp(const Frames *frames, const Machine *m, uint32_t offset, void *buffer,
                     uint32_t size)
{
    if (offset >= VFP_SLOTS * VFP_SIZE || size > VFP_SIZE - offset % VFP_SIZE)
        return false;
    int row = frames->vfp_rows[offset / VFP_SIZE];
    while (row <= top_row(m) && !(m->calls.frames[row].flags & FRAME_VFP))
        row++;
    const uint64_t *values = row <= top_row(m) ? m->calls.vfp[row] : &m->cpu.d[8];
    memcpy(buffer, (const uint8_t *)values + offset % VFP_SIZE, size);
    return true;
}

bool frames_read(Frames *frames, const Machine *m, uint32_t address, void *buffer, uint32_t size)
{
    uint32_t word = 0;
    if (address >= VFP_WINDOW)
        return read_vfp(frames, m, address - VFP_WINDOW, buffer, size);
    if (address < QUERY_HIGH || size != sizeof word)
        return false;
    if (address < QUERY_LOW) {
        frames->tag = address >> 16;
        frames->high = address << 16;
    } else {
        word = answer(frames, m, (address - QUERY_LOW) >> 16, frames->high | (address & 0xffff));
    }
    memcpy(buffer, &word, sizeof word);
    return true;
}

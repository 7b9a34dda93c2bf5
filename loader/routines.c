#include "loader/routines.h"

/* Instructions that run one into the next. Only a jump or a call leads to the first. */
typedef struct Block Block;
struct Block {
    uint32_t start, end;
    const Span *span;
    Marks marks;    /* of the first instruction */
    Block *home;    /* the nearest certain entry at or before it */
    Block *owner;   /* the first block of its routine, once that is known */
    bool committed; /* on the way here, the routine has saved lr or made a call */
    bool switches;  /* for an owner: the routine jumps through a table */
};

typedef struct Inference {
    const Scan *scan;
    GArray *blocks;
    GPtrArray *pending; /* blocks that have an owner, whose jumps are yet to be followed */
} Inference;

/* The state of a routine at one of its jumps. */
typedef struct Departure {
    const Block *block;
    bool committed;
    bool restored; /* it has just put its return address back in lr */
    bool conditional;
    bool first; /* no jump of the routine comes before it */
} Departure;

static bool is_certain_entry(Marks marks)
{
    /* A callback may follow a call that never returns, such as `bl exit`. */
    const Marks callback = MARK_TAKEN | MARK_LABEL | MARK_AFTER_CALL;
    return marks & (MARK_ENTRY | MARK_CALLED) || (marks & (callback | MARK_JUMPED)) == callback;
}

static void split_into_blocks(const Span *span, GArray *blocks)
{
    Block *current = NULL;
    for (uint32_t at = span->start + span->start % 2; at + 1 < span->end; at += 2) {
        Marks marks = *span_marks(span, at);
        if (!(marks & MARK_CODE))
            continue;
        bool named = marks & (MARK_LABEL | MARK_JUMPED | MARK_TAKEN);
        if (!current || is_certain_entry(marks) || (named && !(marks & MARK_FLOWS_IN))) {
            Block block = {.start = at, .span = span, .marks = marks};
            g_array_append_val(blocks, block);
            current = &g_array_index(blocks, Block, blocks->len - 1);
        }
        current->end = at + 2;
    }
}

static void assign(Inference *inference, Block *block, Block *owner, bool committed)
{
    block->owner = owner;
    block->committed = committed;
    g_ptr_array_add(inference->pending, block);
}

typedef struct JumpList {
    const Jump *next, *end;
} JumpList;

static JumpList jumps_from(const Inference *inference, const Block *block)
{
    GArray *jumps = inference->scan->jumps;
    if (jumps->len == 0)
        return (JumpList){0};
    const Jump *all = (const void *)jumps->data;
    return (JumpList){all + (block->start ? count_up_to(jumps, block->start - 1) : 0),
                      all + count_up_to(jumps, block->end - 1)};
}

/* A routine that the block jumps into the middle of, or NULL. */
static Block *routine_rejoined(const Inference *inference, const Block *block)
{
    for (JumpList jumps = jumps_from(inference, block); jumps.next != jumps.end; jumps.next++) {
        const Block *target = extent_at(inference->blocks, jumps.next->to);
        if (target && target->owner && jumps.next->to != target->owner->start)
            return target->owner;
    }
    return NULL;
}

static bool is_tail_call(const Inference *inference, const Departure *from, const Block *target)
{
    const Block *routine = from->block->owner;
    if (!(target->marks & MARK_LABEL) || routine_rejoined(inference, target) == routine)
        return false;
    /* A restore under a condition leaves it committed, and pairs with a jump under a condition. */
    if (from->restored && from->conditional == from->committed)
        return true;
    /* Nothing called the outermost routine, so it has no return address to hand on. */
    bool outermost = routine->start == (inference->scan->image->entry & ~1u);
    if (from->committed || from->conditional || outermost)
        return false;
    if (target->home != routine->home || target < routine)
        return true;
    /* What follows a routine is its own, unless all that the routine does is to jump there. */
    return from->first && routine->marks & (MARK_CALLED | MARK_TAKEN) &&
           !(target->marks & MARK_JUMPED_AGAIN) &&
           (routine->end - routine->start > 4 || routine->end == target->start);
}

static void follow_jump(Inference *inference, const Departure *from, uint32_t address)
{
    Block *target = extent_at(inference->blocks, address);
    if (!target || target->owner)
        return;
    if (address == target->start && is_tail_call(inference, from, target))
        assign(inference, target, target, false);
    else
        assign(inference, target, from->block->owner, from->committed);
}

static void follow_block(Inference *inference, const Block *block)
{
    JumpList jumps = jumps_from(inference, block);
    Departure from = {block, .committed = block->committed, .first = block->owner == block};
    for (uint32_t at = block->start; at < block->end; at += 2) {
        Marks marks = *span_marks(block->span, at);
        if (marks & (MARK_JUMPED | MARK_COMMITS_LR))
            from.restored = false;
        from.conditional = marks & MARK_CONDITIONAL;
        from.committed |= (marks & MARK_COMMITS_LR) != 0;
        if (marks & MARK_RESTORES_LR) {
            from.restored = from.committed;
            from.committed &= from.conditional;
        }
        if (marks & MARK_SWITCH) {
            block->owner->switches = true;
            from.first = false;
        }
        for (; jumps.next != jumps.end && jumps.next->from == at; jumps.next++) {
            follow_jump(inference, &from, jumps.next->to);
            from.first = from.restored = false;
        }
    }
}

static void follow_pending(Inference *inference)
{
    for (guint i = 0; i < inference->pending->len; i++)
        follow_block(inference, inference->pending->pdata[i]);
    g_ptr_array_set_size(inference->pending, 0);
}

static void assign_certain_blocks(Inference *inference)
{
    Block *home = NULL;
    FOR_EACH (Block, block, inference->blocks) {
        const Extent *function = extent_at(inference->scan->functions, block->start);
        if (home && home->span != block->span)
            home = NULL;
        if (is_certain_entry(block->marks))
            home = block;
        block->home = home;
        if (home == block || (home && function && function->start <= home->start))
            assign(inference, block, home, false);
    }
}

/* For a block that no known routine jumps to: a case of a switch or dead code, unless it is a
 * routine that is reached by its address or not at all. */
static Block *owner_of_stray(const Inference *inference, Block *block, const Block *previous,
                             const Block *next_owned)
{
    if (!previous || previous->span != block->span)
        return block;
    if (!(block->marks & MARK_LABEL))
        return previous->owner;
    Block *rejoined = routine_rejoined(inference, block);
    bool enclosed = next_owned && next_owned->owner == previous->owner;
    if (block->marks & MARK_TAKEN)
        return rejoined == previous->owner ? rejoined : block;
    bool is_case = previous->owner->switches && !(block->marks & MARK_SAVES_LR);
    if (rejoined == previous->owner || enclosed || is_case)
        return previous->owner;
    return block;
}

static void assign_strays(Inference *inference)
{
    Block *previous = NULL, *next_owned = NULL;
    FOR_EACH (Block, block, inference->blocks) {
        next_owned = next_owned > block ? next_owned : block;
        while (next_owned < block_end && !next_owned->owner)
            next_owned++;
        if (!block->owner) {
            Block *owner = owner_of_stray(inference, block, previous,
                                          next_owned < block_end ? next_owned : NULL);
            assign(inference, block, owner, owner != block);
            follow_pending(inference);
        }
        previous = block;
    }
}

static GArray *join_blocks(GArray *blocks)
{
    GArray *parts = ARRAY_OF(RoutinePart);
    const Block *previous = NULL;
    FOR_EACH (Block, block, blocks) {
        RoutinePart part = {block->start, block->end, block->owner->start};
        /* The entry always opens a part, even where some of its routine lies just before it. */
        if (previous && previous->owner == block->owner && previous->span == block->span &&
            block->owner != block)
            g_array_index(parts, RoutinePart, parts->len - 1).end = part.end;
        else
            g_array_append_val(parts, part);
        previous = block;
    }
    return parts;
}

GArray *routines_infer(const Scan *scan)
{
    g_autoptr(GArray) blocks = ARRAY_OF(Block);
    g_autoptr(GPtrArray) pending = g_ptr_array_new();
    Inference inference = {scan, blocks, pending};
    FOR_EACH (Span, span, scan->spans)
        if (!span->compiled)
            split_into_blocks(span, blocks);
    assign_certain_blocks(&inference);
    follow_pending(&inference);
    assign_strays(&inference);
    return join_blocks(blocks);
}

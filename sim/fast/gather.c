/* Reads the instructions of a block, and decides which of them the fast path must not touch. */
#include "sim/exec/branch.h"
#include "sim/fast/route.h"

static bool must_be_seen(const Machine *m, const Fetched *fetched)
{
    const Preset *preset = &m->progress.preset;
    return fetched->on_stack || breakpoint_at(m, fetched->address) ||
           (preset->pending && fetched->address == (preset->address & ~1u)) ||
           (m->hooks.executed && fetched->kind != CODE_LIBRARY);
}

bool route_fetch(const Route *route, uint32_t address, uint8_t it, Fetched *fetched)
{
    return fetch(route->m, address, it, fetched) && !must_be_seen(route->m, fetched) &&
           (fetched->kind == CODE_HAND) == route->block->hand;
}

bool can_enter(const Machine *m, uint32_t target)
{
    return is_code(m, target) && (target & 1 || m->config.profile != PROFILE_M);
}

bool is_plain_target(const Machine *m, const Block *block, uint32_t target)
{
    return can_enter(m, target) &&
           (!block->hand || code_kind(&m->config.code, target) == CODE_HAND);
}

/* The constant that the last instruction has put in lr, or 0. */
static uint32_t last_link(const Block *block)
{
    const Insn *last = block->count ? &block->items[block->count - 1].fetched.insn : NULL;
    bool sets_lr = last && insn_is_constant(last) && last->rd == REG_LR && last->cond == COND_AL;
    return sets_lr ? last->imm : 0;
}

static ItemRole role_of_jump(const Machine *m, const Block *block, const Fetched *fetched)
{
    const Insn *insn = &fetched->insn;
    uint32_t next = fetched_next(fetched);
    bool direct = insn->op == OP_B || insn->op == OP_BL;
    bool links = insn->op == OP_BL || insn->op == OP_BLX;
    bool endless = insn->op == OP_B && (insn->imm & ~1u) == fetched->address;
    if (endless || (insn->cond != COND_AL && insn->op != OP_B))
        return ITEM_STEP;
    if (!links && !insn_looks_like_return(insn) && branch_follows_link(m, fetched)) {
        links = last_link(block) == next && insn->cond == COND_AL &&
                (insn->op == OP_B ? insn->imm != next
                                  : op_unit(insn->op) != UNIT_BRANCH || insn->op == OP_BX);
        if (!links)
            return ITEM_STEP;
    }
    if (links)
        return is_plain_target(m, block, next) && (!direct || can_enter(m, insn->imm)) ? ITEM_CALL
                                                                                       : ITEM_STEP;
    if (direct || insn_tests_for_zero(insn))
        return is_plain_target(m, block, insn->imm) ? ITEM_RUN : ITEM_STEP;
    return ITEM_RUN;
}

static ItemRole role_of(const Machine *m, const Block *block, const Fetched *fetched)
{
    const Insn *insn = &fetched->insn;
    bool jumps = fetched->writes & 1u << REG_PC;
    bool goes_on = insn->cond != COND_AL || !jumps || insn_tests_for_zero(insn);
    /* Only step() notes that the code has run off its end, which matters if more code follows. */
    uint32_t next = fetched_next(fetched);
    if (fetched->ends_range && goes_on && (is_code(m, next) || is_other_state(m, next)))
        return ITEM_STEP;
    if (insn->op == OP_NOP || insn->op == OP_IT)
        return ITEM_SKIP;
    if (jumps)
        return role_of_jump(m, block, fetched);
    return op_unit(insn->op) == UNIT_CONTROL ? ITEM_STEP : ITEM_RUN;
}

/* Whether step() would take the jump after this instruction for a call. */
static bool may_set_link(const Machine *m, const Block *block, const Insn *original,
                         const Insn *folded)
{
    if (!block->hand || !insn_sets_link(original))
        return false;
    return !insn_is_constant(folded) || code_kind(&m->config.code, folded->imm) == CODE_HAND;
}

static void end_with(Route *route, ItemRole role)
{
    Block *block = route->block;
    Fetched place = {.address = route->address & ~1u, .thumb = route->address & 1, .it = route->it};
    block->straight = role == ITEM_JOIN;
    for (unsigned i = 0; i < block->count; i++)
        block->straight &= !item_jumps(&block->items[i]);
    route_add(route, role, &place, insn_blank(OP_NOP, COND_AL));
}

void block_gather(Machine *m, uint32_t address, Block *block)
{
    block->count = 0;
    block->straight = false;
    block->hand = code_kind(&m->config.code, address) == CODE_HAND;
    Route route = {m, block, address, .chance = 1, .lap = block->items};
    Item *link = NULL; /* an instruction that is fast only as the first half of a call */
    for (;;) {
        if (!link && !last_link(block) && route_has_arrived(&route)) {
            end_with(&route, ITEM_JOIN);
            return;
        }
        Item item = {.role = ITEM_STEP};
        Fetched *fetched = &item.fetched;
        bool usable = block->count < MAX_BLOCK_ITEMS - 4 &&
                      route.instructions < MAX_BLOCK_INSTRUCTIONS &&
                      route_fetch(&route, route.address, route.it, fetched);
        if (usable && route_follow_idiom(&route, fetched))
            continue;
        bool links = false;
        if (usable) {
            route_settle_condition(&route, fetched);
            Insn original = fetched->insn;
            fold_pc(m, fetched);
            item.role = role_of(m, block, fetched);
            links = may_set_link(m, block, &original, &fetched->insn);
        }
        if (link && !(item.role == ITEM_CALL && last_link(block))) {
            link->role = ITEM_STEP;
            link->fetched.insn.cond = COND_AL;
            block->count = link + 1 - block->items;
            return;
        }
        if (!usable) {
            bool other_kind =
                (code_kind(&m->config.code, route.address) == CODE_HAND) != block->hand;
            end_with(&route, route.jumped && other_kind ? ITEM_JOIN : ITEM_STEP);
            return;
        }
        if (item.role == ITEM_STEP && fetched->ends_range)
            fetched->insn.cond = COND_AL;
        if (!route_follow(&route, item))
            return;
        link = links ? &block->items[block->count - 1] : NULL;
    }
}

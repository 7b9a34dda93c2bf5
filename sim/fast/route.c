/* Chooses which way a block goes at each condition, branch, call and return. */
#include "sim/fast/route.h"

#include "sim/exec/branch.h"

enum {
    /* What one more IT block may add, with its exits and tallies. */
    SPARE_ITEMS = 16,
    /* A loop is repeated until the block is about this long. */
    UNROLLED_LENGTH = 24,
    /* One that is this long joins the next trace that it comes to. */
    JOINING_LENGTH = 40,
    /* Larger switches get a block of their own, so that their tables are not copied. */
    MAX_COPIED_CASES = 16,
};

Tally tally_of(const Machine *m, const Fetched *fetched, Question question)
{
    uint32_t key = tally_key(fetched->address, question);
    Tally tally = *tally_place(m->cache->tallies, key);
    return tally.key == key ? tally : (Tally){0};
}

/* How often the answer was yes. A few runs prove little, so they count as nearer a half. */
static float chance_of(const Route *route, const Fetched *fetched, Question question)
{
    Tally tally = route->block->scout ? (Tally){0} : tally_of(route->m, fetched, question);
    return ((float)tally.passes + 1) / ((float)tally.runs + 2);
}

Item *route_add(Route *route, ItemRole role, const Fetched *place, Insn insn)
{
    Item *item = &route->block->items[route->block->count++];
    *item = (Item){{insn, .address = place->address, .thumb = place->thumb, .it = place->it},
                   .role = role,
                   .caller = route->caller};
    return item;
}

static void ask(Route *route, const Fetched *fetched, Condition cond, Question question)
{
    if (!route->block->scout)
        return;
    Insn insn = insn_blank(insn_tests_for_zero(&fetched->insn) ? fetched->insn.op : OP_NOP, cond);
    insn.rn = question == ASK_CONDITION ? fetched->insn.rn : fetched->insn.rm;
    insn.imm = question;
    route_add(route, ITEM_TALLY, fetched, insn);
}

/* Instructions in a row that have one condition, with their IT. */
typedef struct Group {
    unsigned length;
    uint32_t next;
    bool jumps;
    bool branchless; /* handlers can apply the condition with no branch on the host */
    bool whole;      /* a block can begin at `next` */
} Group;

static Group group_at(const Route *route, Condition cond)
{
    Group group = {.next = route->address, .branchless = true};
    uint8_t it = route->it;
    Fetched fetched;
    while (group.length < LONGEST_GROUP && !group.jumps &&
           route_fetch(route, group.next, it, &fetched) && !fetched.ends_range &&
           insn_condition(&fetched.insn) == cond) {
        const Insn *insn = &fetched.insn;
        group.length++;
        group.next = fetched_next(&fetched);
        group.jumps = fetched.writes & 1u << REG_PC;
        group.branchless &= insn->op == OP_IT || (op_unit(insn->op) == UNIT_ALU &&
                                                  !insn->set_flags && insn->operand <= OPERAND_REG);
        it = it_after(insn, it);
    }
    group.whole = group.length && !it;
    return group;
}

/* Unless handlers can do without, the host must branch anyway, and an exit settles the condition
 * for what follows too. Otherwise a wrong guess costs more than a few instructions do. */
static bool is_worth_an_exit(const Route *route, Group group, float passing)
{
    const Block *block = route->block;
    if (group.jumps || block->hand || block->scout)
        return group.jumps;
    return !group.branchless || passing < 0.03F || passing > 0.97F;
}

/* The exit passes over the group if it fails, or goes to a block that begins with it. */
static void guess_condition(Route *route, const Fetched *fetched, Condition cond)
{
    bool can_begin_here = route->block->count > 0 && !route->it;
    Group group = group_at(route, cond);
    float passing = can_begin_here ? chance_of(route, fetched, ASK_CONDITION) : 0.5F;
    if (can_begin_here)
        ask(route, fetched, cond, ASK_CONDITION);
    bool passes = passing >= 0.5F, passes_over = passes && group.whole;
    bool has_way_out = passes_over || (group.length && can_begin_here && !route->block->scout);
    if (!has_way_out || !is_worth_an_exit(route, group, passing))
        return;
    Condition holding = passes ? cond : condition_opposite(cond);
    Item *exit =
        route_add(route, ITEM_EXIT, fetched, insn_blank(OP_B, condition_opposite(holding)));
    exit->fetched.insn.imm = passes_over ? group.next : route->address;
    exit->fetched.writes = 1u << REG_PC;
    exit->fetched.kind = fetched->kind;
    exit->fetched.stamp = fetched->stamp;
    exit->taken_counts = passes_over ? group.length : 0;
    route->holding |= 1u << holding;
    if (can_begin_here)
        route->chance *= passes ? passing : 1 - passing;
}

static bool is_known(const Route *route, Condition cond)
{
    return route->holding & (1u << cond | 1u << condition_opposite(cond));
}

void route_settle_condition(Route *route, Fetched *fetched)
{
    Insn *insn = &fetched->insn;
    Condition cond = insn_condition(insn);
    if (cond >= COND_AL || fetched->ends_range)
        return;
    if (!is_known(route, cond) && insn->op != OP_B)
        guess_condition(route, fetched, cond);
    if (!is_known(route, cond) || insn->op == OP_IT)
        return;
    insn->cond = COND_AL;
    if (route->holding & 1u << cond)
        return;
    uint8_t size = insn->size;
    *insn = insn_blank(OP_NOP, COND_AL);
    insn->size = size;
    fetched->reads = 0;
    fetched->writes &= 1u << REG_PC;
    fetched->stamp = NULL;
}

static bool jump_to(Route *route, uint32_t address)
{
    route->address = address;
    route->jumped = true;
    return true;
}

/* Has a branch leave when it would have stayed. Returns where it went before. */
static uint32_t turn_round(Insn *branch, uint32_t target)
{
    uint32_t before = branch->imm;
    if (insn_tests_for_zero(branch))
        branch->op = branch->op == OP_CBZ ? OP_CBNZ : OP_CBZ;
    else
        branch->cond = condition_opposite(branch->cond);
    branch->imm = target;
    return before;
}

static bool follow_branch(Route *route, Item *item)
{
    Insn *insn = &item->fetched.insn;
    if (insn->op == OP_B && insn->cond == COND_AL) {
        item->role = ITEM_SKIP;
        return jump_to(route, insn->imm);
    }
    float taken = chance_of(route, &item->fetched, ASK_CONDITION);
    if (taken > 0.5F)
        jump_to(route, turn_round(insn, route->address));
    route->chance *= taken > 0.5F ? taken : 1 - taken;
    if (insn->op == OP_B)
        route->holding |= 1u << condition_opposite(insn->cond);
    item->role = ITEM_EXIT;
    item->taken_counts = 1;
    return true;
}

static bool goes_by_register(const Insn *insn)
{
    return (insn->op == OP_BLX || insn->op == OP_BX) && insn->rm != REG_PC;
}

static bool follow_call(Route *route, Item *item)
{
    const Machine *m = route->m;
    const Insn *insn = &item->fetched.insn;
    bool direct = insn->op == OP_BL || insn->op == OP_B;
    if (!direct) {
        float usual = chance_of(route, &item->fetched, ASK_TARGET);
        uint32_t callee = tally_of(m, &item->fetched, ASK_TARGET).value;
        if (!goes_by_register(insn) || usual < 0.75F || route->block->hand ||
            m->config.record_registers || !can_enter(m, callee) ||
            (callee | 1) == (route->address | 1) || code_kind(&m->config.code, callee) == CODE_HAND)
            return false;
        item->callee = callee;
        route->chance *= usual;
    }
    route->caller = item;
    return jump_to(route, direct ? insn->imm : item->callee);
}

static bool follow_return(Route *route, Item *item)
{
    const Insn *insn = &item->fetched.insn;
    const Item *call = route->caller;
    StackList popped = insn_stack_list(insn);
    bool pops = popped.list && popped.words == (unsigned)__builtin_popcount(popped.list);
    if (!call || route->block->hand || !(pops || insn_is_bx_lr(insn)))
        return false;
    item->role = ITEM_RETURN;
    route->caller = call->caller;
    return jump_to(route, fetched_next(&call->fetched));
}

bool route_follow(Route *route, Item added)
{
    const Insn *insn = &added.fetched.insn;
    bool branches = added.role == ITEM_RUN && (insn->op == OP_B || insn_tests_for_zero(insn));
    if (branches && (insn->cond != COND_AL || insn->op != OP_B))
        ask(route, &added.fetched, insn->cond, ASK_CONDITION);
    else if (added.role == ITEM_CALL && goes_by_register(insn))
        ask(route, &added.fetched, COND_AL, ASK_TARGET);
    else if (added.role == ITEM_RUN && switch_entry_size(insn))
        ask(route, &added.fetched, COND_AL, ASK_INDEX);

    Item *item = &route->block->items[route->block->count++];
    *item = added;
    item->counts = 1;
    route->instructions++;
    item->caller = route->caller;
    route->address = fetched_next(&item->fetched);
    route->it = it_after(insn, route->it);
    route->jumped = false;
    if (item->fetched.writes & SET_FLAGS || op_unit(insn->op) == UNIT_SYSTEM)
        route->holding = 0;

    if (item->role == ITEM_STEP)
        return insn->cond != COND_AL;
    if (item->role == ITEM_CALL)
        return follow_call(route, item);
    if (item->role != ITEM_RUN || !item_jumps(item))
        return true;
    return branches ? follow_branch(route, item) : follow_return(route, item);
}

static bool matches(const Route *route, const Idiom *idiom, uint32_t *next, RegisterSet *writes)
{
    Fetched fetched;
    uint8_t it = 0;
    for (unsigned i = 0; i < idiom->length; i++) {
        if (!route_fetch(route, *next, it, &fetched) || fetched.thumb != idiom->thumb ||
            fetched.encoding != idiom->encodings[i])
            return false;
        *next = fetched_next(&fetched);
        *writes |= fetched.writes;
        it = it_after(&fetched.insn, it);
    }
    return true;
}

bool route_follow_idiom(Route *route, const Fetched *first)
{
    if (route->it || route->block->hand || route->block->scout ||
        route->instructions + LONGEST_IDIOM >= MAX_BLOCK_INSTRUCTIONS)
        return false;
    size_t count;
    for (const Idiom *idiom = idioms_beginning(first->encoding, &count); count-- > 0; idiom++) {
        uint32_t next = route->address;
        RegisterSet writes = SET_FLAGS;
        if (!matches(route, idiom, &next, &writes))
            continue;
        Item *item = route_add(route, ITEM_IDIOM, first, insn_blank(OP_NOP, COND_AL));
        item->idiom = idiom;
        item->counts = idiom->length;
        item->fetched.writes = writes;
        item->fetched.insn.set_flags = true;
        route->instructions += idiom->length;
        route->address = next;
        route->jumped = false;
        route->holding = 0;
        return true;
    }
    return false;
}

static bool is_at(const Route *route, const Item *item)
{
    return (item->fetched.address | item->fetched.thumb) == route->address &&
           item->caller == route->caller;
}

static bool closes_loop(Route *route)
{
    const Block *block = route->block;
    const Item *end = block->items + block->count;
    if (is_at(route, block->items)) {
        if (block->count + (end - route->lap) > UNROLLED_LENGTH || route->chance < 0.3F)
            return true;
        route->lap = end;
    }
    for (const Item *item = route->lap; route->jumped && item < end; item++)
        if (is_at(route, item))
            return true;
    return false;
}

static bool is_large_switch(const Route *route)
{
    Fetched place = {.address = route->address & ~1u};
    uint32_t highest = tally_of(route->m, &place, ASK_INDEX).value;
    return highest >= MAX_COPIED_CASES && highest < MAX_CASES;
}

/* Joining a trace that exists saves code from being translated many times over. */
static bool is_long_enough(Route *route)
{
    const Block *block = route->block;
    Entry *entry = find_entry(route->m->cache, route->address);
    if (block->count >= MAX_BLOCK_ITEMS - SPARE_ITEMS ||
        route->instructions >= MAX_BLOCK_INSTRUCTIONS - LONGEST_IDIOM - SPARE_ITEMS ||
        (block->scout && route->jumped))
        return true;
    if (block->scout)
        return entry->slot;
    if (closes_loop(route) || (route->jumped && route->chance < 0.15F) || is_large_switch(route))
        return true;
    if (entry->slot && entry->scout)
        restart_scout(route->m, entry);
    return entry->slot && !entry->scout && (block->count >= JOINING_LENGTH || route->chance < 0.5F);
}

bool route_has_arrived(Route *route)
{
    Block *block = route->block;
    if (block->count == 0 || route->it || !is_long_enough(route))
        return false;
    /* The likelier way out should be the one that needs no second jump. */
    Item *last = &block->items[block->count - 1];
    if (last->role == ITEM_EXIT && !block->scout)
        route->address = turn_round(&last->fetched.insn, route->address);
    return true;
}

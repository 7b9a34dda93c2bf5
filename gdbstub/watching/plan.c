#include "gdbstub/watching/plan.h"

#include "gdbstub/condition.h"

enum { MAX_PLACES = 16 };

typedef struct Stretch {
    uint32_t start, end;
} Stretch;

typedef struct Formula {
    uint32_t cfa;
    GArray *scope;    /* of Stretch */
    GByteArray *code; /* NULL for a condition that is absent */
} Formula;

typedef struct Places {
    uint32_t count;
    Stretch list[MAX_PLACES];
} Places;

typedef struct Watch {
    Formula expression, condition;
    Places places;
} Watch;

struct WatchPlan {
    GArray *watches;
    bool located; /* every watch's places are known */
};

static bool read_formula(Packet *packet, Formula *formula)
{
    formula->scope = g_array_new(FALSE, FALSE, sizeof(Stretch));
    if (!packet_number(packet, &formula->cfa))
        return false;
    for (Stretch stretch; packet_take(packet, ",");) {
        if (!packet_pair(packet, &stretch.start, &stretch.end))
            return false;
        g_array_append_val(formula->scope, stretch);
    }
    if (!packet_take(packet, ":"))
        return false;
    formula->code = condition_assemble(packet);
    return true;
}

static void clear_formula(Formula *formula)
{
    g_clear_pointer(&formula->scope, g_array_unref);
    g_clear_pointer(&formula->code, g_byte_array_unref);
}

static void clear_watch(void *watch)
{
    clear_formula(&((Watch *)watch)->expression);
    clear_formula(&((Watch *)watch)->condition);
}

static Watch *watch_at(const WatchPlan *plan, unsigned index)
{
    return &g_array_index(plan->watches, Watch, index);
}

WatchPlan *watch_plan_read(Packet *packet)
{
    WatchPlan *plan = g_new0(WatchPlan, 1);
    plan->watches = g_array_new(FALSE, TRUE, sizeof(Watch));
    g_array_set_clear_func(plan->watches, clear_watch);
    bool valid = true;
    for (unsigned i = 0; valid && packet_take(packet, ";"); i++) {
        g_array_set_size(plan->watches, i + 1);
        valid = read_formula(packet, &watch_at(plan, i)->expression) &&
                (!packet_take(packet, "?") || read_formula(packet, &watch_at(plan, i)->condition));
    }
    if (valid && packet_done(packet))
        return plan;
    watch_plan_free(plan);
    return NULL;
}

void watch_plan_free(WatchPlan *plan)
{
    if (plan)
        g_array_unref(plan->watches);
    g_free(plan);
}

static bool any_holds(const Stretch *list, size_t count, uint32_t address)
{
    for (size_t i = 0; i < count; i++)
        if (address - list[i].start < list[i].end - list[i].start)
            return true;
    return false;
}

/* Turns the machine's registers into those of the formula's frame. False if there is none. */
static bool enter_frame(const Formula *formula, const CallStack *calls, Cpu *cpu)
{
    const Frame *frame = calls->top;
    while ((formula->cfa && frame->sp != formula->cfa) ||
           !any_holds((Stretch *)formula->scope->data, formula->scope->len, cpu->r[REG_PC])) {
        if (frame == calls->frames || frame->flags & FRAME_UNCHECKED)
            return false;
        cpu->r[REG_PC] = (frame->return_address & ~1u) - 1;
        frame--;
    }
    if (frame < calls->top)
        memcpy(&cpu->r[4], frame[1].saved, sizeof frame->saved);
    cpu->r[REG_SP] = frame->sp;
    return true;
}

typedef struct Reader {
    const Memory *memory;
    Places traced;
} Reader;

static uint32_t read_memory(void *context, uint32_t address, void *buffer, uint32_t size)
{
    return mem_peek(((Reader *)context)->memory, address, buffer, size);
}

static bool trace_memory(void *context, uint32_t address, uint32_t size)
{
    Places *traced = &((Reader *)context)->traced;
    if (traced->count == MAX_PLACES)
        return false;
    traced->list[traced->count++] = (Stretch){address, address + size};
    return true;
}

static bool comes_to_zero(const Formula *formula, const Machine *m, Reader *reader)
{
    *reader = (Reader){.memory = &m->memory};
    ConditionWorld world = {&m->cpu, read_memory, reader, trace_memory};
    Cpu in_frame;
    if (formula->scope->len > 0) {
        in_frame = m->cpu;
        world.cpu = &in_frame;
        if (!enter_frame(formula, &m->calls, &in_frame))
            return false;
    }
    uint64_t result;
    return condition_evaluate(formula->code->data, formula->code->len, &world, &result) && !result;
}

void watch_plan_locate(WatchPlan *plan, const Machine *m)
{
    plan->located = true;
    for (unsigned i = 0; i < plan->watches->len; i++) {
        Reader reader;
        plan->located &= comes_to_zero(&watch_at(plan, i)->expression, m, &reader);
        watch_at(plan, i)->places = reader.traced;
    }
}

static bool is_triggered(const Watch *watch, uint32_t address)
{
    return any_holds(watch->places.list, watch->places.count, address);
}

bool watch_plan_has_condition(const WatchPlan *plan, uint32_t address)
{
    for (unsigned i = 0; plan->located && i < plan->watches->len; i++)
        if (watch_at(plan, i)->condition.code && is_triggered(watch_at(plan, i), address))
            return true;
    return false;
}

bool watch_plan_dismisses(const WatchPlan *plan, const Machine *m, uint32_t address)
{
    for (unsigned i = 0; i < plan->watches->len; i++) {
        const Watch *watch = watch_at(plan, i);
        Reader reader;
        if (!comes_to_zero(&watch->expression, m, &reader) ||
            memcmp(&reader.traced, &watch->places, sizeof(Places)) != 0)
            return false;
        if (is_triggered(watch, address) &&
            !(watch->condition.code && comes_to_zero(&watch->condition, m, &reader)))
            return false;
    }
    return true;
}

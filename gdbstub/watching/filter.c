#include "gdbstub/watching/filter.h"

enum {
    /* Going back costs about as much as this many stops, so GDB gets them before any is tried. */
    PATIENCE = 4,
    DENSE = 1 << 18,        /* instructions that take as long as a stop; rarer hits go to GDB */
    LONGEST_DEBT = 1 << 20, /* the most instructions that are run twice */
    LARGEST_VALUE = 4096,   /* bytes that are worth comparing at each hit */
};

#define NEVER UINT64_MAX

/* One watchpoint that GDB has inserted. */
typedef struct Watched {
    Watchpoint point;
    GBytes *seen;  /* its contents, if GDB is known to hold their value; else NULL */
    uint64_t owed; /* the moment of its latest hit with a false condition, or NEVER */
    Stop hit;      /* that hit */
} Watched;

struct WatchFilter {
    Machine *m;
    History *history;
    WatchPlan *plan;
    GArray *places;
    bool backwards;

    unsigned burst;    /* hits in quick succession that GDB has had */
    uint64_t reported; /* where GDB stands once it has stepped over the latest, or NEVER */
    uint32_t reported_address;
    uint64_t judged;       /* the moment of the latest hit that a run backwards has asked about */
    uint64_t interruption; /* the moment of one that was put off, or NEVER */
};

static void clear_watched(void *place)
{
    g_bytes_unref(((Watched *)place)->seen);
}

static GArray *new_places(void)
{
    GArray *places = g_array_new(FALSE, FALSE, sizeof(Watched));
    g_array_set_clear_func(places, clear_watched);
    return places;
}

static Watched *place_at(const WatchFilter *filter, unsigned index)
{
    return &g_array_index(filter->places, Watched, index);
}

WatchFilter *watch_filter_create(Machine *m, History *history)
{
    WatchFilter *filter = g_new(WatchFilter, 1);
    *filter = (WatchFilter){.m = m, .history = history, .places = new_places()};
    watch_filter_forget(filter);
    return filter;
}

void watch_filter_free(WatchFilter *filter)
{
    watch_plan_free(filter->plan);
    g_array_unref(filter->places);
    g_free(filter);
}

void watch_filter_set_plan(WatchFilter *filter, WatchPlan *plan)
{
    watch_plan_free(filter->plan);
    filter->plan = plan;
}

void watch_filter_forget(WatchFilter *filter)
{
    g_array_set_size(filter->places, 0);
    filter->reported = filter->interruption = NEVER;
}

static uint64_t now(const WatchFilter *filter)
{
    return filter->m->progress.instructions;
}

/* GDB checks each watchpoint that holds the address, whatever its kind. */
static bool holds(Watchpoint point, uint32_t address)
{
    return address - point.address < point.size;
}

static bool is_as_seen(const WatchFilter *filter, const Watched *place)
{
    uint8_t bytes[LARGEST_VALUE];
    uint32_t size = place->point.size;
    return place->seen && mem_peek(&filter->m->memory, place->point.address, bytes, size) == size &&
           memcmp(bytes, g_bytes_get_data(place->seen, NULL), size) == 0;
}

static GBytes *seen_by_gdb(const WatchFilter *filter, Watchpoint point)
{
    if (point.kind != WATCH_WRITE || point.size > LARGEST_VALUE)
        return NULL;
    if (now(filter) == filter->reported && holds(point, filter->reported_address)) {
        uint8_t bytes[LARGEST_VALUE] = {0};
        mem_peek(&filter->m->memory, point.address, bytes, point.size);
        return g_bytes_new(bytes, point.size);
    }
    for (unsigned i = 0; i < filter->places->len; i++) {
        const Watched *old = place_at(filter, i);
        if (old->point.address == point.address && old->point.size == point.size &&
            is_as_seen(filter, old))
            return g_bytes_ref(old->seen);
    }
    return NULL;
}

void watch_filter_begin(WatchFilter *filter, bool backwards)
{
    filter->backwards = backwards;
    if (backwards)
        filter->interruption = filter->judged = NEVER;
    const DebugPoints *points = &filter->m->points;
    if (points->watchpoint_count == 0) /* as when GDB steps over a hit */
        return;
    GArray *places = new_places();
    for (size_t i = 0; i < points->watchpoint_count; i++) {
        Watchpoint point = points->watchpoints[i];
        Watched place = {point, seen_by_gdb(filter, point), .owed = NEVER};
        g_array_append_val(places, place);
    }
    g_array_unref(filter->places);
    filter->places = places;
    if (filter->plan)
        watch_plan_locate(filter->plan, filter->m);
}

static bool has_condition(const WatchFilter *filter, uint32_t address)
{
    return filter->plan && watch_plan_has_condition(filter->plan, address);
}

static bool is_unchanged(const WatchFilter *filter, uint32_t address)
{
    for (unsigned i = 0; i < filter->places->len; i++)
        if (holds(place_at(filter, i)->point, address) && !is_as_seen(filter, place_at(filter, i)))
            return false;
    return true;
}

static void owe(WatchFilter *filter, const Stop *hit, uint64_t moment)
{
    for (unsigned i = 0; i < filter->places->len; i++) {
        Watched *place = place_at(filter, i);
        if (holds(place->point, hit->address)) {
            place->owed = moment;
            place->hit = *hit;
        }
    }
}

/* NULL if nothing is owed. */
static const Watched *oldest_debt(const WatchFilter *filter)
{
    const Watched *oldest = NULL;
    for (unsigned i = 0; i < filter->places->len; i++)
        if (place_at(filter, i)->owed < (oldest ? oldest->owed : NEVER))
            oldest = place_at(filter, i);
    return oldest;
}

static void cancel_debts(WatchFilter *filter)
{
    for (unsigned i = 0; i < filter->places->len; i++)
        place_at(filter, i)->owed = NEVER;
}

/* Makes the access, to see what comes of it. False if GDB must have this hit, or an owed one. */
static bool pass_over(WatchFilter *filter, const Stop *hit)
{
    uint64_t moment = now(filter);
    bool conditional = has_condition(filter, hit->address);
    bool hopeful = conditional || is_unchanged(filter, hit->address);
    if (filter->burst < PATIENCE || !hopeful || !history_pass(filter->history))
        return false;
    bool dismissed = conditional ? watch_plan_dismisses(filter->plan, filter->m, hit->address)
                                 : is_unchanged(filter, hit->address);
    if (dismissed ? conditional : !oldest_debt(filter))
        owe(filter, hit, moment);
    return dismissed;
}

const Stop *watch_filter_run(WatchFilter *filter, uint64_t count)
{
    static const Stop interrupted = {.reason = STOP_INTERRUPTED};
    uint64_t end = now(filter) + MIN(count, NEVER - now(filter));
    for (;;) {
        if (now(filter) >= filter->interruption) {
            filter->interruption = NEVER;
            return &interrupted;
        }
        const Watched *debt = oldest_debt(filter);
        uint64_t due = debt ? debt->owed + LONGEST_DEBT : NEVER;
        if (debt && now(filter) >= due)
            return &debt->hit;
        uint64_t bound = MIN(end, MIN(due, filter->interruption));
        const Stop *stop = history_run(filter->history, bound - now(filter));
        if (stop->reason == STOP_WATCHPOINT ? !pass_over(filter, stop)
                                            : stop->reason != STOP_NONE || now(filter) == end)
            return stop;
    }
}

static void note_report(WatchFilter *filter, const Stop *hit)
{
    uint64_t beyond = filter->backwards ? now(filter) - 1 : now(filter) + 1;
    filter->burst = beyond - filter->reported < DENSE ? MIN(filter->burst + 1, PATIENCE) : 0;
    filter->reported = beyond;
    filter->reported_address = hit->address;
}

const Stop *watch_filter_end(WatchFilter *filter, const Stop *stop)
{
    const Watched *debt = filter->backwards ? NULL : oldest_debt(filter);
    uint64_t reached = now(filter);
    bool interrupted = stop->reason == STOP_INTERRUPTED;
    if (debt && history_return(filter->history, debt->owed)) {
        stop = &debt->hit;
        filter->reported = NEVER;
        filter->burst = 0;
        if (interrupted)
            filter->interruption = reached;
    }
    cancel_debts(filter);
    if (stop->reason == STOP_WATCHPOINT)
        note_report(filter, stop);
    return stop;
}

bool watch_filter_holds_interruption(const WatchFilter *filter)
{
    return filter->interruption != NEVER;
}

void watch_filter_note_breakpoint(WatchFilter *filter)
{
    if (filter->backwards)
        cancel_debts(filter);
}

static bool is_owed_already(const WatchFilter *filter, uint32_t address)
{
    for (unsigned i = 0; i < filter->places->len; i++)
        if (holds(place_at(filter, i)->point, address) && place_at(filter, i)->owed == NEVER)
            return false;
    return true;
}

/* History replays a stretch forwards, and goes back to the last hit that counts. GDB would come to
 * the first false hit after a real stop last of all, so that one counts too. */
bool watch_filter_counts(WatchFilter *filter, const Stop *hit)
{
    if (now(filter) <= filter->judged)
        cancel_debts(filter);
    filter->judged = now(filter);
    bool conditional = has_condition(filter, hit->address);
    if (!conditional && is_unchanged(filter, hit->address))
        return false;
    if (!conditional || !watch_plan_dismisses(filter->plan, filter->m, hit->address)) {
        cancel_debts(filter);
        return true;
    }
    bool first = !is_owed_already(filter, hit->address);
    owe(filter, hit, now(filter));
    return first;
}

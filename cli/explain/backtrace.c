/* Who called whom, from the shadow call stack. Each call site is listed once, with a count, which
 * folds recursion of any shape: direct, mutual, or from several places in one routine. */
#include "cli/explain/report.h"
#include "sim/checks/checks.h"

enum { INNERMOST_SHOWN = 12, OUTERMOST_SHOWN = 4 };

static bool is_users(const Machine *m, uint32_t address)
{
    return code_kind(&m->config.code, address) != CODE_LIBRARY;
}

static UserPlace innermost_place(Image *image, const Machine *m, const Stop *stop)
{
    const CallStack *calls = &m->calls;
    /* The host may put the blame on a call that is still under way. */
    bool within_call = !is_users(m, m->cpu.r[REG_PC]) &&
                       (!is_users(m, calls->top->entry) || calls->top->flags & FRAME_TAIL);
    if (is_users(m, stop->pc) && !within_call)
        return (UserPlace){stop->pc, calls->top, 0, true};
    for (const Frame *frame = calls->top;; frame--) {
        if (is_users(m, frame->entry)) { /* it went to the library by a branch */
            const Frame *tail = check_tail_call_of(m, frame);
            if (tail)
                return (UserPlace){tail->call, frame, tail->entry, true};
            uint32_t callee;
            uint32_t branch = code_tail_call(image, m, frame->entry, &callee);
            if (branch)
                return (UserPlace){branch, frame, callee, true};
        }
        if (frame == calls->frames)
            return (UserPlace){stop->pc, calls->top, 0, false};
        if (is_users(m, frame_call(frame)))
            return (UserPlace){frame_call(frame), frame - 1, frame->entry, true};
    }
}

/* C++ templates are compiled into the user's files, but their lines are the library's. */
static bool is_in_system_header(Image *image, uint32_t address)
{
    SourceLine line;
    return users_line(image, address, &line) && strstr(line.path, "/include/") &&
           strstr(line.path, "/c++/");
}

UserPlace place_of_stop(Image *image, const Machine *m, const Stop *stop)
{
    UserPlace place = innermost_place(image, m, stop);
    while (is_in_system_header(image, place.address) && place.frame > m->calls.frames &&
           is_users(m, frame_call(place.frame)))
        place = (UserPlace){frame_call(place.frame), place.frame - 1, place.frame->entry, true};
    return place;
}

typedef struct Caller {
    uint32_t address;
    bool library; /* `address` is the entry of the library routine that called back */
    uint64_t count;
} Caller;

static void count_caller(GArray *callers, GHashTable *positions, Caller caller)
{
    guint position =
        GPOINTER_TO_UINT(g_hash_table_lookup(positions, GUINT_TO_POINTER(caller.address)));
    if (!position) {
        position = g_array_append_val(callers, caller)->len;
        g_hash_table_insert(positions, GUINT_TO_POINTER(caller.address),
                            GUINT_TO_POINTER(position));
    }
    g_array_index(callers, Caller, position - 1).count++;
}

/* The library's own calls are left out, unless there is no code of the user's to show. */
static GArray *list_callers(const Report *r)
{
    GArray *callers = g_array_new(FALSE, FALSE, sizeof(Caller));
    g_autoptr(GHashTable) positions = g_hash_table_new(NULL, NULL);
    bool through_library = false;
    for (const Frame *frame = r->place.frame; frame > r->m->calls.frames; frame--) {
        uint32_t call = frame_call(frame);
        bool shown = !r->place.users || is_users(r->m, call);
        if (shown && through_library)
            count_caller(callers, positions, (Caller){frame->entry, true, 0});
        if (shown)
            count_caller(callers, positions, (Caller){call, false, 0});
        through_library = !shown;
    }
    return callers;
}

static void add_caller(const Report *r, Text *out, const Caller *caller)
{
    text_add(out, "called from %s", name_of_routine(r->image, caller->address).text);
    if (symbol_routine_at(r->image, caller->address & ~1u))
        text_add(out, " (%s)",
                 caller->library ? "in the library" : name_of_line(r->image, caller->address).text);
    if (caller->count > 1)
        text_add(out, ", %s%s times", r->m->calls.lossy ? "at least " : "",
                 name_of_count(caller->count).text);
}

void report_add_backtrace(const Report *r, Text *out)
{
    g_autoptr(GArray) callers = list_callers(r);
    text_add(out, "      in ");
    if (r->place.callee)
        text_add(out, "%s, called from %s (%s)", r->callee.text, r->routine.text,
                 name_of_line(r->image, r->place.address).text);
    else
        text_add(out, "%s", r->routine.text);
    for (guint i = 0; i < callers->len; i++) {
        text_add(out, i == 0 && !r->place.callee ? ", " : "\n        ");
        if (i == INNERMOST_SHOWN && callers->len > INNERMOST_SHOWN + OUTERMOST_SHOWN + 1) {
            guint skipped = callers->len - INNERMOST_SHOWN - OUTERMOST_SHOWN;
            text_add(out, "... %s more callers ...", name_of_count(skipped).text);
            i += skipped - 1;
        } else {
            add_caller(r, out, &g_array_index(callers, Caller, i));
        }
    }
    text_add(out, "\n");
}

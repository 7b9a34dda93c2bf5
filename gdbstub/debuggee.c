#include "gdbstub/debuggee.h"

#include "gdbstub/condition.h"
#include "gdbstub/fence.h"
#include "gdbstub/registers.h"

/* The promise is 256 MB. The rest is for the allocator's waste and the host's own record. */
enum { HISTORY_BUDGET = 160 << 20 };

/* A range that lasts this long is a loop, and worth fencing in. */
enum { LONG_RANGE = 5000 };

uint32_t debuggee_read(Debuggee *debuggee, uint32_t address, void *buffer, uint32_t size)
{
    if (frames_read(debuggee->frames, debuggee->m, address, buffer, size))
        return size;
    return mem_peek(&debuggee->m->memory, address, buffer, size);
}

static uint32_t read_for_condition(void *context, uint32_t address, void *buffer, uint32_t size)
{
    return debuggee_read(context, address, buffer, size);
}

static bool at_fence(const Debuggee *debuggee)
{
    return debuggee->fence && call_stack_depth(&debuggee->m->calls) <= debuggee->fence_depth &&
           g_hash_table_contains(debuggee->fence, GUINT_TO_POINTER(debuggee->m->cpu.r[REG_PC]));
}

static bool conditions_hold(Debuggee *debuggee, const Machine *m)
{
    const GPtrArray *conditions =
        g_hash_table_lookup(debuggee->conditions, GUINT_TO_POINTER(m->cpu.r[REG_PC]));
    if (!conditions || at_fence(debuggee))
        return true;
    ConditionWorld world = {&m->cpu, read_for_condition, debuggee, NULL};
    for (unsigned i = 0; i < conditions->len; i++) {
        size_t size;
        const uint8_t *code = g_bytes_get_data(conditions->pdata[i], &size);
        uint64_t result;
        if (!condition_evaluate(code, size, &world, &result) || result)
            return true;
    }
    return false;
}

static bool breakpoint_counts(void *context, const Machine *m)
{
    Debuggee *debuggee = context;
    if (debuggee->stepping_off || !conditions_hold(debuggee, m))
        return false;
    watch_filter_note_breakpoint(debuggee->watches);
    return true;
}

static bool watch_counts(void *context, const Stop *hit)
{
    const Debuggee *debuggee = context;
    return watch_filter_counts(debuggee->watches, hit);
}

static bool pass_on_interrupted(void *context)
{
    const Debuggee *debuggee = context;
    return debuggee->interrupted(debuggee->context);
}

static void note_standpoint(Debuggee *debuggee)
{
    const Machine *m = debuggee->m;
    debuggee->stopped_at =
        (Standpoint){m->progress.instructions, m->cpu.r[REG_SP], m->cpu.r[REG_PC],
                     call_stack_depth(&m->calls), m->progress.checks};
    debuggee->registers_edited = 0;
}

static void note_stop(Debuggee *debuggee, const Stop *stop)
{
    debuggee->stop = *watch_filter_end(debuggee->watches, stop);
    debuggee->edited = debuggee->left_frame = false;
    debuggee->depth_stepped = 0;
    note_standpoint(debuggee);
}

Debuggee *debuggee_create(const StubProgram *program, Frames *frames,
                          bool (*interrupted)(void *context), void *context)
{
    Debuggee *debuggee = g_new(Debuggee, 1);
    *debuggee = (Debuggee){
        .program = *program,
        .m = program->machine,
        .frames = frames,
        .bookmarks = bookmarks_start(program->host),
        .conditions = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_ptr_array_unref),
        .interrupted = interrupted,
        .context = context,
        .calls = g_array_new(FALSE, FALSE, sizeof(Standpoint)),
    };
    HistoryConfig config = {HISTORY_BUDGET, breakpoint_counts, pass_on_interrupted, debuggee,
                            watch_counts};
    debuggee->history = history_start(program->machine, &config);
    debuggee->watches = watch_filter_create(program->machine, debuggee->history);
    if (!debuggee->history) {
        debuggee_free(debuggee);
        return NULL;
    }
    note_standpoint(debuggee);
    return debuggee;
}

void debuggee_free(Debuggee *debuggee)
{
    watch_filter_free(debuggee->watches);
    history_end(debuggee->history);
    bookmarks_end(debuggee->bookmarks);
    g_hash_table_unref(debuggee->conditions);
    g_array_unref(debuggee->calls);
    g_free(debuggee);
}

static void begin_edit(Debuggee *debuggee)
{
    history_edit(debuggee->history);
    watch_filter_forget(debuggee->watches);
    bookmarks_rewind(debuggee->bookmarks, debuggee->m->progress.instructions);
    debuggee->edited = true;
}

uint32_t debuggee_write(Debuggee *debuggee, uint32_t address, const void *bytes, uint32_t size)
{
    Memory *mem = &debuggee->m->memory;
    if (size == 0 || mem_extent(mem, address, size, 0) < size)
        return 0;
    begin_edit(debuggee);
    return mem_poke(mem, address, bytes, size);
}

void debuggee_set_register(Debuggee *debuggee, unsigned number, uint64_t value)
{
    begin_edit(debuggee);
    register_write(&debuggee->m->cpu, number, value);
    RegisterSet edited = number <= REG_PC            ? 1u << number
                         : number == REGISTER_STATUS ? SET_FLAGS
                                                     : 0;
    machine_registers_edited(debuggee->m, edited);
    debuggee->registers_edited |= edited;
}

/* Whether GDB has put back the registers that it saved before a call. */
static bool undo_call(Debuggee *debuggee)
{
    Machine *m = debuggee->m;
    for (unsigned i = debuggee->calls->len; i-- > 0;) {
        const Standpoint *before = &g_array_index(debuggee->calls, Standpoint, i);
        if (before->sp != m->cpu.r[REG_SP] || before->pc != m->cpu.r[REG_PC] ||
            before->moment > m->progress.instructions)
            continue;
        m->calls.top = m->calls.frames + MIN(before->depth, call_stack_depth(&m->calls));
        m->progress.checks = before->checks;
        history_fold(debuggee->history, before->moment);
        bookmarks_fold(debuggee->bookmarks, before->moment);
        g_array_set_size(debuggee->calls, i);
        return true;
    }
    return false;
}

/* Whether GDB's `return` has put pc and sp where a frame would have returned. */
static bool follow_return(Debuggee *debuggee)
{
    CallStack *calls = &debuggee->m->calls;
    const uint32_t *r = debuggee->m->cpu.r;
    for (Frame *frame = calls->top; frame > calls->frames && frame->sp <= r[REG_SP]; frame--) {
        if (frame->sp == r[REG_SP] && (frame->return_address & ~1u) == r[REG_PC]) {
            calls->top = frame - 1;
            return true;
        }
    }
    return false;
}

void debuggee_settle(Debuggee *debuggee)
{
    if (debuggee->registers_edited & (1u << REG_PC | 1u << REG_SP) &&
        (undo_call(debuggee) || follow_return(debuggee)))
        note_standpoint(debuggee);
}

/* To call a routine, GDB always lowers sp, and plants a breakpoint where lr points. */
static void follow_call(Debuggee *debuggee)
{
    Machine *m = debuggee->m;
    const uint32_t *r = m->cpu.r;
    if (!(debuggee->registers_edited & (1u << REG_PC | 1u << REG_LR)) ||
        r[REG_SP] >= debuggee->stopped_at.sp || !breakpoint_at(m, r[REG_LR] & ~1u))
        return;
    g_array_append_val(debuggee->calls, debuggee->stopped_at);
    machine_call(m, r[REG_PC] | m->cpu.thumb, r[REG_LR], FRAME_UNCHECKED);
    machine_registers_edited(m, 1u << REG_PC);
}

/* A program that has stopped itself with BKPT goes on from the next instruction. */
static void pass_bkpt(Debuggee *debuggee)
{
    Cpu *cpu = &debuggee->m->cpu;
    if (debuggee->stop.reason == STOP_BKPT && debuggee->stop.pc == cpu->r[REG_PC])
        debuggee_set_register(debuggee, REG_PC, cpu->r[REG_PC] + (cpu->thumb ? 2 : 4));
}

static void prepare_to_run(Debuggee *debuggee)
{
    follow_call(debuggee);
    pass_bkpt(debuggee);
    watch_filter_begin(debuggee->watches, false);
}

void debuggee_continue(Debuggee *debuggee)
{
    prepare_to_run(debuggee);
    note_stop(debuggee, watch_filter_run(debuggee->watches, UINT64_MAX));
}

static bool will_return_to_user(const Machine *m)
{
    for (const Frame *frame = m->calls.top; frame > m->calls.frames; frame--)
        if (code_is_users(&m->config.code, frame->return_address))
            return true;
    return false;
}

/* Takes the fence. Coming to it, no deeper than `depth`, is STOP_NONE. */
static const Stop *run_fenced(Debuggee *debuggee, GHashTable *fence, size_t depth)
{
    static const Stop arrived = {.reason = STOP_NONE};
    Machine *m = debuggee->m;
    debuggee->fence = fence;
    debuggee->fence_depth = depth;
    g_autoptr(GList) posts = g_hash_table_get_keys(fence);
    g_autoptr(GSList) added = NULL;
    bool whole = true;
    for (const GList *post = posts; post; post = post->next) {
        if (!breakpoint_at(m, GPOINTER_TO_UINT(post->data))) {
            whole &= breakpoint_add(m, GPOINTER_TO_UINT(post->data));
            g_hash_table_insert(debuggee->conditions, post->data,
                                g_ptr_array_new()); /* none true */
            added = g_slist_prepend(added, post->data);
        }
    }
    const Stop *stop = watch_filter_run(debuggee->watches, whole ? UINT64_MAX : 1);
    if (stop->reason == STOP_BREAKPOINT && at_fence(debuggee))
        stop = &arrived;
    for (const GSList *post = added; post; post = post->next)
        debuggee_remove_breakpoint(debuggee, GPOINTER_TO_UINT(post->data));
    g_clear_pointer(&debuggee->fence, g_hash_table_unref);
    return stop;
}

static const Stop *finish_call(Debuggee *debuggee)
{
    const CallStack *calls = &debuggee->m->calls;
    GHashTable *fence = g_hash_table_new(NULL, NULL);
    g_hash_table_add(fence, GUINT_TO_POINTER(calls->top->return_address & ~1u));
    return run_fenced(debuggee, fence, call_stack_depth(calls) - 1);
}

/* GDB lifts the breakpoint under pc first, but may see one Thumb address as two places. */
static const Stop *step_off(Debuggee *debuggee)
{
    debuggee->stepping_off = true;
    const Stop *stop = watch_filter_run(debuggee->watches, 1);
    debuggee->stepping_off = false;
    return stop;
}

static bool within(const Debuggee *debuggee, StepRange range)
{
    uint32_t pc = debuggee->m->cpu.r[REG_PC];
    return pc >= range.start && pc < range.end;
}

/* Goes on from `stop` while pc is in the range. `depth` is that of the frame being stepped. */
static const Stop *leave_range(Debuggee *debuggee, const Stop *stop, StepRange range, size_t depth)
{
    const Machine *m = debuggee->m;
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    for (unsigned steps = 1; stop->reason == STOP_NONE && within(debuggee, range); steps++) {
        if (range.one_frame && call_stack_depth(&m->calls) < depth)
            break;
        g_hash_table_add(seen, GUINT_TO_POINTER(m->cpu.r[REG_PC] | m->cpu.thumb));
        if (range.one_frame && call_stack_depth(&m->calls) > depth)
            stop = finish_call(debuggee);
        else if (steps % LONG_RANGE == 0)
            stop = run_fenced(debuggee, fence_around(m, seen), SIZE_MAX);
        else
            stop = watch_filter_run(debuggee->watches, 1);
    }
    return stop;
}

void debuggee_step(Debuggee *debuggee, StepRange range)
{
    prepare_to_run(debuggee);
    const Machine *m = debuggee->m;
    const uint32_t *pc = &m->cpu.r[REG_PC];
    bool users_line = range.start < range.end && code_is_users(&m->config.code, *pc);
    /* `until` begins with a single step, which may already have made a call or a return. */
    ptrdiff_t moved = range.one_frame ? debuggee->depth_stepped : 0;
    size_t depth = call_stack_depth(&m->calls) - moved;
    const Stop none = {.reason = STOP_NONE};
    const Stop *stop = leave_range(debuggee, moved ? &none : step_off(debuggee), range, depth);
    bool left_frame = stop->reason == STOP_NONE && within(debuggee, range);

    /* GDB passes over a call to the library, but not a tail call or the return from a callback. */
    if (users_line && call_stack_depth(&m->calls) <= depth && will_return_to_user(m))
        while (stop->reason == STOP_NONE && !code_is_users(&m->config.code, *pc))
            stop = watch_filter_run(debuggee->watches, 1);
    note_stop(debuggee, stop);
    debuggee->left_frame = left_frame && debuggee->stop.reason == STOP_NONE;
    if (range.start == range.end)
        debuggee->depth_stepped = (ptrdiff_t)(call_stack_depth(&m->calls) - depth);
}

bool debuggee_run_back(Debuggee *debuggee, uint64_t count)
{
    watch_filter_begin(debuggee->watches, true);
    const Stop *stop = history_run_back(debuggee->history, count);
    note_stop(debuggee, stop ? stop : &(Stop){.reason = STOP_NONE});
    return stop != NULL;
}

bool debuggee_add_breakpoint(Debuggee *debuggee, uint32_t address, GPtrArray *conditions)
{
    if (!breakpoint_add(debuggee->m, address))
        return false;
    if (conditions->len > 0)
        g_hash_table_insert(debuggee->conditions, GUINT_TO_POINTER(address),
                            g_ptr_array_ref(conditions));
    else
        g_hash_table_remove(debuggee->conditions, GUINT_TO_POINTER(address));
    return true;
}

void debuggee_remove_breakpoint(Debuggee *debuggee, uint32_t address)
{
    breakpoint_remove(debuggee->m, address);
    g_hash_table_remove(debuggee->conditions, GUINT_TO_POINTER(address));
}

void debuggee_remove_all_points(Debuggee *debuggee)
{
    const DebugPoints *points = &debuggee->m->points;
    while (points->breakpoint_count > 0)
        debuggee_remove_breakpoint(debuggee, points->breakpoints[points->breakpoint_count - 1]);
    while (points->watchpoint_count > 0)
        watchpoint_remove(debuggee->m, points->watchpoints[0]);
}

/* Ways to watch a program as it runs. Each is told of every instruction of the user's own code,
 * through Hooks.executed, and writes to stderr. */
#ifndef CLI_WATCH_WATCH_H
#define CLI_WATCH_WATCH_H

#include "cli/session.h"
#include "sim/checks/checks.h"

typedef struct Watcher {
    void *(*start)(const Session *session, bool colour);
    void (*executed)(void *state, const Machine *m, const Executed *what);
    void (*finish)(void *state); /* says any last words, and frees the state */
} Watcher;

extern const Watcher instruction_tracer; /* --trace */
extern const Watcher call_tracer;        /* --trace=calls */
extern const Watcher profiler;           /* --profile */

/* Whether the instruction that has just run made a call, by whatever kind of linkage. */
static inline bool made_a_call(const Machine *m, const Executed *what)
{
    const Frame *top = m->calls.top;
    return m->cpu.r[REG_PC] == (top->entry & ~1u) && top != m->calls.frames && what->passed &&
           frame_call(top) == what->address;
}

/* The call that it made into the library, a tail call included, or NULL. */
static inline const Frame *library_call_made(const Machine *m, const Executed *what)
{
    if (code_kind(&m->config.code, m->cpu.r[REG_PC]) != CODE_LIBRARY)
        return NULL;
    const Frame *tail = check_tail_call_of(m, m->calls.top);
    return made_a_call(m, what) ? m->calls.top : tail && tail->call == what->address ? tail : NULL;
}

/* Whether a library routine is a division that leaves its remainder in r1. */
static inline bool returns_remainder(const Machine *m, uint32_t entry)
{
    const Routine *routine = code_routine(&m->config.code, entry);
    return routine && routine->role == ROLE_DIVIDE && !(routine->scratch & 1u << 1);
}

#endif

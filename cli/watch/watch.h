/* Ways to watch a program as it runs. Each is told of every instruction of the user's own code,
 * through Hooks.executed, and writes to stderr. */
#ifndef CLI_WATCH_WATCH_H
#define CLI_WATCH_WATCH_H

#include "cli/session.h"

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

#endif

/* The simulated computer: a processor, its memory, and the checks that watch them.
 *
 * It knows nothing of files or terminals, never prints or exits, and has no mutable globals. It
 * reaches the world through Hooks and answers with a Stop. */
#ifndef SIM_MACHINE_H
#define SIM_MACHINE_H

#include "sim/call_stack.h"
#include "sim/checks/state.h"
#include "sim/code_map.h"
#include "sim/cpu.h"
#include "sim/debug_points.h"
#include "sim/memory.h"
#include "sim/stop.h"

typedef struct Machine Machine;
typedef struct Effect Effect;
typedef struct Executed Executed;

typedef struct Hooks {
    /* An SVC, BKPT or HLT, with its number in insn->imm and r[15] at its address. The host acts
     * through guest.h and on r0-r14, the flags and TPIDRURO, and returns true to go on to the next
     * instruction. To stop, it returns machine_stop(...) with the registers unchanged. */
    bool (*trap)(void *context, Machine *m, const Insn *insn);
    void *trap_context;
    /* A check set to warn has fired, for the first time at this place. */
    void (*warn)(void *context, const Machine *m, const Stop *warning);
    void *warn_context;
    /* The host has changed something through guest.h. */
    void (*effect)(void *context, const Effect *effect);
    void *effect_context;
    /* An instruction of the user's own code has run. Setting this keeps that code off the fast
     * path; set it before the first machine_run. */
    void (*executed)(void *context, const Machine *m, const Executed *what);
    void *executed_context;
    bool only_counts; /* it has no use for Executed.before, which is slow to make */
} Hooks;

/* When to use the fast path. The result is the same, which tests rely on. */
typedef enum Engine { ENGINE_ADAPTIVE, ENGINE_STEP_ONLY, ENGINE_EAGER } Engine;

typedef struct MachineConfig {
    uint32_t window_start, window_size; /* the addresses that the fast path serves */
    Profile profile;
    CodeMap code;
    bool unaligned_library; /* code that is not hand-written may make unaligned accesses */
    bool unknown_author;    /* a raw binary: a branch to itself may be a hand-written ending */
    bool record_registers;  /* every frame gets FRAME_REGISTERS, for a debugger */
    Engine engine;
    uint64_t instruction_limit; /* on instructions plus charges; 0 for none */
    uint32_t call_depth;        /* how many calls the shadow call stack remembers */
    Level levels[CHECK_COUNT];
} MachineConfig;

/* Values that r0-r2 take when pc first reaches an address: main's arguments, where the start-up
 * code would mangle them. */
typedef struct Preset {
    bool pending;
    uint32_t address, values[3];
} Preset;

/* All that changes as the program runs, apart from the processor, memory and the call stack. */
typedef struct Progress {
    uint64_t instructions; /* executed so far, those that failed their condition included */
    uint64_t charged;      /* the host's work, in instructions */
    Preset preset;
    CheckState checks;
} Progress;

struct Machine {
    Cpu cpu; /* first, so that the fast path reaches registers with short offsets */
    Progress progress;
    CallStack calls;
    Memory memory;
    MachineConfig config;
    Hooks hooks;
    DebugPoints points;
    Stop stop;
    CheckLog log;
    struct Step *step;    /* the instruction under way; see exec/step.h */
    struct Cache *cache;  /* see fast/cache.h */
    uint32_t compared[2]; /* see Owed in fast/slot.h */
};

/* What Hooks.executed is told. */
struct Executed {
    uint32_t address, encoding;
    bool thumb, passed; /* `passed` is about its condition */
    const Insn *insn;
    const Cpu *before; /* NULL with Hooks.only_counts */
    Access access;     /* the memory that it read or wrote */
    uint32_t access_address, access_size;
};

/* A configuration with every check at its default level. */
MachineConfig machine_default_config(void);

/* NULL if the host lacks the memory. */
Machine *machine_create(const MachineConfig *config);
void machine_destroy(Machine *m);

/* Points the machine at the program's entry (plus 1 for Thumb), with an empty call stack. */
void machine_start(Machine *m, uint32_t entry, uint32_t sp);

/* Runs exactly `count` instructions, unless something stops it first. A breakpoint under pc stops
 * it at once; breakpoints and watchpoints both stop it before the instruction. */
const Stop *machine_run(Machine *m, uint64_t count);

/* The same, but it may end early once `slice` instructions have run. That is quicker than ending at
 * an exact count, for a caller that only wants to look at the outside world now and then. */
const Stop *machine_run_slice(Machine *m, uint64_t count, uint64_t slice);

/* Runs one instruction, ignoring a breakpoint under pc but not watchpoints. */
const Stop *machine_step_off(Machine *m);

/* Takes its own copy of all that mem_lend was given. */
void machine_end_loans(Machine *m);

/* Records a stop at the current instruction, and returns false for the caller to pass on. */
bool machine_stop(Machine *m, Stop stop);

/* Decodes the instruction at an address (plus 1 for Thumb). False if it is not mapped. */
bool machine_decode(const Machine *m, uint32_t address, uint8_t it, Insn *insn, uint32_t *encoding);

/* Calls a routine (plus 1 for Thumb) from outside the program: sets lr and pc, and pushes a frame
 * with these extra FRAME_ flags. */
void machine_call(Machine *m, uint32_t entry, uint32_t return_address, unsigned frame_flags);

/* Says that these registers were given values from outside, so that no check blames the program. */
void machine_registers_edited(Machine *m, RegisterSet registers);

/* The processor, progress, call stack and regions at one moment. Pages are saved apart. */
typedef struct Snapshot Snapshot;
Snapshot *machine_save(const Machine *m);
bool machine_restore(Machine *m, const Snapshot *snapshot);
size_t snapshot_size(const Snapshot *snapshot);
void snapshot_free(Snapshot *snapshot);

#endif

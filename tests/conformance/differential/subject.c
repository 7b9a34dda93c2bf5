#include "tests/conformance/differential/subject.h"

#include <string.h>

Machine *subject_create(Path path)
{
    static const CodeRange hand_written = {RAM_START, RAM_START + RAM_SIZE, CODE_HAND, 0};
    MachineConfig config = {
        .window_start = RAM_START,
        .window_size = RAM_SIZE,
        .engine = path == PATH_STEPPED ? ENGINE_STEP_ONLY : ENGINE_EAGER,
        .code = {.ranges = &hand_written, .range_count = path == PATH_FAST_HAND_WRITTEN},
    };
    Machine *m = machine_create(&config);
    /* Jumps may go anywhere. */
    bool made = m && mem_map(&m->memory, 0, UINT32_MAX, PERMIT_EXECUTE, REGION_MAPPING) &&
                mem_map(&m->memory, RAM_START, RAM_SIZE,
                        PERMIT_READ | PERMIT_WRITE | PERMIT_EXECUTE, REGION_MAPPING);
    if (!made)
        g_error("cannot create a machine");
    return m;
}

static void load(Machine *m, const State *state)
{
    enum { CHUNK = 256 };
    for (unsigned at = 0; at < RAM_SIZE; at += CHUNK)
        if (memcmp(m->memory.window_data + at, state->ram + at, CHUNK) != 0)
            mem_poke(&m->memory, RAM_START + at, state->ram + at, CHUNK);
    machine_start(m, state->cpu.r[REG_PC] | state->cpu.thumb, state->cpu.r[REG_SP]);
    machine_registers_edited(m, ~0U);
    m->cpu = state->cpu;
}

static Reason save(const Machine *m, State *state)
{
    state->cpu = m->cpu;
    mem_peek(&m->memory, RAM_START, state->ram, RAM_SIZE);
    return m->stop.reason;
}

static bool is_bad_address(Reason reason)
{
    return reason == STOP_UNMAPPED || reason == STOP_PROTECTED || reason == STOP_MISALIGNED_ALWAYS;
}

/* Moves the registers that made `address`, so that the access lands among the data. */
static void steer(Trial *trial, GRand *random, uint32_t address, bool aligned)
{
    const Insn *insn = &trial->insn;
    uint32_t *r = trial->before.cpu.r;
    uint32_t wanted = DATA_START + g_rand_int(random) % DATA_SIZE;
    if (aligned)
        wanted &= ~31U;
    if (insn->rn < REG_PC && insn->rn != insn->rm)
        r[insn->rn] += wanted - address;
    else if (insn->rm < REG_PC)
        r[insn->rm] = insn->rn == REG_PC ? wanted % 64 : wanted / (aligned ? 1 : 2);
}

Reason subject_step(Machine *m, const State *before, State *after)
{
    load(m, before);
    machine_run(m, 1);
    return save(m, after);
}

Reason subject_aim_and_step(Machine *m, Trial *trial, GRand *random, State *after)
{
    for (unsigned attempt = 0;; attempt++) {
        Reason reason = subject_step(m, &trial->before, after);
        if (!is_bad_address(reason) || attempt == 2)
            return reason;
        steer(trial, random, m->stop.address, attempt > 0 || g_rand_boolean(random));
    }
}

Reason subject_run(Machine *m, const Trial *trial, const Cpu *next, State *after)
{
    const Cpu *before = &trial->before.cpu;
    load(m, &trial->before);
    /* Half of the time a jump finds a caller waiting, and so is a return. */
    if (before->q) {
        machine_call(m, before->r[REG_PC] | before->thumb, next->r[REG_PC] | next->thumb, 0);
        m->cpu = *before;
    }
    breakpoint_add(m, next->r[REG_PC]);
    machine_run(m, 100000);
    breakpoint_remove(m, next->r[REG_PC]);
    return save(m, after);
}

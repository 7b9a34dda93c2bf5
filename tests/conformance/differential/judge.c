#include "tests/conformance/differential/judge.h"

#include "sim/exec/alu.h"
#include "tests/conformance/differential/oracle.h"
#include "tests/conformance/differential/subject.h"

#include <inttypes.h>
#include <string.h>

struct Judge {
    Machine *machines[PATH_COUNT];
    Oracle *oracles[MODEL_COUNT];
    State stepped, other;
    GString *report;
};

Judge *judge_create(void)
{
    Judge *judge = g_new0(Judge, 1);
    for (Path path = 0; path < PATH_COUNT; path++)
        judge->machines[path] = subject_create(path);
    for (Model model = 0; model < MODEL_COUNT; model++)
        judge->oracles[model] = oracle_create(model);
    return judge;
}

void judge_destroy(Judge *judge)
{
    for (Path path = 0; path < PATH_COUNT; path++)
        machine_destroy(judge->machines[path]);
    for (Model model = 0; model < MODEL_COUNT; model++)
        oracle_destroy(judge->oracles[model]);
    g_free(judge);
}

static void compare_value(Judge *judge, const char *name, int number, uint64_t before,
                          uint64_t stepped, uint64_t other)
{
    if (stepped == other)
        return;
    g_string_append_printf(judge->report, "  %s", name);
    if (number >= 0)
        g_string_append_printf(judge->report, "%d", number);
    g_string_append_printf(judge->report,
                           ": was %" PRIx64 ", stepped %" PRIx64 ", other %" PRIx64 "\n", before,
                           stepped, other);
}

/* Compares judge->stepped with judge->other. */
static bool same_state(Judge *judge, const Trial *trial, const char *other_name)
{
    const State *before = &trial->before;
    const Cpu *was = &before->cpu, *a = &judge->stepped.cpu, *b = &judge->other.cpu;
    for (int reg = 0; reg <= REG_NONE; reg++)
        compare_value(judge, "r", reg, was->r[reg], a->r[reg], b->r[reg]);
    for (int i = 0; i < (int)COUNT_OF(was->d); i++)
        compare_value(judge, "d", i, was->d[i], a->d[i], b->d[i]);
    compare_value(judge, "status", -1, cpu_status(was), cpu_status(a), cpu_status(b));
    compare_value(judge, "fpscr", -1, was->fpscr, a->fpscr, b->fpscr);
    if (memcmp(judge->stepped.ram, judge->other.ram, RAM_SIZE) != 0)
        for (int at = 0; at < RAM_SIZE; at++)
            compare_value(judge, "byte ", at, before->ram[at], judge->stepped.ram[at],
                          judge->other.ram[at]);
    if (judge->report->len == 0)
        return true;
    g_string_append_printf(judge->report, "  the other is %s\n", other_name);
    return false;
}

/* These reach registers by other names than r0-r14. */
static bool uses_banks(const Judge *judge, const Trial *trial)
{
    return trial->before.cpu.system.mode != judge->stepped.cpu.system.mode ||
           trial->before.cpu.system.profile == PROFILE_M;
}

/* The registers that changed must be among those that insn_writes() declares. */
static bool writes_as_declared(Judge *judge, const Trial *trial)
{
    const Cpu *a = &trial->before.cpu, *b = &judge->stepped.cpu;
    RegisterSet changed = (cpu_n(a) != cpu_n(b) || cpu_z(a) != cpu_z(b)) * SET_NZ |
                          (a->c != b->c) * SET_C | (a->v != b->v) * SET_V |
                          (memcmp(&a->d[8], &b->d[8], 8 * sizeof a->d[0]) != 0) * SET_D8_D15;
    for (unsigned reg = 0; reg < REG_PC && !uses_banks(judge, trial); reg++)
        changed |= (a->r[reg] != b->r[reg]) << reg;
    RegisterSet undeclared = changed & ~insn_writes(&trial->insn);
    if (undeclared)
        g_string_append_printf(judge->report, "  insn_writes() omits %#x\n", undeclared);
    return !undeclared;
}

static void invert(Cpu *cpu, RegisterSet registers)
{
    for (unsigned reg = 0; reg < REG_PC; reg++)
        cpu->r[reg] ^= registers >> reg & 1 ? UINT32_MAX : 0;
    uint32_t flags =
        (registers & SET_NZ ? 12 : 0) | (registers & SET_C ? 2 : 0) | (registers & SET_V ? 1 : 0);
    cpu_set_nzcv(cpu, cpu_nzcv(cpu) ^ flags << 28);
}

/* Registers and flags that the instruction is said not to use must make no difference. */
static bool reads_as_declared(Judge *judge, const Trial *trial)
{
    const Insn *insn = &trial->insn;
    if (uses_banks(judge, trial) || insn->op == OP_MRS)
        return true;
    RegisterSet unused = ~(insn_reads(insn) | condition_reads(insn->cond) | insn_writes(insn));
    judge->other = trial->before;
    invert(&judge->other.cpu, unused);
    subject_step(judge->machines[PATH_STEPPED], &judge->other, &judge->other);
    invert(&judge->other.cpu, unused);
    return same_state(judge, trial, "a run with all that insn_reads() omits inverted");
}

static bool fast_paths_agree(Judge *judge, const Trial *trial)
{
    for (Path path = PATH_FAST; path < PATH_COUNT; path++) {
        const Cpu *next = &judge->stepped.cpu;
        Reason reason = subject_run(judge->machines[path], trial, next, &judge->other);
        if (reason != STOP_BREAKPOINT)
            g_string_append_printf(judge->report, "  stopped for reason %d\n", reason);
        if (!same_state(judge, trial, path == PATH_FAST ? "fast" : "fast, as hand-written code"))
            return false;
    }
    return true;
}

static Answer ask(Judge *judge, Model model, const Trial *trial, uint32_t next)
{
    return oracle_run(judge->oracles[model], trial, next, &judge->other);
}

static Verdict expect_answer(Judge *judge, Answer answer, Answer expected)
{
    static const char *const names[] = {"runs", "is undefined", "traps", "faults"};
    if (answer == expected)
        return VERDICT_AGREED;
    g_string_append_printf(judge->report, "  in armlet it %s; in Unicorn it %s\n", names[expected],
                           names[answer]);
    return VERDICT_DISAGREED;
}

/* The first processor that has the instruction decides. */
static Verdict judge_result(Judge *judge, const Trial *trial)
{
    if (!writes_as_declared(judge, trial) || !reads_as_declared(judge, trial) ||
        !fast_paths_agree(judge, trial))
        return VERDICT_DISAGREED;
    if (is_settled(trial))
        return VERDICT_SETTLED;
    uint32_t next = judge->stepped.cpu.r[REG_PC];
    bool m_profile = trial->before.cpu.system.profile == PROFILE_M;
    Answer answer = ask(judge, m_profile ? MODEL_M : MODEL_V7VE, trial, next);
    if (answer == ANSWER_UNDEFINED && !m_profile)
        answer = ask(judge, MODEL_V8, trial, next);
    if (answer == ANSWER_UNDEFINED && trial->insn.op == OP_SWP)
        answer = ask(judge, MODEL_V6, trial, next);
    if (answer != ANSWER_RAN)
        return expect_answer(judge, answer, ANSWER_RAN);
    return same_state(judge, trial, "Unicorn") ? VERDICT_AGREED : VERDICT_DISAGREED;
}

static Verdict judge_stop(Judge *judge, const Trial *trial, Reason reason)
{
    judge->other = trial->before;
    if (!same_state(judge, trial, "the state before, which a stop must keep"))
        return VERDICT_DISAGREED;
    if (reason == STOP_UNSUPPORTED)
        return VERDICT_REFUSED;
    if (reason != STOP_UNDEFINED && reason != STOP_BKPT)
        return VERDICT_NO_RESULT;
    if (is_settled(trial))
        return VERDICT_SETTLED;
    /* With no host attached, armlet reports an SVC as undefined. */
    bool traps = reason == STOP_BKPT || trial->insn.op == OP_SVC;
    uint32_t next = trial->before.cpu.r[REG_PC] + trial->insn.size;
    return expect_answer(judge, ask(judge, MODEL_V7VE, trial, next),
                         traps ? ANSWER_TRAPPED : ANSWER_UNDEFINED);
}

Verdict judge_trial(Judge *judge, Trial *trial, GRand *random, GString *report)
{
    judge->report = g_string_truncate(report, 0);
    const Cpu *before = &trial->before.cpu;
    bool passes = condition_holds(before, trial->insn.cond);
    /* An undefined instruction that fails its condition may trap or not. */
    if (trial->insn.op == OP_UNPREDICTABLE || (trial->insn.op == OP_UNDEFINED && !passes))
        return VERDICT_NO_RESULT;

    Reason reason =
        subject_aim_and_step(judge->machines[PATH_STEPPED], trial, random, &judge->stepped);
    if (reason != STOP_NONE)
        return judge_stop(judge, trial, reason);
    if (judge->stepped.cpu.r[REG_PC] == before->r[REG_PC] ||
        (!passes && trial->insn.op == OP_UNSUPPORTED))
        return VERDICT_NO_RESULT;
    Verdict verdict = judge_result(judge, trial);
    return verdict == VERDICT_AGREED && !passes ? VERDICT_SKIPPED_ALIKE : verdict;
}

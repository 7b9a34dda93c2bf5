#include "tests/conformance/differential/oracle.h"

#include "sim/compiler.h"

#include <string.h>
#include <unicorn/unicorn.h>

/* Unicorn keeps all that it translates, so it is started afresh after this many trials. */
enum { ENGINE_LIFE = 50000 };

enum { FPEXC_ENABLE = 1 << 30, NO_EXCEPTION = -1, EXCEPTION_SVC = 2, EXCEPTION_BKPT = 7 };

struct Oracle {
    Model model;
    uc_engine *engine;
    uc_context *at_reset;
    unsigned trials;
    int exception;
    uint8_t *ram;
};

static void must(uc_err error)
{
    if (error != UC_ERR_OK)
        g_error("Unicorn: %s", uc_strerror(error));
}

static void on_exception(uc_engine *engine, uint32_t number, void *oracle)
{
    ((Oracle *)oracle)->exception = (int)number;
    uc_emu_stop(engine);
}

static void write_word(Oracle *oracle, int reg, uint32_t value)
{
    must(uc_reg_write(oracle->engine, reg, &value));
}

static uint32_t read_word(Oracle *oracle, int reg)
{
    uint32_t value = 0;
    must(uc_reg_read(oracle->engine, reg, &value));
    return value;
}

static void start_engine(Oracle *oracle)
{
    static const int models[] = {
        [MODEL_V7VE] = UC_CPU_ARM_CORTEX_A15,
        [MODEL_V8] = UC_CPU_ARM_MAX,
        [MODEL_V6] = UC_CPU_ARM_1176,
        [MODEL_M] = UC_CPU_ARM_CORTEX_M33,
    };
    bool m_profile = oracle->model == MODEL_M;
    must(uc_open(UC_ARCH_ARM, m_profile ? UC_MODE_THUMB | UC_MODE_MCLASS : UC_MODE_ARM,
                 &oracle->engine));
    uc_engine *engine = oracle->engine;
    must(uc_ctl_set_cpu_model(engine, models[oracle->model]));
    must(uc_mem_map_ptr(engine, RAM_START, RAM_SIZE, UC_PROT_ALL, oracle->ram));
    uc_hook hook;
    must(uc_hook_add(engine, &hook, UC_HOOK_INTR, on_exception, oracle, 1, 0));
    if (!m_profile) {
        write_word(oracle, UC_ARM_REG_C1_C0_2, 0x00f00000);
        write_word(oracle, UC_ARM_REG_FPEXC, FPEXC_ENABLE);
    }
    must(uc_context_alloc(engine, &oracle->at_reset));
    must(uc_context_save(engine, oracle->at_reset));
}

static void stop_engine(Oracle *oracle)
{
    if (oracle->engine) {
        uc_context_free(oracle->at_reset);
        uc_close(oracle->engine);
    }
}

Oracle *oracle_create(Model model)
{
    Oracle *oracle = g_new0(Oracle, 1);
    oracle->model = model;
    oracle->ram = g_aligned_alloc0(1, RAM_SIZE, 4096);
    return oracle;
}

void oracle_destroy(Oracle *oracle)
{
    stop_engine(oracle);
    g_aligned_free(oracle->ram);
    g_free(oracle);
}

static int core_register(unsigned reg)
{
    static const int last_three[] = {UC_ARM_REG_SP, UC_ARM_REG_LR, UC_ARM_REG_PC};
    return reg < REG_SP ? UC_ARM_REG_R0 + (int)reg : last_three[reg - REG_SP];
}

static void load(Oracle *oracle, const State *state)
{
    const Cpu *cpu = &state->cpu;
    memcpy(oracle->ram, state->ram, RAM_SIZE);
    must(uc_ctl_remove_cache(oracle->engine, (uint64_t)CODE_ADDRESS, (uint64_t)CODE_ADDRESS + 8));
    must(uc_context_restore(oracle->engine, oracle->at_reset));
    if (oracle->model == MODEL_M) {
        write_word(oracle, UC_ARM_REG_XPSR_NZCVQG, cpu_status(cpu));
    } else {
        write_word(oracle, UC_ARM_REG_FPSCR, cpu->fpscr);
        write_word(oracle, UC_ARM_REG_CPSR, cpu_status(cpu)); /* chooses the bank for the rest */
    }
    for (unsigned reg = 0; reg < REG_PC; reg++)
        write_word(oracle, core_register(reg), cpu->r[reg]);
    for (unsigned i = 0; i < COUNT_OF(cpu->d); i++)
        must(uc_reg_write(oracle->engine, UC_ARM_REG_D0 + (int)i, &cpu->d[i]));
}

static void save(Oracle *oracle, State *state)
{
    Cpu *cpu = &state->cpu;
    memcpy(state->ram, oracle->ram, RAM_SIZE);
    if (oracle->model == MODEL_M) {
        cpu_reset(cpu, PROFILE_M);
        cpu_set_status(cpu, read_word(oracle, UC_ARM_REG_XPSR));
    } else {
        cpu_reset(cpu, PROFILE_A);
        cpu_set_status(cpu, read_word(oracle, UC_ARM_REG_CPSR));
        cpu->fpscr = read_word(oracle, UC_ARM_REG_FPSCR);
    }
    for (unsigned reg = 0; reg <= REG_PC; reg++)
        cpu->r[reg] = read_word(oracle, core_register(reg));
    for (unsigned i = 0; i < COUNT_OF(cpu->d); i++)
        must(uc_reg_read(oracle->engine, UC_ARM_REG_D0 + (int)i, &cpu->d[i]));
}

Answer oracle_run(Oracle *oracle, const Trial *trial, uint32_t next, State *after)
{
    if (oracle->trials++ % ENGINE_LIFE == 0) {
        stop_engine(oracle);
        start_engine(oracle);
    }
    const Cpu *cpu = &trial->before.cpu;
    load(oracle, &trial->before);
    oracle->exception = NO_EXCEPTION;
    uc_err error = uc_emu_start(oracle->engine, cpu->r[REG_PC] | cpu->thumb, next, 0, 1);
    save(oracle, after);

    if (oracle->exception == EXCEPTION_SVC || oracle->exception == EXCEPTION_BKPT)
        return ANSWER_TRAPPED;
    if (error == UC_ERR_INSN_INVALID)
        return ANSWER_UNDEFINED;
    bool jumped_away = error == UC_ERR_FETCH_UNMAPPED;
    return jumped_away || (!error && oracle->exception == NO_EXCEPTION) ? ANSWER_RAN
                                                                        : ANSWER_FAULTED;
}

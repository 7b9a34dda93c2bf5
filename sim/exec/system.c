/* Status registers, coprocessor 15 and exclusives: every operation of UNIT_SYSTEM.
 *
 * There is enough here for start-up code, which sets each mode's stack and turns on caches and the
 * FPU. No exception is ever taken, so the interrupt masks and the vector base only hold values. */
#include "sim/exec/units.h"

#include <stdio.h>

/* The first core of a Cortex-A15. */
#define MAIN_ID 0x412fc0f1
#define CACHE_TYPE 0x8444c004
#define PROCESSOR_ID 0x80000000

/* The flags, Q and GE; and the IT, J and T bits, which MRS and MSR do not reach. */
#define APSR_BITS 0xf80f0000
#define EXECUTION_BITS 0x0700fc20U

enum { SCTLR_MMU = 1, CPSR_BIG_ENDIAN = 1 << 9, SPECIAL_NON_SECURE = 0x80 };

static bool lacks(Machine *m, const char *what)
{
    Stop stop = {
        .reason = STOP_UNSUPPORTED,
        .hint = "armlet has no interrupts or peripherals; run such code on a board or under "
                "qemu-system-arm",
    };
    snprintf(stop.text, sizeof stop.text,
             "this instruction needs %s, which armlet does not simulate", what);
    return machine_stop(m, stop);
}

static bool refuse(Machine *m, const char *why)
{
    Stop stop = {.reason = STOP_UNSUPPORTED};
    snprintf(stop.text, sizeof stop.text, "%s", why);
    return machine_stop(m, stop);
}

static bool needs_privilege(Machine *m)
{
    return refuse(m, "this instruction is privileged, and the processor is in User mode");
}

static bool lacks_feature(Machine *m, Feature feature)
{
    if (feature == FEATURE_EXCEPTION_RETURN)
        return machine_stop(
            m, (Stop){
                   .reason = STOP_UNSUPPORTED,
                   .text = "this instruction returns from an interrupt or exception, and armlet "
                           "does not simulate those",
                   .hint =
                       "to return from a routine, use bx lr, or write pc with no s suffix and no ^",
               });
    static const char *const names[] = {
        [FEATURE_INTERRUPTS] = "an interrupt to wake it",
        [FEATURE_EXCEPTION_STATE] = "the state that an interrupt or exception saves",
        [FEATURE_HYPERVISOR] = "a hypervisor",
        [FEATURE_SECURITY] = "TrustZone's secure state",
        [FEATURE_BIG_ENDIAN] = "big-endian data",
        [FEATURE_WIDE_CP15] = "the timers or page tables of coprocessor 15",
        [FEATURE_DEBUG] = "the debug hardware of coprocessor 14",
        [FEATURE_CRYPTOGRAPHY] = "the AES and SHA instructions",
    };
    return lacks(m, names[feature]);
}

static bool is_privileged(const Cpu *cpu)
{
    return cpu->system.mode != MODE_USER && !(cpu->system.control & CONTROL_UNPRIVILEGED);
}

bool system_require_privilege(Machine *m)
{
    return is_privileged(&m->cpu) || needs_privilege(m);
}

/* Status registers. */

/* An MRS reads this register, and an MSR writes these bits of it. */
static bool move_register(Cpu *cpu, const Insn *insn, uint32_t *reg, uint32_t bits)
{
    if (insn->rd != REG_NONE) {
        cpu->r[insn->rd] = *reg;
    } else {
        uint32_t value = insn->operand == OPERAND_IMM ? insn->imm : cpu->r[insn->rm];
        *reg = (*reg & ~bits) | (value & bits);
    }
    return true;
}

static uint32_t bits_of_fields(unsigned fields)
{
    uint32_t bits = 0;
    for (unsigned byte = 0; byte < 4; byte++)
        bits |= (fields >> byte & 1) * (0xffU << 8 * byte);
    return bits;
}

static bool set_status(Machine *m, uint32_t status)
{
    if (m->cpu.system.profile == PROFILE_A && !cpu_has_mode(status & CPSR_MODE))
        return refuse(
            m, "the new mode is none of User, FIQ, IRQ, Supervisor, Abort, Undefined and System");
    if (status & CPSR_BIG_ENDIAN)
        return lacks_feature(m, FEATURE_BIG_ENDIAN);
    cpu_set_status(&m->cpu, status);
    return true;
}

static bool move_status(Machine *m, const Insn *insn, uint32_t reachable)
{
    uint32_t all = cpu_status(&m->cpu), status = all & reachable;
    uint32_t bits = bits_of_fields(insn->amount);
    if (!is_privileged(&m->cpu))
        bits &= APSR_BITS;
    move_register(&m->cpu, insn, &status, bits & reachable);
    return set_status(m, status | (all & ~reachable));
}

static bool move_cpsr_or_spsr(Machine *m, const Insn *insn)
{
    Cpu *cpu = &m->cpu;
    if (!(insn->amount & STATUS_SAVED))
        return move_status(m, insn, cpu->system.profile == PROFILE_M ? APSR_BITS : ~EXECUTION_BITS);
    uint32_t *saved = cpu_saved_status(cpu, cpu->system.mode);
    if (!saved)
        return refuse(m, "there is no SPSR in User or System mode");
    return move_register(cpu, insn, saved, bits_of_fields(insn->amount));
}

/* The register that R:SYSm names (DDI 0406C, B9.2.2), or NULL. */
static uint32_t *banked_register(Cpu *cpu, unsigned name)
{
    static const uint8_t modes[8] = {MODE_IRQ, MODE_SUPERVISOR, MODE_ABORT, MODE_UNDEFINED};
    bool saved = name & 0x20, odd = name & 1;
    name &= 0x1f;
    unsigned mode = name < 8 ? MODE_USER : name < 16 ? MODE_FIQ : modes[(name - 16) / 2];
    unsigned reg = name < 16 ? 8 + name % 8 : odd ? REG_SP : REG_LR;
    if (saved)
        return reg == REG_LR ? cpu_saved_status(cpu, mode) : NULL;
    return cpu_banked_register(cpu, mode, reg);
}

static bool move_banked(Machine *m, const Insn *insn)
{
    Cpu *cpu = &m->cpu;
    if (!is_privileged(cpu))
        return needs_privilege(m);
    uint32_t *reg = banked_register(cpu, insn->imm);
    if (!reg)
        return lacks(m, "Hyp or Monitor mode");
    bool in_use = reg >= cpu->r && reg < &cpu->r[REG_PC];
    if (in_use || reg == cpu_saved_status(cpu, cpu->system.mode))
        return refuse(m, "this instruction is unpredictable: the register is the current mode's");
    return move_register(cpu, insn, reg, UINT32_MAX);
}

static bool move_special(Machine *m, const Insn *insn)
{
    Cpu *cpu = &m->cpu;
    Special special = insn->imm;
    if (special & SPECIAL_NON_SECURE)
        return lacks_feature(m, FEATURE_SECURITY);
    if (special < SPECIAL_MSP) /* parts of xPSR; in thread mode all but APSR read as zero */
        return move_status(m, insn, special < 4 ? APSR_BITS : 0);

    bool readable = is_privileged(cpu) || special == SPECIAL_CONTROL;
    if (insn->op == OP_MRS_SPECIAL)
        cpu->r[insn->rd] = readable ? cpu_special(cpu, special) : 0;
    else if (is_privileged(cpu))
        cpu_set_special(cpu, special, cpu->r[insn->rm]);
    return true;
}

static bool change_state(Machine *m, const Insn *insn)
{
    Cpu *cpu = &m->cpu;
    if (!is_privileged(cpu))
        return true;
    uint32_t mode = insn->imm & CPSR_MODE, masks = insn->imm & CPSR_MASKS;
    if (mode && !set_status(m, (cpu_status(cpu) & ~CPSR_MODE) | mode))
        return false;
    cpu->system.masks = insn->amount ? cpu->system.masks | masks : cpu->system.masks & ~masks;
    return true;
}

/* Coprocessor 15. */

static uint32_t *stored_cp15(SystemRegisters *system, uint32_t name)
{
    switch (name) {
    // clang-format off
    case CP15(0, 1, 0, 0):  return &system->sctlr;
    case CP15(0, 1, 0, 1):  return &system->actlr;
    case CP15(0, 1, 0, 2):  return &system->cpacr;
    case CP15(0, 12, 0, 0): return &system->vbar;
    case CP15(0, 13, 0, 2): return &system->thread_id;
    case CP15(0, 13, 0, 3): return &system->thread_id_read_only;
    case CP15(0, 13, 0, 4): return &system->thread_id_privileged;
    default:                return NULL;
        // clang-format on
    }
}

/* 0 if there is no such register. */
static uint32_t constant_cp15(uint32_t name)
{
    return name == CP15(0, 0, 0, 0)   ? MAIN_ID
           : name == CP15(0, 0, 0, 1) ? CACHE_TYPE
           : name == CP15(0, 0, 0, 5) ? PROCESSOR_ID
                                      : 0;
}

static bool is_open_to_users(uint32_t name, bool read)
{
    bool barrier =
        name == CP15(0, 7, 5, 4) || name == CP15(0, 7, 10, 4) || name == CP15(0, 7, 10, 5);
    return barrier || name == CP15(0, 13, 0, 2) || (read && name == CP15(0, 13, 0, 3));
}

/* Barriers, and cache and TLB maintenance, have nothing to do here. */
static bool is_maintenance(uint32_t name)
{
    return name >= CP15(0, 7, 1, 0) && name < CP15(0, 9, 0, 0);
}

static bool move_cp15(Machine *m, const Insn *insn)
{
    Cpu *cpu = &m->cpu;
    uint32_t name = insn->imm;
    bool read = insn->op == OP_MRC;
    if (!is_privileged(cpu) && !is_open_to_users(name, read))
        return needs_privilege(m);
    if (name == CP15(0, 1, 0, 0) && (cpu->r[insn->rm] & SCTLR_MMU))
        return lacks(m, "a memory management unit");

    uint32_t *stored = stored_cp15(&cpu->system, name), constant = constant_cp15(name);
    if (stored)
        return move_register(cpu, insn, stored, UINT32_MAX);
    if (read && constant)
        return move_register(cpu, insn, &constant, 0);
    if (!read && is_maintenance(name))
        return true;

    char what[80];
    snprintf(what, sizeof what, "coprocessor 15's register c%u, %u, c%u, %u", name >> 8 & 15,
             name >> 12, name >> 4 & 15, name & 15);
    return lacks(m, what);
}

/* Exclusive and ordered accesses. With one processor, only the local monitor matters. */

static uint32_t address_of(const Machine *m, const Insn *insn)
{
    return m->cpu.r[insn->rn] + insn->imm;
}

static Alignment natural(const Insn *insn)
{
    return (Alignment){insn->amount, true};
}

static bool store(Machine *m, const Insn *insn)
{
    uint32_t words[2] = {m->cpu.r[insn->rm], m->cpu.r[insn->ra]};
    return access_store(m, address_of(m, insn), words, insn->amount, natural(insn));
}

static bool load(Machine *m, const Insn *insn)
{
    Cpu *cpu = &m->cpu;
    uint32_t address = address_of(m, insn), words[2] = {0};
    if (!access_load(m, address, words, insn->amount, natural(insn)))
        return false;
    if (insn->op == OP_SWP && !store(m, insn))
        return false;
    if (insn->op == OP_LDREX) {
        cpu->system.exclusive = true;
        cpu->system.exclusive_address = address;
    }
    cpu->r[insn->rd] = words[0];
    if (insn->ra != REG_NONE)
        cpu->r[insn->ra] = words[1];
    return true;
}

static bool store_exclusive(Machine *m, const Insn *insn)
{
    SystemRegisters *system = &m->cpu.system;
    uint32_t address = address_of(m, insn);
    bool passes = system->exclusive && system->exclusive_address == address;
    bool faults = address % insn->amount != 0; /* whatever the monitor says */
    if ((passes || faults) && !store(m, insn))
        return false;
    system->exclusive = false;
    m->cpu.r[insn->rd] = !passes;
    return true;
}

static bool clear_registers(Cpu *cpu, const Insn *insn)
{
    for (unsigned reg = 0; reg < REG_PC; reg++)
        if (insn->imm >> reg & 1)
            cpu->r[reg] = 0;
    if (insn->set_flags)
        cpu_set_status(cpu, cpu_status(cpu) & ~APSR_BITS);
    return true;
}

bool system_execute(Machine *m, const Insn *insn)
{
    /* TT's answer without an MPU: readable, and readable and writable. */
    enum { TT_READ_WRITE = 3 << 18 };

    switch (insn->op) {
    case OP_MRS:
    case OP_MSR:
        return move_cpsr_or_spsr(m, insn);
    case OP_MRS_BANKED:
    case OP_MSR_BANKED:
        return move_banked(m, insn);
    case OP_MRS_SPECIAL:
    case OP_MSR_SPECIAL:
        return move_special(m, insn);
    case OP_CPS:
        return change_state(m, insn);
    case OP_MRC:
    case OP_MCR:
        return move_cp15(m, insn);
    case OP_LDREX:
    case OP_LDA:
    case OP_SWP:
        return load(m, insn);
    case OP_STL:
        return store(m, insn);
    case OP_STREX:
        return store_exclusive(m, insn);
    case OP_CLREX:
        m->cpu.system.exclusive = false;
        return true;
    case OP_CLRM:
        return clear_registers(&m->cpu, insn);
    case OP_TT:
        m->cpu.r[insn->rd] = is_privileged(&m->cpu) ? TT_READ_WRITE : 0;
        return true;
    default:
        return lacks_feature(m, insn->imm);
    }
}

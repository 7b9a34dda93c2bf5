#include "sim/cpu.h"

#include <stddef.h>

enum { NO_BANK = -1, USER_BANK = 0 };

/* As a Cortex-A15 leaves reset, but with coprocessors 10 and 11 open to all. */
enum { RESET_SCTLR = 0x00c50078, RESET_CPACR = 0x00f00000 };

void cpu_reset(Cpu *cpu, Profile profile)
{
    *cpu = (Cpu){
        .thumb = profile == PROFILE_M,
        .system = {.profile = profile,
                   .mode = MODE_SUPERVISOR,
                   .sctlr = RESET_SCTLR,
                   .cpacr = RESET_CPACR},
    };
    cpu_set_nz(cpu, false, false);
}

static int bank_of(unsigned mode)
{
    switch (mode) {
    // clang-format off
    case MODE_USER:
    case MODE_SYSTEM:     return USER_BANK;
    case MODE_FIQ:        return 1;
    case MODE_IRQ:        return 2;
    case MODE_SUPERVISOR: return 3;
    case MODE_ABORT:      return 4;
    case MODE_UNDEFINED:  return 5;
    default:              return NO_BANK;
        // clang-format on
    }
}

bool cpu_has_mode(unsigned mode)
{
    return bank_of(mode) != NO_BANK;
}

uint32_t *cpu_banked_register(Cpu *cpu, unsigned mode, unsigned reg)
{
    SystemRegisters *system = &cpu->system;
    int bank = bank_of(mode);
    if (bank == NO_BANK || reg < 8 || reg > REG_LR)
        return NULL;
    if (reg < REG_SP) {
        bool in_use = (mode == MODE_FIQ) == (system->mode == MODE_FIQ);
        return in_use ? &cpu->r[reg] : &system->other_r8_r12[reg - 8];
    }
    if (bank == bank_of(system->mode))
        return &cpu->r[reg];
    return reg == REG_SP ? &system->banks[bank].sp : &system->banks[bank].lr;
}

uint32_t *cpu_saved_status(Cpu *cpu, unsigned mode)
{
    int bank = bank_of(mode);
    return bank > USER_BANK ? &cpu->system.banks[bank].spsr : NULL;
}

static void swap(uint32_t *a, uint32_t *b)
{
    uint32_t old_a = *a;
    *a = *b;
    *b = old_a;
}

static void switch_mode(Cpu *cpu, unsigned mode)
{
    SystemRegisters *system = &cpu->system;
    Bank *from = &system->banks[bank_of(system->mode)], *to = &system->banks[bank_of(mode)];
    if (from != to) {
        from->sp = cpu->r[REG_SP];
        from->lr = cpu->r[REG_LR];
        cpu->r[REG_SP] = to->sp;
        cpu->r[REG_LR] = to->lr;
    }
    if ((mode == MODE_FIQ) != (system->mode == MODE_FIQ))
        for (unsigned reg = 8; reg < REG_SP; reg++)
            swap(&cpu->r[reg], &system->other_r8_r12[reg - 8]);
    system->mode = mode;
}

static unsigned thumb_bit(const Cpu *cpu)
{
    return cpu->system.profile == PROFILE_M ? 24 : 5;
}

uint32_t cpu_status(const Cpu *cpu)
{
    uint32_t status = cpu_nzcv(cpu) | cpu->q << 27 | cpu->ge << 16;
    status |= (cpu->it & 3) << 25 | (cpu->it >> 2) << 10 | cpu->thumb << thumb_bit(cpu);
    if (cpu->system.profile == PROFILE_A)
        status |= cpu->system.masks | cpu->system.mode;
    return status;
}

void cpu_set_status(Cpu *cpu, uint32_t status)
{
    cpu_set_nzcv(cpu, status);
    cpu->q = status >> 27 & 1;
    cpu->ge = status >> 16 & 15;
    cpu->thumb = status >> thumb_bit(cpu) & 1;
    uint8_t it = (status >> 25 & 3) | (status >> 8 & 0xfc);
    cpu->it = cpu->thumb && (it & 15) ? it : 0;
    if (cpu->system.profile == PROFILE_M)
        return;
    cpu->system.masks = status & CPSR_MASKS;
    if (cpu_has_mode(status & CPSR_MODE))
        switch_mode(cpu, status & CPSR_MODE);
}

static bool is_current_stack(const Cpu *cpu, Special stack)
{
    return (stack == SPECIAL_PSP) == ((cpu->system.control & CONTROL_PROCESS_STACK) != 0);
}

uint32_t cpu_special(const Cpu *cpu, Special special)
{
    const SystemRegisters *system = &cpu->system;
    switch (special) {
    case SPECIAL_MSP:
    case SPECIAL_PSP:
        return is_current_stack(cpu, special) ? cpu->r[REG_SP] : system->other_sp;
    case SPECIAL_MSPLIM:
    case SPECIAL_PSPLIM:
        return system->stack_limits[special - SPECIAL_MSPLIM];
    case SPECIAL_PRIMASK:
        return (system->masks & CPSR_I) != 0;
    case SPECIAL_FAULTMASK:
        return (system->masks & CPSR_F) != 0;
    case SPECIAL_BASEPRI:
    case SPECIAL_BASEPRI_MAX:
        return system->base_priority;
    case SPECIAL_CONTROL:
        return system->control;
    }
    return 0;
}

static void set_mask(SystemRegisters *system, unsigned mask, bool set)
{
    system->masks = set ? system->masks | mask : system->masks & ~mask;
}

void cpu_set_special(Cpu *cpu, Special special, uint32_t value)
{
    SystemRegisters *system = &cpu->system;
    uint8_t priority = (uint8_t)value;
    switch (special) {
    case SPECIAL_MSP:
    case SPECIAL_PSP:
        *(is_current_stack(cpu, special) ? &cpu->r[REG_SP] : &system->other_sp) = value & ~3U;
        break;
    case SPECIAL_MSPLIM:
    case SPECIAL_PSPLIM:
        system->stack_limits[special - SPECIAL_MSPLIM] = value & ~7U;
        break;
    case SPECIAL_PRIMASK:
        set_mask(system, CPSR_I, value & 1);
        break;
    case SPECIAL_FAULTMASK:
        set_mask(system, CPSR_F, value & 1);
        break;
    case SPECIAL_BASEPRI:
        system->base_priority = priority;
        break;
    case SPECIAL_BASEPRI_MAX: /* it can only mask more */
        if (priority != 0 && (priority < system->base_priority || system->base_priority == 0))
            system->base_priority = priority;
        break;
    case SPECIAL_CONTROL:
        if ((value ^ system->control) & CONTROL_PROCESS_STACK)
            swap(&cpu->r[REG_SP], &system->other_sp);
        system->control =
            value & (CONTROL_UNPRIVILEGED | CONTROL_PROCESS_STACK | CONTROL_FP_ACTIVE);
        break;
    }
}

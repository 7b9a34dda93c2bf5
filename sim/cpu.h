/* The architectural registers of one AArch32 processor. Plain data: copying it saves it. */
#ifndef SIM_CPU_H
#define SIM_CPU_H

#include <stdbool.h>
#include <stdint.h>

enum {
    REG_FP = 11,
    REG_IP = 12,
    REG_SP = 13,
    REG_LR = 14,
    REG_PC = 15,
    REG_NONE = 16, /* an operand that an instruction lacks; it reads as zero */
};

typedef enum Condition {
    COND_EQ,
    COND_NE,
    COND_CS,
    COND_CC,
    COND_MI,
    COND_PL,
    COND_VS,
    COND_VC,
    COND_HI,
    COND_LS,
    COND_GE,
    COND_LT,
    COND_GT,
    COND_LE,
    COND_AL,
} Condition;

typedef enum Profile { PROFILE_A, PROFILE_M } Profile;

enum {
    MODE_USER = 0x10,
    MODE_FIQ = 0x11,
    MODE_IRQ = 0x12,
    MODE_SUPERVISOR = 0x13,
    MODE_ABORT = 0x17,
    MODE_UNDEFINED = 0x1b,
    MODE_SYSTEM = 0x1f,
};

/* Fields of CPSR. The M profile keeps PRIMASK in I and FAULTMASK in F. */
enum { CPSR_MODE = 0x1f, CPSR_F = 1 << 6, CPSR_I = 1 << 7, CPSR_A = 1 << 8 };
enum { CPSR_MASKS = CPSR_A | CPSR_I | CPSR_F };

/* The M profile's special registers, by their numbers in MRS and MSR. */
typedef enum Special {
    SPECIAL_MSP = 8,
    SPECIAL_PSP,
    SPECIAL_MSPLIM,
    SPECIAL_PSPLIM,
    SPECIAL_PRIMASK = 16,
    SPECIAL_BASEPRI,
    SPECIAL_BASEPRI_MAX,
    SPECIAL_FAULTMASK,
    SPECIAL_CONTROL,
} Special;

enum { CONTROL_UNPRIVILEGED = 1, CONTROL_PROCESS_STACK = 2, CONTROL_FP_ACTIVE = 4 };

/* The registers that a mode has to itself. Its sp and lr are here while another mode runs. */
typedef struct Bank {
    uint32_t sp, lr, spsr;
} Bank;

enum { BANK_COUNT = 6 };

/* Modes, coprocessor 15, the M profile's special registers and the exclusive monitor. */
typedef struct SystemRegisters {
    uint8_t profile;
    uint8_t mode;
    uint16_t masks; /* CPSR_MASKS */
    Bank banks[BANK_COUNT];
    uint32_t other_r8_r12[5]; /* FIQ mode's, or in FIQ mode the other modes' */

    uint32_t sctlr, actlr, cpacr, vbar;
    uint32_t thread_id;            /* TPIDRURW */
    uint32_t thread_id_read_only;  /* TPIDRURO */
    uint32_t thread_id_privileged; /* TPIDRPRW */

    uint32_t other_sp; /* whichever of MSP and PSP is not in use */
    uint32_t stack_limits[2];
    uint8_t control, base_priority;

    bool exclusive;
    uint32_t exclusive_address;
} SystemRegisters;

typedef struct Cpu {
    /* Between instructions r[15] is the address of the next one. While one executes it is what
     * that instruction reads as pc: its own address plus 8, or plus 4 in Thumb. */
    uint32_t r[REG_NONE + 1];
    bool c, v;
    bool q;
    bool thumb;
    int64_t nz; /* N is its sign and Z says that its low word is 0, so one store sets both */
    uint8_t ge;
    uint8_t it; /* ITSTATE; 0 outside an IT block */
    uint32_t fpscr;
    union {
        uint32_t s[64];
        uint64_t d[32];
    };
    SystemRegisters system;
} Cpu;

static inline bool cpu_n(const Cpu *cpu)
{
    return cpu->nz < 0;
}

static inline bool cpu_z(const Cpu *cpu)
{
    return (uint32_t)cpu->nz == 0;
}

static inline void cpu_set_nz_from(Cpu *cpu, uint32_t result)
{
    cpu->nz = (int32_t)result;
}

static inline void cpu_set_nz(Cpu *cpu, bool n, bool z)
{
    cpu->nz = (n ? INT64_MIN : 0) | !z;
}

/* N, Z, C and V in bits 31-28. */
static inline uint32_t cpu_nzcv(const Cpu *cpu)
{
    return (uint32_t)(cpu_n(cpu) << 3 | cpu_z(cpu) << 2 | cpu->c << 1 | cpu->v) << 28;
}

static inline void cpu_set_nzcv(Cpu *cpu, uint32_t bits)
{
    cpu_set_nz(cpu, bits >> 31 & 1, bits >> 30 & 1);
    cpu->c = bits >> 29 & 1;
    cpu->v = bits >> 28 & 1;
}

/* Clears every register, and leaves the processor privileged with its FPU enabled. */
void cpu_reset(Cpu *cpu, Profile profile);

/* The whole CPSR, or xPSR on the M profile, as a debugger sees it. Setting it switches banks. */
uint32_t cpu_status(const Cpu *cpu);
void cpu_set_status(Cpu *cpu, uint32_t status);

/* Whether this processor has a mode: it has neither Hyp nor Monitor. */
bool cpu_has_mode(unsigned mode);

/* Where a mode's own r8-r14, or its SPSR, is at present. NULL if it has no such register. */
uint32_t *cpu_banked_register(Cpu *cpu, unsigned mode, unsigned reg);
uint32_t *cpu_saved_status(Cpu *cpu, unsigned mode);

/* As privileged code reads and writes them. One that does not exist reads as zero. */
uint32_t cpu_special(const Cpu *cpu, Special special);
void cpu_set_special(Cpu *cpu, Special special, uint32_t value);

#endif

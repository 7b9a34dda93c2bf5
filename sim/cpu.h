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

enum { MODE_USER = 0x10, MODE_SUPERVISOR = 0x13, MODE_SYSTEM = 0x1f };

/* Modes, coprocessor 15 and the M profile's special registers. */
typedef struct SystemRegisters {
    uint8_t profile;
    uint8_t mode;
    uint32_t thread_id_read_only; /* TPIDRURO */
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

#endif

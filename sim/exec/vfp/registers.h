/* The register file that VFP and NEON share, addressed by byte offset as Insn does. */
#ifndef SIM_EXEC_VFP_REGISTERS_H
#define SIM_EXEC_VFP_REGISTERS_H

#include "sim/compiler.h"
#include "sim/isa/insn.h"

#include <string.h>

ALWAYS_INLINE uint8_t *vfp_bytes(Cpu *cpu, unsigned offset)
{
    return (uint8_t *)cpu->d + offset;
}

ALWAYS_INLINE uint64_t vfp_read(Cpu *cpu, unsigned offset, Width width)
{
    const uint8_t *bytes = vfp_bytes(cpu, offset);
    uint16_t half;
    uint32_t word;
    uint64_t doubleword;
    switch (width) {
    case WIDTH_8:
        return *bytes;
    case WIDTH_16:
        memcpy(&half, bytes, sizeof half);
        return half;
    case WIDTH_32:
        memcpy(&word, bytes, sizeof word);
        return word;
    default:
        memcpy(&doubleword, bytes, sizeof doubleword);
        return doubleword;
    }
}

ALWAYS_INLINE void vfp_write(Cpu *cpu, unsigned offset, Width width, uint64_t value)
{
    memcpy(vfp_bytes(cpu, offset), &value, width_bytes(width));
}

#endif

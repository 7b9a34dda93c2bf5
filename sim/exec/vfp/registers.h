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

ALWAYS_INLINE uint64_t element_read(const uint8_t *bytes, Width width)
{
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

/* Each size is a constant, so that no case becomes a call. */
ALWAYS_INLINE void element_write(uint8_t *bytes, Width width, uint64_t value)
{
    if (width == WIDTH_64)
        memcpy(bytes, &value, 8);
    else if (width == WIDTH_32)
        memcpy(bytes, &value, 4);
    else if (width == WIDTH_16)
        memcpy(bytes, &value, 2);
    else
        *bytes = (uint8_t)value;
}

ALWAYS_INLINE uint64_t vfp_read(Cpu *cpu, unsigned offset, Width width)
{
    return element_read(vfp_bytes(cpu, offset), width);
}

ALWAYS_INLINE void vfp_write(Cpu *cpu, unsigned offset, Width width, uint64_t value)
{
    element_write(vfp_bytes(cpu, offset), width, value);
}

#endif

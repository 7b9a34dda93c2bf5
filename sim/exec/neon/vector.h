/* A Q register as a host vector. These are gcc's and clang's generic vectors, which become the
 * host's own SIMD instructions where it has them. A D register is the low half, with zeros above.
 */
#ifndef SIM_EXEC_NEON_VECTOR_H
#define SIM_EXEC_NEON_VECTOR_H

#include "sim/exec/vfp/fpscr.h"
#include "sim/exec/vfp/registers.h"

#define VECTOR_OF(type) type __attribute__((vector_size(16)))

typedef VECTOR_OF(int8_t) S8;
typedef VECTOR_OF(int16_t) S16;
typedef VECTOR_OF(int32_t) S32;
typedef VECTOR_OF(int64_t) S64;
typedef VECTOR_OF(uint8_t) U8;
typedef VECTOR_OF(uint16_t) U16;
typedef VECTOR_OF(uint32_t) U32;
typedef VECTOR_OF(uint64_t) U64;
typedef VECTOR_OF(float) F32;

/* Elements of any type. */
typedef U64 Vector;

ALWAYS_INLINE Vector vector_read(Cpu *cpu, unsigned offset, bool quad)
{
    if (!quad)
        return (Vector){vfp_read(cpu, offset, WIDTH_64)};
    Vector vector;
    memcpy(&vector, vfp_bytes(cpu, offset), sizeof vector);
    return vector;
}

ALWAYS_INLINE void vector_write(Cpu *cpu, unsigned offset, bool quad, Vector vector)
{
    if (quad)
        memcpy(vfp_bytes(cpu, offset), &vector, sizeof vector);
    else
        vfp_write(cpu, offset, WIDTH_64, vector[0]);
}

ALWAYS_INLINE bool vector_any(Vector vector)
{
    return vector[0] | vector[1];
}

/* Each bit from `yes` where the mask has a 1, and from `no` elsewhere. */
#define SELECT(mask, yes, no) (((Vector)(mask) & (Vector)(yes)) | (~(Vector)(mask) & (Vector)(no)))

/* As SELECT, where taking `limit` anywhere is a saturation. */
ALWAYS_INLINE Vector vector_saturate(Cpu *cpu, Vector overflowed, Vector limit, Vector value)
{
    cpu->fpscr |= vector_any(overflowed) ? FPSCR_SATURATED : 0;
    return SELECT(overflowed, limit, value);
}

ALWAYS_INLINE uint64_t element_mask(Width width)
{
    return UINT64_MAX >> (64 - width_bits(width));
}

ALWAYS_INLINE int64_t element_signed(Width width, uint64_t element)
{
    unsigned unused = 64 - width_bits(width);
    return (int64_t)(element << unused) >> unused;
}

ALWAYS_INLINE Vector vector_repeat(Width width, uint64_t element)
{
    static const uint64_t ones[] = {0x0101010101010101, 0x0001000100010001, 0x0000000100000001, 1};
    return (Vector){0} + (element & element_mask(width)) * ones[width];
}

/* Elements of a and b, numbered on from one to the other. */
#ifdef __clang__
#define SHUFFLE(type, a, b, ...) (Vector) __builtin_shufflevector((type)(a), (type)(b), __VA_ARGS__)
#else
#define SHUFFLE(type, a, b, ...)                                                                   \
    (Vector) __builtin_shuffle((type)(a), (type)(b), (type){__VA_ARGS__})
#endif

/* The low halves of a and b, interleaved. This and the next two take widths up to 32. */
ALWAYS_INLINE Vector vector_zip(Width width, Vector a, Vector b)
{
    if (width == WIDTH_8)
        return SHUFFLE(U8, a, b, 0, 16, 1, 17, 2, 18, 3, 19, 4, 20, 5, 21, 6, 22, 7, 23);
    if (width == WIDTH_16)
        return SHUFFLE(U16, a, b, 0, 8, 1, 9, 2, 10, 3, 11);
    return SHUFFLE(U32, a, b, 0, 4, 1, 5);
}

/* The even-numbered elements of a, and then of b. */
ALWAYS_INLINE Vector vector_evens(Width width, Vector a, Vector b)
{
    if (width == WIDTH_8)
        return SHUFFLE(U8, a, b, 0, 2, 4, 6, 8, 10, 12, 14, 16, 18, 20, 22, 24, 26, 28, 30);
    if (width == WIDTH_16)
        return SHUFFLE(U16, a, b, 0, 2, 4, 6, 8, 10, 12, 14);
    return SHUFFLE(U32, a, b, 0, 2, 4, 6);
}

ALWAYS_INLINE Vector vector_odds(Width width, Vector a, Vector b)
{
    return vector_evens(width, a >> width_bits(width), b >> width_bits(width));
}

#endif

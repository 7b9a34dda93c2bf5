/* What the C library's glue shares: the trap to the host, and the way that it defines functions.
 *
 * The glue supplies newlib's system calls, and replaces the parts of its stdio that buffer or
 * format. newlib must call the replacements too, so the library that programs link has newlib's
 * own definitions of the glue's names made local (objcopy --localize-symbols). */
#ifndef LIBC_SHIM_GUEST_SHIM_H
#define LIBC_SHIM_GUEST_SHIM_H

#ifndef _GNU_SOURCE
#define _GNU_SOURCE
#endif

#include "libc-shim/abi.h"

#include <errno.h>
#include <reent.h>
#include <stdbool.h>
#include <stddef.h>

/* A program may define any of the library's names for itself. */
#define PUBLIC __attribute__((weak))
#define ALIAS(name, original) __asm__(".weak " #name "\n.set " #name ", " #original)

#define INLINE static inline __attribute__((always_inline))
#define RARE __attribute__((noinline))
#define UNUSED __attribute__((unused))
#define WORD(value) ((uint32_t)(uintptr_t)(value))

INLINE int32_t shim_trap(ShimCall call, uint32_t first, uint32_t second, uint32_t third)
{
    register uint32_t r0 __asm__("r0") = call;
    register uint32_t r1 __asm__("r1") = first;
    register uint32_t r2 __asm__("r2") = second;
    register uint32_t r3 __asm__("r3") = third;
    __asm__ volatile("svc 0x123456" : "+r"(r0), "+r"(r1), "+r"(r2), "+r"(r3) : : "ip", "memory");
    return (int32_t)r0;
}

/* The result, or -1 with errno set. */
INLINE int32_t shim_call(ShimCall call, uint32_t first, uint32_t second, uint32_t third)
{
    int32_t result = shim_trap(call, first, second, third);
    if (result >= 0)
        return result;
    __errno_r(_REENT) = -result;
    return -1;
}

#endif

/* The few gcc and clang extensions that the simulator leans on. */
#ifndef SIM_COMPILER_H
#define SIM_COMPILER_H

#define ALWAYS_INLINE static inline __attribute__((always_inline))
#define NEVER_INLINE __attribute__((noinline))
#define LIKELY(condition) __builtin_expect(!!(condition), 1)
#define UNLIKELY(condition) __builtin_expect(!!(condition), 0)
#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

#if __BYTE_ORDER__ != __ORDER_LITTLE_ENDIAN__
#error "armlet keeps guest memory in host byte order, so it needs a little-endian host"
#endif

#endif

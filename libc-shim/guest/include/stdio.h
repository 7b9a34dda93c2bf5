/* newlib's stdio.h, and the functions that armlet adds to it. */
#include_next <stdio.h>

#if __POSIX_VISIBLE >= 200809 && !defined(ARMLET_STDIO_H)
#define ARMLET_STDIO_H
_BEGIN_STD_C
ssize_t getdelim(char **__restrict, size_t *__restrict, int, FILE *__restrict);
ssize_t getline(char **__restrict, size_t *__restrict, FILE *__restrict);
_END_STD_C
#endif

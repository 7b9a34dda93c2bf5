/* In glibc stdin, stdout and stderr are variables, which assembly loads by name. */
#include "libc-shim/guest/shim.h"

#include <stdio.h>

PUBLIC FILE *glibc_stdin __asm__("stdin");
PUBLIC FILE *glibc_stdout __asm__("stdout");
PUBLIC FILE *glibc_stderr __asm__("stderr");

static void find_streams(void)
{
    glibc_stdin = stdin;
    glibc_stdout = stdout;
    glibc_stderr = stderr;
}

__attribute__((section(".preinit_array"), used)) static void (*const first)(void) = find_streams;

/* In glibc stdin, stdout and stderr are variables, which assembly loads by name. They need their
 * values at link time, because a program with its own _start runs no constructors. */
#include "libc-shim/guest/shim.h"

#include <stdio.h>

#ifdef _REENT_STDIO_STREAM
/* Before version 4.3 newlib keeps the streams inside its own state, which has no public name. */
#pragma GCC diagnostic ignored "-Wmissing-field-initializers"
static struct _reent state = _REENT_INIT(state);
struct _reent *_impure_ptr = &state;
struct _reent *const _global_impure_ptr = &state;
#define STANDARD_STREAM(index) _REENT_STDIO_STREAM(&state, index)
#else
#define STANDARD_STREAM(index) &__sf[index]
#endif

PUBLIC FILE *glibc_stdin __asm__("stdin") = STANDARD_STREAM(0);
PUBLIC FILE *glibc_stdout __asm__("stdout") = STANDARD_STREAM(1);
PUBLIC FILE *glibc_stderr __asm__("stderr") = STANDARD_STREAM(2);

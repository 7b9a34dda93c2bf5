/* Linux's system calls by number. */
#include <asm/unistd.h>

#ifndef __ASSEMBLER__
#include <_ansi.h>
_BEGIN_STD_C
long syscall(long, ...);
_END_STD_C
#endif

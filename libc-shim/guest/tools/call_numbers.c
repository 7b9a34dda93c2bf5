/* Writes the guest's <asm/unistd.h>, from the names that messages give Linux's system calls. */
#include "libc-shim/host/linux/call_names.h"

#include <stdio.h>

int main(void)
{
    enum { NUMBERS = 512 };
    for (unsigned number = 0; number < NUMBERS; number++) {
        g_autofree char *name = linux_call_name(number);
        if (name)
            printf("#define __NR_%s %u\n#define SYS_%s %u\n", name, number, name, number);
    }
    return fflush(stdout) != 0;
}

/* Temporary files, which newlib would put in /tmp, beyond the program's reach. */
#include "libc-shim/guest/shim.h"

#include <stdio.h>

PUBLIC FILE *tmpfile(void)
{
    int descriptor = shim_call(SHIM_OPEN_TEMPORARY, 0, 0, 0);
    return descriptor < 0 ? NULL : _fdopen_r(_REENT, descriptor, "w+b");
}

PUBLIC char *tmpnam(char *name)
{
    static char own_name[L_tmpnam];
    static unsigned serial;
    ShimStat status;
    name = name ? name : own_name;
    do
        sniprintf(name, L_tmpnam, "armlet-%03u.tmp", serial++);
    while (shim_trap(SHIM_STAT, WORD(name), WORD(&status), 0) == 0);
    return name;
}

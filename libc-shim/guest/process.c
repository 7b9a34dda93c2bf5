/* The program is the only process, with one thread. */
#include "libc-shim/guest/shim.h"

#include <signal.h>
#include <unistd.h>

enum { PROCESS_ID = 1000 };

PUBLIC int _getpid_r(struct _reent *reent UNUSED)
{
    return PROCESS_ID;
}

PUBLIC int _kill_r(struct _reent *reent, int process, int signal)
{
    if (process != PROCESS_ID && process != 0) {
        __errno_r(reent) = ESRCH;
        return -1;
    }
    bool ignored =
        !signal || signal == SIGCHLD || signal == SIGCONT || signal == SIGURG || signal == SIGWINCH;
    return ignored ? 0 : shim_call(SHIM_SIGNAL, signal, 0, 0);
}

PUBLIC int getentropy(void *buffer, size_t size)
{
    return shim_call(SHIM_RANDOM, WORD(buffer), size, 0) < 0 ? -1 : 0;
}

int shim_refuse(void);

int shim_refuse(void)
{
    errno = ENOSYS;
    return -1;
}
ALIAS(_fork_r, shim_refuse);
ALIAS(_execve_r, shim_refuse);
ALIAS(_wait_r, shim_refuse);
ALIAS(_link_r, shim_refuse);
ALIAS(_fcntl_r, shim_refuse);

/* gcc calls this for a barrier on processors that have no instruction for one. */
__asm__(".text\n"
        ".weak __sync_synchronize\n"
        ".type __sync_synchronize, %function\n"
        "__sync_synchronize: bx lr\n"
        ".size __sync_synchronize, . - __sync_synchronize");

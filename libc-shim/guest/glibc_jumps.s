@ The names that glibc's <setjmp.h> gives setjmp and longjmp. There is no signal mask to save.

        .text
        .weak   _setjmp, __sigsetjmp, __longjmp_chk
        .type   _setjmp, %function
        .type   __sigsetjmp, %function
        .type   __longjmp_chk, %function
_setjmp:
__sigsetjmp:
        b       setjmp
__longjmp_chk:
        b       longjmp

@ glibc's syscall(number, ...), which makes a Linux system call.

        .syntax unified
        .text
        .global syscall
        .type   syscall, %function
syscall:
        mov     ip, sp
        push    {r4-r8, lr}
        mov     r7, r0
        mov     r0, r1
        mov     r1, r2
        mov     r2, r3
        ldm     ip, {r3-r5}
        svc     0
        cmn     r0, #4096
        popls   {r4-r8, pc}
        neg     r4, r0
        bl      __errno
        str     r4, [r0]
        mvn     r0, #0
        pop     {r4-r8, pc}
        .size   syscall, . - syscall

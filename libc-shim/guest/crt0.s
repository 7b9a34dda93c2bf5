@ Calls the user's main. The stack is as Linux leaves it: argc, then argv and envp, each with a
@ null after it. Nothing here sets the library up, so a program with its own _start may call it.

        .syntax unified
        .arm
        @ The program's attributes are these, and tell disassemblers what it may hold.
        .arch   armv8-a
        .fpu    neon-fp-armv8

        .weak   __init_array_start, __fini_array_end

        .text
        .global __armlet_start
        .type   __armlet_start, %function
__armlet_start:
        ldr     r0, =initial_sp
        str     sp, [r0]
        ldr     r0, [sp]
        add     r2, sp, r0, lsl #2
        add     r2, r2, #8
        ldr     r0, =environ
        str     r2, [r0]
        ldr     r0, =__init_array_start
        ldr     r1, =__fini_array_end
        cmp     r0, r1
        blne    run_constructors
        ldr     r0, [sp]
        add     r1, sp, #4
        bl      __armlet_mark_entry
        ldr     r1, =initial_sp         @ main may have kept neither sp nor any register
        ldr     sp, [r1]
        bl      exit
        .size   __armlet_start, . - __armlet_start

@ Runs the constructors, and has exit run the destructors. Keeps r2.
        .type   run_constructors, %function
run_constructors:
        push    {r2, lr}
        ldr     r0, =__libc_fini_array
        bl      atexit
        bl      __libc_init_array
        pop     {r2, pc}
        .size   run_constructors, . - run_constructors

@ Those two call these, which an older scheme filled in.
        .weak   _init, _fini
        .type   _init, %function
        .type   _fini, %function
_init:
_fini:  bx      lr

        .bss
        .balign 4
        @ The user's variables end here. A small overrun meets this, and not the library's state.
        .space  256
initial_sp:
        .space  4
        .weak   __dso_handle
__dso_handle:
        .space  4

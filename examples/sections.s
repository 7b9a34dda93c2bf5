@ Each kind of thing has its section. To see where they go: armlet map sections.s
        .global main

        .section .rodata                @ constants: a store here is a fault
report: .asciz  "start %d, total %d\n"

        .data                           @ variables with a first value, kept in the file
        .balign 4
start:  .word   40

        .bss                            @ variables that begin as zero, and take no room in the file
        .balign 4
total:  .space  4

        .text                           @ instructions
main:   push    {r4, lr}
        ldr     r1, =start
        ldr     r1, [r1]
        ldr     r4, =total
        ldr     r2, [r4]
        add     r2, r2, r1
        add     r2, r2, #2
        str     r2, [r4]
        ldr     r0, =report
        bl      printf
        mov     r0, #0
        pop     {r4, pc}

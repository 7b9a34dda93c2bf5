@ Three ways to hand a subroutine its operands. Each routine finds the larger of two numbers.
        .global main

        .data
        .balign 4
area:   .word   25, 12, 0               @ two operands and a result
report: .asciz  "registers %d, memory %d, stack %d\n"

        .text
@ In registers: the operands are in r0 and r1, and the result comes back in r0.
in_registers:
        cmp     r0, r1
        movlt   r0, r1
        bx      lr

@ In a data link area: r0 holds its address.
in_memory:
        ldm     r0, {r1, r2}
        cmp     r1, r2
        movlt   r1, r2
        str     r1, [r0, #8]
        bx      lr

@ On the stack: the caller pushes the operands, and the result replaces the first.
on_stack:
        ldm     sp, {r0, r1}
        cmp     r0, r1
        strlt   r1, [sp]
        bx      lr

main:   push    {r4, lr}
        mov     r0, #3
        mov     r1, #8
        bl      in_registers
        mov     r4, r0

        ldr     r0, =area
        bl      in_memory

        mov     r0, #-6
        mov     r1, #-2
        push    {r0, r1}
        bl      on_stack
        ldr     r3, [sp]
        add     sp, sp, #8

        ldr     r2, =area
        ldr     r2, [r2, #8]
        mov     r1, r4
        ldr     r0, =report
        bl      printf
        mov     r0, #0
        pop     {r4, pc}

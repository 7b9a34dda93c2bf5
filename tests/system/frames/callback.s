@ qsort calls back into a routine that calls another.
        .global main
        .data
        .balign 4
items:  .word   3, 1, 2
        .text
main:   push    {r4, lr}
        mov     r4, #41
        ldr     r0, =items
        mov     r1, #3
        mov     r2, #4
        ldr     r3, =compare
        bl      qsort
        mov     r0, #0
        pop     {r4, pc}

compare:
        push    {r4, lr}
        ldr     r4, [r1]
        bl      fetch
        sub     r0, r0, r4
        pop     {r4, pc}

fetch:  ldr     r0, [r0]
        bx      lr

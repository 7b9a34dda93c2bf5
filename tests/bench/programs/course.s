@ An assignment of the usual size: the smallest, largest and mean of a table.
        .global main
        .type   main, %function
        .data
        .balign 4
table:  .word   31, 9, -4, 17, 2, 88, 40, -23
        .equ    COUNT, (. - table) / 4
each:   .asciz  "entry %d is %d\n"
summary: .asciz "smallest %d, largest %d, mean %d\n"
        .text
show:   push    {r4, lr}
        mov     r2, r1
        mov     r1, r0
        ldr     r0, =each
        bl      printf
        pop     {r4, pc}

main:   push    {r4-r10, lr}
        ldr     r4, =table
        ldr     r5, [r4]        @ smallest
        mov     r6, r5          @ largest
        mov     r7, #0          @ sum
        mov     r8, #0          @ index
next:   cmp     r8, #COUNT
        bge     report
        ldr     r9, [r4, r8, lsl #2]
        cmp     r9, r5
        movlt   r5, r9
        cmp     r9, r6
        movgt   r6, r9
        add     r7, r7, r9
        mov     r0, r8
        mov     r1, r9
        bl      show
        add     r8, r8, #1
        b       next

report: mov     r0, r7
        mov     r1, #COUNT
        bl      __aeabi_idiv
        mov     r3, r0
        mov     r2, r6
        mov     r1, r5
        ldr     r0, =summary
        bl      printf
        mov     r0, #0
        pop     {r4-r10, pc}

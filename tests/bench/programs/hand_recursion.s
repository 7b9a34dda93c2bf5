@ Recursion as students write it: Fibonacci, then a sum 400,000 calls deep.
        .global main
        .type   main, %function
        .data
format: .asciz  "%d %d\n"
        .text
fib:    cmp     r0, #2
        movlt   pc, lr
        push    {r4, r5, lr}
        mov     r4, r0
        sub     r0, r0, #1
        bl      fib
        mov     r5, r0
        sub     r0, r4, #2
        bl      fib
        add     r0, r0, r5
        pop     {r4, r5, pc}

sum:    sub     sp, sp, #8
        str     lr, [sp]
        str     r4, [sp, #4]
        movs    r4, r0
        beq     1f
        sub     r0, r0, #1
        bl      sum
        add     r0, r0, r4
1:      ldr     r4, [sp, #4]
        ldr     lr, [sp]
        add     sp, sp, #8
        bx      lr

main:   push    {r4, r5, r6, lr}
        mov     r6, #20
again:  ldr     r0, =400000
        bl      sum
        subs    r6, r6, #1
        bne     again
        mov     r5, r0
        mov     r0, #35
        bl      fib
        mov     r1, r0
        mov     r2, r5
        ldr     r0, =format
        bl      printf
        mov     r0, #0
        pop     {r4, r5, r6, pc}

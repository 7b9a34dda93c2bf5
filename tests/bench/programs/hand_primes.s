@ Locals in a frame, and the library's division: counting primes.
        .global main
        .type   main, %function
        .data
format: .asciz  "%d\n"
        .text
prime:  push    {fp, lr}
        mov     fp, sp
        sub     sp, sp, #8
        str     r0, [fp, #-4]
        mov     r1, #2
try:    str     r1, [fp, #-8]
        ldr     r0, [fp, #-4]
        mul     r2, r1, r1
        cmp     r2, r0
        movgt   r0, #1
        bgt     known
        bl      __aeabi_idivmod
        movs    r0, r1
        beq     known
        ldr     r1, [fp, #-8]
        add     r1, r1, #1
        b       try
known:  mov     sp, fp
        pop     {fp, pc}

main:   push    {r4, r5, r6, lr}
        ldr     r4, =200000
        mov     r5, #0
next:   mov     r0, r4
        bl      prime
        add     r5, r5, r0
        sub     r4, r4, #1
        cmp     r4, #1
        bgt     next
        ldr     r0, =format
        mov     r1, r5
        bl      printf
        mov     r0, #0
        pop     {r4, r5, r6, pc}

@ Loops over an array on the heap: an insertion sort.
        .global main
        .type   main, %function
        .equ    COUNT, 16000
        .data
format: .asciz  "%u\n"
        .text
sort:   push    {r4, r5}
        mov     r2, #1
outer:  cmp     r2, r1
        bge     sorted
        ldr     r4, [r0, r2, lsl #2]
        mov     r3, r2
inner:  subs    r12, r3, #1
        bmi     place
        ldr     r5, [r0, r12, lsl #2]
        cmp     r5, r4
        bls     place
        str     r5, [r0, r3, lsl #2]
        mov     r3, r12
        b       inner
place:  str     r4, [r0, r3, lsl #2]
        add     r2, r2, #1
        b       outer
sorted: pop     {r4, r5}
        bx      lr

main:   push    {r4, lr}
        ldr     r0, =COUNT * 4
        bl      malloc
        mov     r4, r0
        ldr     r1, =COUNT
        ldr     r12, =1664525
        mov     r2, #0
        mov     r3, #1
fill:   mla     r3, r12, r3, r1
        str     r3, [r4, r2, lsl #2]
        add     r2, r2, #1
        cmp     r2, r1
        blt     fill
        bl      sort
        ldr     r0, =format
        ldr     r1, [r4, #400]
        bl      printf
        mov     r0, #0
        pop     {r4, pc}

        .global largest
largest:
        add     r1, r0, r1, lsl #2      @ the end of the array
        mov     r2, r0
        mov     r0, #0x80000000         @ nothing is smaller
look:   ldr     r3, [r2], #4
        cmp     r0, r3
        movlt   r0, r3
        cmp     r2, r1
        bne     look
        bx      lr

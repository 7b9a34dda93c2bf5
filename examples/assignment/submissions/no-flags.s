        .global largest
largest:
        mov     r3, r0
        ldr     r0, [r3]
again:  ldr     r2, [r3], #4
        cmp     r2, r0
        movge   r0, r2
        sub     r1, r1, #1              @ the mistake: only subs sets the flags
        bne     again
        bx      lr

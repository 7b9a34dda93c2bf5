@ r0 = the largest of the r1 words at r0
        .global largest
largest:
        ldr     r2, [r0], #4
next:   subs    r1, r1, #1
        beq     done
        ldr     r3, [r0], #4
        cmp     r3, r2
        movgt   r2, r3
        b       next
done:   mov     r0, r2
        bx      lr

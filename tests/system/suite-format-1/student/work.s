        .include "constants.inc"
        .global add_step
add_step:
        add     r0, r0, #STEP
        bx      lr

@ Adds six arguments, and stores the sum.
sum6:   add     r0, r0, r1
        add     r0, r0, r2
        add     r0, r0, r3
        ldm     sp, {r1, r2}
        add     r0, r0, r1
        add     r0, r0, r2
        ldr     r1, =results
        mov     r2, #TERMS
        stm     r1, {r0, r2}
        bx      lr

@ d0 += s2, and r0 = whether carry was set.
mix:    vcvt.f64.f32 d2, s2
        vadd.f64 d0, d0, d2
        movcs   r0, #1
        movcc   r0, #0
        cmp     r0, #1
        bx      lr

@ Returns the second field of a node, and capitalises its first letter.
shout:  ldr     r0, [r0, #4]
        ldrb    r1, [r0]
        bic     r1, r1, #32
        strb    r1, [r0]
        bx      lr

careless:
        mov     r4, #9
        bx      lr

        .data
results:
        .word   0, 0, 0

@ Thumb routines with no .type, an IT block, and a call into A32 and back.
        .syntax unified
        .global main
        .thumb
sum:    push    {r4, lr}
        movs    r4, r0
        beq     none
        subs    r0, #1
        bl      sum
        add.w   r0, r0, r4
none:   pop     {r4, pc}

clamp:  cmp     r0, #2
        it      gt
        movgt   r0, #2
        b       sum

main:   push    {r4, lr}
        movs    r4, #7
        movs    r0, #5
        bl      clamp
        blx     in_arm
        movs    r0, #0
        pop     {r4, pc}

        .arm
        .balign 4
in_arm: str     lr, [sp, #-8]!
        mov     r0, #1
        blx     sum
        ldr     pc, [sp], #8    @ return

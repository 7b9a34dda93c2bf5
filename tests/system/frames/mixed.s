@ With mixed.c: C and assembly call each other in turn.
        .global in_assembly
        .type   in_assembly, %function
in_assembly:
        push    {r4, lr}
        mov     r4, r0
        bl      relay
        add     r0, r0, r4
        pop     {r4, lr}
        bx      lr

relay:  mov     r4, lr
        bl      in_c
        bx      r4              @ return

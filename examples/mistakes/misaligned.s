@ A word straight after a five-byte string: the load stops with an explanation.
        .global main
        .data
format: .asciz  "=%d\n"
level:  .word   1234
        .text
show:   ldr     r0, =level
        ldr     r1, [r0]
        ldr     r0, =format
        b       printf
main:   push    {r4, lr}
        bl      show
        pop     {r4, pc}

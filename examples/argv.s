@ main gets the number of arguments in r0, and in r1 the address of an array of their addresses.
@ Try: armlet run argv.s -- one "two words"
        .global main

        .section .rodata
line:   .asciz  "argv[%d] is %s\n"

        .text
main:   push    {r4-r6, lr}
        mov     r4, r0
        mov     r5, r1
        mov     r6, #0

next:   ldr     r0, =line
        mov     r1, r6
        ldr     r2, [r5, r6, lsl #2]
        bl      printf
        add     r6, r6, #1
        cmp     r6, r4
        blt     next

        mov     r0, #0
        pop     {r4-r6, pc}

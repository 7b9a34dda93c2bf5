@ A string is bytes that end with a zero. This changes one to capitals, and counts it on the way.
        .global main

        .data
text:   .asciz  "Load and store"
report: .asciz  "%s has %d characters\n"

        .text
@ r0: the address of a string. Returns its length.
shout:  mov     r1, #0
next:   ldrb    r2, [r0, r1]
        cmp     r2, #0
        beq     done
        sub     r3, r2, #'a'
        cmp     r3, #26                 @ unsigned, so one test covers both ends
        sublo   r2, r2, #32
        strb    r2, [r0, r1]
        add     r1, r1, #1
        b       next
done:   mov     r0, r1
        bx      lr

main:   push    {r4, lr}
        ldr     r0, =text
        bl      shout
        mov     r2, r0
        ldr     r1, =text
        ldr     r0, =report
        bl      printf
        mov     r0, #0
        pop     {r4, pc}

@ Loads of each size. The signed ones copy the top bit into the rest of the register.
        .global main

        .data
        .balign 4
value:  .word   0x1234f0fe              @ little-endian: the bytes are fe f0 34 12
bytes:  .asciz  "ldrb %d, ldrsb %d\n"
halves: .asciz  "ldrh %d, ldrsh %d\n"
whole:  .asciz  "after strb, ldr 0x%08x\n"

        .text
main:   push    {r4, lr}
        ldr     r4, =value

        ldr     r0, =bytes
        ldrb    r1, [r4]
        ldrsb   r2, [r4]
        bl      printf

        ldr     r0, =halves
        ldrh    r1, [r4]
        ldrsh   r2, [r4]
        bl      printf

        mov     r1, #0x77
        strb    r1, [r4, #3]            @ changes one byte of the word
        ldr     r0, =whole
        ldr     r1, [r4]
        bl      printf

        mov     r0, #0
        pop     {r4, pc}

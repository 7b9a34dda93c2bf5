@ The harness: reads numbers, and prints the one that the student's largest picks.
        .text
        .global main
main:   push    {r4, lr}
        mov     r4, #0                  @ how many have been read
read:   ldr     r0, =number
        ldr     r1, =array
        add     r1, r1, r4, lsl #2
        bl      scanf
        cmp     r0, #1
        bne     report
        add     r4, r4, #1
        cmp     r4, #100
        blt     read
report: cmp     r4, #0
        beq     empty
        ldr     r0, =array
        mov     r1, r4
        bl      largest
        mov     r1, r0
        ldr     r0, =answer
        bl      printf
        mov     r0, #0
        pop     {r4, pc}
empty:  ldr     r0, =nothing
        bl      puts
        mov     r0, #1
        pop     {r4, pc}

        .data
number: .asciz  "%d"
answer: .asciz  "largest: %d\n"
nothing:
        .asciz  "no numbers"
        .bss
        .balign 4
array:  .space  400

@ Adds up numbers until the input ends. scanf needs addresses, and printf needs values.
        .global main

        .data
        .balign 4
number: .word   0
prompt: .asciz  "Numbers, then Ctrl-D: "
input:  .asciz  "%d"
output: .asciz  "The sum is %d\n"

        .text
main:   push    {r4, lr}
        mov     r4, #0                  @ r4 survives calls, and r0-r3 do not
        ldr     r0, =prompt
        bl      printf

read:   ldr     r0, =input
        ldr     r1, =number
        bl      scanf
        cmp     r0, #1                  @ how many values it stored
        bne     print
        ldr     r1, =number
        ldr     r1, [r1]
        add     r4, r4, r1
        b       read

print:  ldr     r0, =output
        mov     r1, r4
        bl      printf
        mov     r0, #0
        pop     {r4, pc}

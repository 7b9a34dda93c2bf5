@ Tail calls, calls made by hand, and lr kept in a register and in memory.
        .global main
        .data
        .balign 4
link:   .word   0
links:  .space  16
        .text
double: add     r0, r0, r0
        bx      lr

in_register:
        mov     r7, lr
        bl      double
        bx      r7              @ return

in_memory:
        ldr     r1, =link
        str     lr, [r1]
        bl      in_register
        ldr     r1, =link
        ldr     pc, [r1]        @ return

count_down:                     @ recursion that never moves sp
        str     lr, [r6], #4
        subs    r4, r4, #1
        beq     deepest
        bl      count_down
        b       rise
deepest:
        bl      framed
rise:   ldr     pc, [r6, #-4]!  @ return

framed: push    {r4, lr}
        mov     r4, #9
        bl      double
        pop     {r4, lr}
        b       last
last:   mov     r1, #1
        b       double

pops_first:                     @ calls with sp above where it found it
        pop     {r0, r1}
        mov     r5, lr
        bl      double
        push    {r0, r1}
        mov     pc, r5          @ return

main:   push    {r4-r8, lr}
        mov     r0, #1
        bl      in_memory
        mov     lr, pc
        b       framed          @ call
        adr     r3, double
        adr     lr, back
        bx      r3              @ call
back:   ldr     r6, =links
        mov     r4, #3
        bl      count_down
        push    {r0, r1}
        bl      pops_first
        add     sp, sp, #8
        mov     r0, #0
        pop     {r4-r8, pc}

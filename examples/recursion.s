@ Each call keeps its own n and its own return address on the stack.
@ To see the calls nest: armlet run --trace=calls recursion.s
        .global main

        .data
report: .asciz  "%d! = %d\n"

        .text
@ r0: n. Returns n!.
factorial:
        push    {r4, lr}
        mov     r4, r0
        cmp     r0, #1
        movle   r0, #1
        ble     done
        sub     r0, r0, #1
        bl      factorial
        mul     r0, r4, r0
done:   pop     {r4, pc}

main:   push    {r4, lr}
        mov     r0, #4
        bl      factorial
        mov     r2, r0
        mov     r1, #4
        ldr     r0, =report
        bl      printf
        mov     r0, #0
        pop     {r4, pc}

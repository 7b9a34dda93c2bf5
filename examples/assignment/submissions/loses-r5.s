        .global largest
largest:
        mov     r5, r0                  @ the mistake: r5 is the caller's
        ldr     r0, [r5]
loop:   ldmia   r5!, {r2}
        cmp     r2, r0
        ble     skip
        mov     r0, r2
skip:   subs    r1, #1
        bgt     loop
        mov     pc, lr

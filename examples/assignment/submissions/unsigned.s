        .global largest
largest:
        ldr     ip, [r0]
back:   subs    r1, r1, #1
        movmi   r0, ip
        bxmi    lr
        ldr     r2, [r0, r1, lsl #2]
        cmp     r2, ip
        movhi   ip, r2                  @ the mistake: hi is for unsigned numbers
        b       back

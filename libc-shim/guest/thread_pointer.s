@ There is one thread, so thread-local variables stay where the linker script puts them. The ABI
@ lets this change only r0.

        .text
        .global __aeabi_read_tp
        .type   __aeabi_read_tp, %function
__aeabi_read_tp:
        ldr     r0, =__thread_pointer
        bx      lr
        .size   __aeabi_read_tp, . - __aeabi_read_tp

/* For the partial link that makes core.o: a few large sections link faster than many small ones. */
SECTIONS
{
    .text 0 : { *(.text .text.*) }
    .rodata 0 : { *(.rodata .rodata.*) }
    .data 0 : { *(.data .data.*) }
    .bss 0 : { *(.bss .bss.*) }
    /* The one constructor here serves a start-up scheme that is not in use. */
    /DISCARD/ : { *(.init_array* .comment .ARM.exidx* .ARM.extab*) }
}

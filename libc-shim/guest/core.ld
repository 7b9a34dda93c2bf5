/* For the partial link that makes core.o: a few large sections link faster than many small ones. */
SECTIONS
{
    .text 0 : { *(.text .text.*) }
    .rodata 0 : { *(.rodata .rodata.*) }
    .data 0 : { *(.data .data.*) }
    .bss 0 : { *(.bss .bss.*) }
    /DISCARD/ : { *(.comment .ARM.exidx* .ARM.extab*) }
}

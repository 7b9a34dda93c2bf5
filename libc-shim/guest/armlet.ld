/* Code, constants and variables, each in a segment of its own, with unmapped addresses between.
 * The user's files are linked first, so their code begins at 0x10000. */
PHDRS
{
    text PT_LOAD FLAGS(5);
    rodata PT_LOAD FLAGS(4);
    data PT_LOAD FLAGS(6);
}

SECTIONS
{
    . = 0x10000;
    .text : { *(.text .text.* .init .fini .glue_7 .glue_7t .vfp11_veneer .v4_bx) } :text

    . = ALIGN(0x1000) + 0x1000;
    .rodata : { *(.rodata .rodata.*) } :rodata
    .ARM.extab : { *(.ARM.extab*) }
    .ARM.exidx : {
        PROVIDE(__exidx_start = .);
        *(.ARM.exidx*)
        PROVIDE(__exidx_end = .);
    }
    .init_array : {
        PROVIDE(__init_array_start = .);
        KEEP(*(.preinit_array))
        KEEP(*(SORT_BY_INIT_PRIORITY(.init_array.*) .init_array))
        PROVIDE(__init_array_end = .);
    }
    .fini_array : {
        PROVIDE(__fini_array_start = .);
        KEEP(*(SORT_BY_INIT_PRIORITY(.fini_array.*) .fini_array))
        PROVIDE(__fini_array_end = .);
    }

    /* The user's variables lie together, with the library's on either side. */
    . = ALIGN(0x1000) + 0x1000;
    .tdata : { *(.tdata .tdata.* .tbss .tbss.*) } :data
    PROVIDE(__thread_pointer = ADDR(.tdata) - MAX(8, ALIGNOF(.tdata)));
    .data : {
        */core.o(.data .data.*)
        */core-checked.o(.data .data.*)
        *.a:*(.data .data.*)
        *(.data .data.*)
    } :data
    PROVIDE(_edata = .);
    .bss : {
        PROVIDE(__bss_start = .);
        PROVIDE(__bss_start__ = .);
        *(.bss .bss.* COMMON)
        PROVIDE(__bss_end__ = .);
    }
    PROVIDE(end = .);
    PROVIDE(_end = .);
}

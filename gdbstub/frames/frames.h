/* Exact frames in stock GDB, for code with no .type and no CFI.
 *
 * GDB is given an enriched copy of the program. It has a subprogram entry for each hand-written
 * routine (without one, `finish` runs to the exit), a typed variable for each data label, and a
 * .debug_frame whose rules look each frame up in the shadow call stack, through a range of
 * addresses that only the debugger can read. The library's debug information is left out, so
 * `step` passes over it. */
#ifndef GDBSTUB_FRAMES_FRAMES_H
#define GDBSTUB_FRAMES_FRAMES_H

#include "loader/image.h"

/* A caller that is not part of the program. Its frame has this name, and ends a backtrace. */
typedef struct Outsider {
    const char *name;
    uint32_t return_address;
} Outsider;

/* The ELF file that GDB should read in place of the image's own. A position-independent program
 * keeps its link-time addresses, so GDB needs image_bias (through qOffsets or the auxv).
 * `caller` is for a routine that is called from outside; otherwise NULL. */
GBytes *frames_enriched_elf(Image *image, const Outsider *caller);

/* False for a program that a stock toolchain compiled, whose own file serves GDB well. */
bool frames_need_enriching(Image *image);

/* Answers the enriched copy's rules. One serves any number of machines launched from its image,
 * each with MachineConfig.record_registers. The image must outlive it. */
typedef struct Frames Frames;

Frames *frames_open(Image *image);
void frames_close(Frames *frames);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Frames, frames_close)

/* Offer it each memory read from GDB first. False if that is a read of ordinary guest memory.
 *
 * When GDB calls a routine itself, the stub should push a frame with machine_call and
 * FRAME_UNCHECKED. */
bool frames_read(Frames *frames, const Machine *m, uint32_t address, void *buffer, uint32_t size);

#endif

/* The enriched copy's .debug_info. The user's compiled units stay as they are, the library's go,
 * and each assembly unit is written afresh round its own line table. */
#ifndef GDBSTUB_FRAMES_DEBUG_INFO_H
#define GDBSTUB_FRAMES_DEBUG_INFO_H

#include "gdbstub/frames/elf_copy.h"
#include "gdbstub/frames/frames.h"

void debug_info_write(Image *image, ElfCopy *copy, const Outsider *outsider);

#endif

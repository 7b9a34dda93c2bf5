/* The enriched copy's .debug_frame. The user's compiled code keeps its own rules, and every other
 * address, in shared libraries too, gets rules that ask the shadow call stack. */
#ifndef GDBSTUB_FRAMES_UNWIND_RULES_H
#define GDBSTUB_FRAMES_UNWIND_RULES_H

#include "gdbstub/frames/elf_copy.h"
#include "gdbstub/frames/frames.h"

void unwind_rules_write(Image *image, ElfCopy *copy, const Outsider *outsider);

#endif

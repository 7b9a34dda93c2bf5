/* How an unwinding rule, running inside GDB, asks the stub about the shadow call stack.
 *
 * All that a DWARF expression can do is to read memory, so a question is spelt out in the addresses
 * of word loads from a range that no board or linker script uses. Each 32-bit argument takes two:
 *
 *     QUERY_HIGH + (tag << 16) + (argument >> 16)
 *     QUERY_LOW + (question << 16) + (argument & 0xffff)      gives the answer
 *
 * A register's rule names its frame by the CFA, which GDB has cached, and not by sp and pc, which
 * GDB would unwind all over again. That keeps a backtrace linear in its depth. */
#ifndef GDBSTUB_FRAMES_QUERIES_H
#define GDBSTUB_FRAMES_QUERIES_H

#include "gdbstub/frames/frames.h"
#include "loader/internal.h"

#define QUERY_HIGH 0xf6000000u
#define QUERY_LOW 0xf7000000u
#define QUERY_END (QUERY_LOW + (QUESTION_COUNT << 16))

/* A rule cannot give a 64-bit value, so it gives an address from here on, where one can be read. */
#define VFP_WINDOW QUERY_END

/* GDB ends a backtrace at main or the entry point's routine. Where it finds neither, as in a
 * stripped program, the last frame is shown as called from here. GDB applies rules only where it
 * can read a word. */
#define LOADER_ADDRESS (QUERY_HIGH + 0x100)

/* One frame, shown as called from here, stands for the middle of a stack too deep to walk. */
#define GAP_ADDRESS (QUERY_HIGH + 0x200)

/* GDB looks a caller up just before its return address, and at it once the call has returned. */
static inline RoutinePart outsider_part(const Outsider *outsider)
{
    uint32_t start = outsider->return_address - 4;
    return (RoutinePart){start, start + 8, start};
}

/* Questions 4-15 are register numbers: the caller's value, for the frame with this CFA and tag. */
typedef enum Question {
    QUESTION_BEGIN, /* no argument: a new frame's sp is about to be unwound */
    QUESTION_SP_IS,
    QUESTION_CFA_AT_PC,
    QUESTION_VFP, /* where the caller's d8-d15 are, for the frame with this CFA and tag */
    QUESTION_COUNT = 16,
} Question;

/* Frames whose routines have not moved sp share a CFA, and are told apart by their routines' tags.
 */
uint8_t routine_tag(Image *image, uint32_t address);

#endif

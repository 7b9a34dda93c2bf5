/* The note that `armlet build` leaves in a program: that armlet built it, which addresses hold the
 * user's own code and data, and where the user's program begins.
 *
 * It is the one ELF note in the section NOTE_SECTION, which no segment covers. Its descriptor is
 * a NoteHeader and then NoteRanges, sorted and disjoint, in little-endian words. */
#ifndef LOADER_NOTE_H
#define LOADER_NOTE_H

#include <stdint.h>

#define NOTE_SECTION ".note.armlet"
#define NOTE_OWNER "armlet"

enum { NOTE_TYPE_PROGRAM = 0x41524d31 }; /* a new layout takes a new type */

enum {
    NOTE_UNALIGNED = 1 << 0, /* the user's compiled code was built to make unaligned accesses */
    NOTE_CORTEX_M = 1 << 1,  /* one of the user's files is for a Cortex-M */
};

typedef struct NoteHeader {
    /* The address of the user's entry label, plus 1 for Thumb. It is the ELF's own entry unless
     * start-up code calls it, as it does main. A program with no label has no symbol there. */
    uint32_t user_entry;
    uint32_t flags;
} NoteHeader;

typedef enum NoteRangeKind {
    NOTE_HAND_CODE,     /* a code section of one assembly file, with any data in it */
    NOTE_HAND_DATA,     /* a data, read-only or zeroed section of one, or a .comm variable */
    NOTE_COMPILED_CODE, /* likewise for C and C++ */
    NOTE_COMPILED_DATA,
    NOTE_PADDING, /* follows each NOTE_HAND_CODE, so that running off its end meets no code */
} NoteRangeKind;

typedef struct NoteRange {
    uint32_t start, end; /* `end` is just past it */
    uint32_t kind;
} NoteRange;

#endif

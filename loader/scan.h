/* One pass over stretches of hand-written code, noting what is an instruction and what leads to
 * it. Mapping symbols ($a, $t and $d) say where the instructions are. */
#ifndef LOADER_SCAN_H
#define LOADER_SCAN_H

#include "loader/internal.h"

/* What is known of one halfword. */
typedef uint32_t Marks;
enum {
    /* From the symbol table. */
    MARK_OPENS_ARM = 1 << 0,
    MARK_OPENS_THUMB = 1 << 1,
    MARK_OPENS_DATA = 1 << 2,
    MARK_LABEL = 1 << 3,
    MARK_ENTRY = 1 << 4, /* a typed function, or where the program begins */
    /* What leads here. */
    MARK_CALLED = 1 << 5,
    MARK_JUMPED = 1 << 6,
    MARK_JUMPED_AGAIN = 1 << 7,
    MARK_LOADED = 1 << 8, /* by a pc-relative load */
    MARK_TAKEN = 1 << 9,  /* its address is put in a register other than lr */
    MARK_FLOWS_IN = 1 << 10,
    MARK_LINKED = 1 << 18,     /* its address is put in lr */
    MARK_AFTER_CALL = 1 << 11, /* or a system call: neither is sure to come back */
    /* What is here. */
    MARK_CODE = 1 << 12, /* either half of an instruction */
    MARK_SAVES_LR = 1 << 13,
    MARK_RESTORES_LR = 1 << 14,
    MARK_SWITCH = 1 << 15, /* it jumps through a table */
    MARK_CONDITIONAL = 1 << 16,
    MARK_CALLS = 1 << 17,
    MARK_SECOND_HALF = 1 << 19,
    MARK_COMMITS_LR = MARK_SAVES_LR | MARK_CALLS,
};

typedef struct Span {
    uint32_t start, end;
    bool compiled; /* searched only for its calls to the other spans */
    Marks *marks;
} Span;

typedef struct Jump {
    uint32_t from, to;
} Jump;

typedef struct Scan {
    const Image *image;
    GArray *spans;     /* of Span */
    GArray *jumps;     /* of Jump, sorted: those that are not calls */
    GArray *functions; /* of Extent: those that have a .size */
    GArray *outside;   /* of uint32_t, sorted: addresses beyond the spans that the code refers to */
} Scan;

/* Takes over the array of spans, which have no marks yet. */
Scan *scan_code(const Image *image, GArray *spans);
void scan_free(Scan *scan);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Scan, scan_free)

/* Works just past the span's end too. */
static inline Marks *span_marks(const Span *span, uint32_t address)
{
    return &span->marks[address / 2 - span->start / 2];
}

/* False if the file does not hold the instruction. */
bool decode_in_file(const ElfFile *file, uint32_t address, bool thumb, uint8_t it, Insn *insn);

#endif

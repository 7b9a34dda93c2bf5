/* An explanation under construction. The file for each family of reasons says what happened,
 * and explain.c lays it out, in the compiler's form so that editors can jump to it:
 *
 *     FILE:LINE: error: HEADLINE [check]
 *        10 | the line as written
 *           DETAILS
 *           the callers
 *     FILE:LINE: note: NOTE, about an earlier line
 *         8 | that line
 *     hint: HINT */
#ifndef CLI_EXPLAIN_REPORT_H
#define CLI_EXPLAIN_REPORT_H

#include "cli/explain/code.h"
#include "libc-shim/host/host.h"

/* The user's side of a stop, which may itself lie deep in the library. */
typedef struct UserPlace {
    uint32_t address;   /* the user's instruction, or the stop's own if the user has none */
    const Frame *frame; /* the one in which that instruction runs */
    uint32_t callee;    /* the library routine that it called, or 0 if it is itself at fault */
    bool users;
} UserPlace;

typedef struct Report {
    Image *image;
    const Machine *m;
    const Host *host;
    const Stop *stop;
    UserPlace place;
    Insn insn;              /* at stop->pc */
    Phrase routine, callee; /* the names for `place`; `callee` may also be about to be entered */

    bool harmless; /* a note, and not an error */
    Phrase headline, hint;
    Text details, notes;
} Report;

void report_headline(Report *r, const char *format, ...) G_GNUC_PRINTF(2, 3);
void report_detail(Report *r, const char *format, ...) G_GNUC_PRINTF(2, 3);
void report_hint(Report *r, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* Shows another line with a remark. Does nothing if the address is 0. */
void report_note(Report *r, uint32_t address, const char *format, ...) G_GNUC_PRINTF(3, 4);

/* "FILE:LINE: " and, on a line of its own, the source, for the instruction at an address. */
void report_add_position(const Report *r, Text *out, uint32_t address);
void report_add_source(const Report *r, Text *out, uint32_t address);

static inline bool report_is_hand_written(const Report *r)
{
    return code_kind(&r->m->config.code, r->place.address) == CODE_HAND;
}

/* values.c */

/* What lies at an address: "the address of level (sum.s:6, in .data)", "on the stack", or "". */
Phrase describe_address(const Report *r, uint32_t address);

/* The number and its meaning: "0x00019a0d, the address of level (sum.s:6, in .data)". */
Phrase describe_value(const Report *r, uint32_t value);

/* "r4", "r4 and r6" or "r4, r5 and d9", where `first` is the Stop.reg for any of d8-d15. */
Phrase list_registers(RegisterSet set, unsigned first);

/* The instruction at the stop's origin; OP_UNDEFINED if there is none. */
Insn report_origin(const Report *r);

/* "word load from" and the like, for the stop's access. */
Phrase describe_access(const Report *r);

/* A detail for a register, with its meaning. */
void report_register(Report *r, unsigned reg);

/* Details for the address of the stop's access, and the registers that formed it. */
void report_address(Report *r);

/* backtrace.c */

UserPlace place_of_stop(Image *image, const Machine *m, const Stop *stop);
void report_add_backtrace(const Report *r, Text *out);

/* Each of these handles its own reasons, and returns false for any other. */
bool explain_ending(Report *r);
bool explain_memory(Report *r);
bool explain_heap(Report *r);
bool explain_jump(Report *r);
bool explain_convention(Report *r);
bool explain_value(Report *r);

#endif

/* Reading the guest's code as it stands in memory. */
#ifndef CLI_EXPLAIN_CODE_H
#define CLI_EXPLAIN_CODE_H

#include "cli/explain/names.h"

/* Whether any of the code is known to be the user's own. */
bool code_has_users(const CodeMap *code);

/* An instruction as assembly text. The address has 1 added for Thumb, and `it` is ITSTATE. */
Phrase code_disassemble(Image *image, const Machine *m, uint32_t address, uint8_t it);

/* Goes through the instructions of a routine in order of address, passing over its data. */
typedef struct CodeWalk {
    const Machine *m;
    uint32_t next, end;
    bool thumb;
    uint8_t it;
    uint32_t address; /* of `insn` */
    Insn insn;
} CodeWalk;

/* Starts before the first instruction of the routine that holds an address. */
CodeWalk code_walk(Image *image, const Machine *m, uint32_t address);
bool code_walk_next(CodeWalk *walk);

/* The instruction that must have given a register the value that it has at `address`, or 0 if
 * that depends on the path taken. */
uint32_t code_last_writer(Image *image, const Machine *m, uint32_t address, unsigned reg);

/* The routine's only branch out to the library, a tail call, or 0. */
uint32_t code_tail_call(Image *image, const Machine *m, uint32_t routine, uint32_t *target);

#endif
